import os from 'node:os';
import type { Platform } from '../index.ts';

/** The first build of each server. */
const SERVERS = { 2025: 26100, 2022: 20348, 2019: 17763, 2016: 0 };
const FIRST_BUILD_OF_11 = 22000;

let known: Partial<Platform> | undefined;

/** As HotSpot has them on Windows, but for the encoding: Node writes UTF-8 to a pipe, and turns it into text for a console. */
export function describeWindows(): Partial<Platform> {
  if (known) return known;
  const [major, minor, build] = os.release().split('.').map(Number);
  const server = os.version().includes('Server') && Object.entries(SERVERS).findLast(([, first]) => build >= first);
  const { language, region } = new Intl.Locale(Intl.DateTimeFormat().resolvedOptions().locale);
  const locale = { language, country: region, variant: undefined };
  return (known = {
    osName: `Windows ${server ? `Server ${server[0]}` : build >= FIRST_BUILD_OF_11 ? 11 : 10}`,
    osVersion: `${major}.${minor}`,
    temporaryDirectory: os.tmpdir().replace(/\\?$/, '\\'),
    displayLocale: locale,
    formatLocale: locale,
    encoding: 'UTF-8',
  });
}
