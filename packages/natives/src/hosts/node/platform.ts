import fs from 'node:fs';
import os from 'node:os';
import { attempt } from '../errors.ts';
import type { Locale, Platform } from '../index.ts';
import { IS_MACOS, IS_WINDOWS } from './system.ts';
import { describeWindows } from './windows-platform.ts';

type Environment = Readonly<Record<string, string>>;

const ARCHITECTURES: Readonly<Record<string, string>> = { x64: 'amd64', arm64: 'aarch64', ia32: 'x86' };
const ASCII = 'ANSI_X3.4-1968';

/** POSIX: `language_COUNTRY.encoding@variant`. */
function localeName(environment: Environment, category: string): string {
  const name = environment.LC_ALL || environment[category] || environment.LANG || 'C';
  if (!/^utf-?8$/i.test(name)) return name;
  // The terminals of macOS name only an encoding, where the language and the region make no locale together.
  return `${/^[a-z]{2,3}_[A-Z]{2}/.exec(environment.LANG ?? '')?.[0] ?? 'en_US'}.UTF-8`;
}

function parseLocale(name: string): Locale {
  const [, language, country, variant] = /^([^_.@]*)(?:_([^.@]*))?[^@]*(?:@(.*))?$/s.exec(name) as string[];
  if (name === 'C' || name === 'POSIX') return { language: 'en', country: 'US', variant: undefined };
  return { language: language === 'C' ? 'en' : language, country, variant };
}

function encodingOf(name: string): string {
  if (name === 'C' || name === 'POSIX') return process.platform === 'linux' ? ASCII : 'UTF-8';
  const encoding = /\.([^@]+)/.exec(name)?.[1] ?? 'UTF-8';
  return /^utf-?8$/i.test(encoding) ? 'UTF-8' : encoding;
}

/** As HotSpot has them on a Mac. The version is the product's, such as 15.3, and not the kernel's. */
function describeMacOs(): Pick<Platform, 'osName' | 'osVersion' | 'osArch'> {
  const list = attempt(() => fs.readFileSync('/System/Library/CoreServices/SystemVersion.plist', 'utf8')) ?? '';
  const osVersion = /<key>ProductVersion<\/key>\s*<string>([^<]+)/.exec(list)?.[1] ?? os.release();
  return { osName: 'Mac OS X', osVersion, osArch: process.arch === 'arm64' ? 'aarch64' : 'x86_64' };
}

export function describePlatform(environment: Environment): Platform {
  // A container's user often has no entry in the password file.
  const user = attempt(() => os.userInfo());
  return {
    osName: 'Linux',
    osVersion: os.release(),
    osArch: ARCHITECTURES[process.arch] ?? process.arch,
    ...(IS_MACOS && describeMacOs()),
    userName: user?.username ?? '?',
    userHome: user && user.homedir.length > 1 ? user.homedir : environment.HOME || '?',
    workingDirectory: process.cwd(),
    temporaryDirectory: process.platform === 'linux' ? '/tmp' : os.tmpdir(),
    displayLocale: parseLocale(localeName(environment, 'LC_MESSAGES')),
    formatLocale: parseLocale(localeName(environment, 'LC_CTYPE')),
    encoding: encodingOf(localeName(environment, 'LC_CTYPE')),
    pathEncoding: 'UTF-8',
    ...(IS_WINDOWS && describeWindows()),
  };
}

/** The link is read first, because `Intl` takes tens of milliseconds to start. */
export function findTimeZone(environment: Environment): string {
  if (environment.TZ) return environment.TZ.replace(/^:?(posix\/)?/, '');
  const linked = /zoneinfo\/(?:posix\/)?(.+)/.exec(attempt(() => fs.readlinkSync('/etc/localtime')) ?? '');
  return linked?.[1] ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
}
