// The JDKs that tests take class files from, and whose HotSpot is their oracle.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from './import-source.js';

const { findJdk, installedJdks } = await importSource(
  new URL('../packages/jdk-shim/src/node/find-jdk.ts', import.meta.url),
);

/**
 * The home of the JDK that the command line would pick: JAVA_HOME, or else the best one installed.
 * @returns {string}
 */
export function testJdk() {
  return findJdk({ env: process.env }).home;
}

/**
 * One JDK for each supported release that is present, `testJdk()` first.
 * @returns {{ home: string, feature: number, version: string, runtimeVersion: string }[]}
 */
export function testJdks() {
  const others = installedJdks(process.env).filter((jdk) => existsSync(join(jdk.home, 'bin/javac')));
  const all = [findJdk({ env: process.env }), ...others];
  return all.filter((jdk) => jdk === all.find((other) => other.feature === jdk.feature));
}
