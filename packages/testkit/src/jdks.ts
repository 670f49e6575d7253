import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findJdk, installedJdks, type JdkLocation } from '@tazza/jdk-shim/node';

/** The JDK that the command line would pick: JAVA_HOME, or else the best one installed. */
export function testJdk(): JdkLocation {
  return findJdk({ env: process.env });
}

/** One JDK for each supported release that is installed with its compiler, {@link testJdk} first. */
export function testJdks(): JdkLocation[] {
  const all = [testJdk(), ...installedJdks(process.env).filter(({ home }) => existsSync(join(home, 'bin/javac')))];
  return all.filter((jdk) => jdk === all.find(({ feature }) => feature === jdk.feature));
}
