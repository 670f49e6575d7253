import { expectOptions, wrongArgument } from './arguments.ts';
import { u2 } from './bytes.ts';
import { checkMagic } from './class-file.ts';
import { MajorVersion } from './constants.ts';
import { ClassFormatError } from './errors.ts';

/** The JVM that a class is checked for. */
export interface FormatOptions {
  /** The class-file version of the running Java release: 61 for Java 17, 69 for Java 25, which is the default. */
  maxMajorVersion?: number;
  /** Whether to accept classes that depend on that release's preview features. By default they are refused. */
  enablePreview?: boolean;
}

const PREVIEW = 0xffff;

/** What HotSpot's messages call a class that was defined without a name. */
export const UNKNOWN_NAME = '<Unknown>';

/** Checks the magic number and the version (JVMS 4.1). Call it before parsing: a newer format may not parse. */
export function checkVersion(bytes: Uint8Array, name?: string, options: FormatOptions = {}): void {
  expectOptions(options);
  const subject = name ?? UNKNOWN_NAME;
  checkMagic(bytes, subject);
  const fault = versionFault(subject, u2(bytes, 6), u2(bytes, 4), options);
  if (fault) throw new ClassFormatError(fault, 'java/lang/UnsupportedClassVersionError');
}

function versionFault(name: string, major: number, minor: number, options: FormatOptions): string | undefined {
  const { maxMajorVersion = MajorVersion.Java25, enablePreview } = options;
  if (typeof maxMajorVersion !== 'number') throw wrongArgument('`maxMajorVersion`', 'a number', maxMajorVersion);
  const version = `(class file version ${major}.${minor})`;
  const recognizes = `version of the Java Runtime only recognizes`;
  if (major < MajorVersion.Java1) return `${name} ${version} was compiled with an invalid major version`;
  if (major > maxMajorVersion) {
    return (
      `${name} has been compiled by a more recent version of the Java Runtime ${version}, ` +
      `this ${recognizes} class file versions up to ${maxMajorVersion}.0`
    );
  }
  if (major < MajorVersion.Java12 || minor === 0) return undefined;
  if (minor !== PREVIEW) return `${name} ${version} was compiled with an invalid non-zero minor version`;
  if (major !== maxMajorVersion) {
    return (
      `${name} ${version} was compiled with preview features that are unsupported. ` +
      `This ${recognizes} preview features for class file version ${maxMajorVersion}.${PREVIEW}`
    );
  }
  if (enablePreview) return undefined;
  return `Preview features are not enabled for ${name} ${version}. Try running with '--enable-preview'`;
}
