// The tarballs that a user of `@tazza/java` installs, of the command as it is built now.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { buildJavaPackage, buildWindowsPackage } from '../java-package.js';
import { buildJdkPackage } from '../jdk-package.js';
import { provideJdk } from '../setup/jdk.js';
import { root } from '../setup/shell.js';

const folder = join(root, '.cache/hosts/tarballs');
const tazza = join(root, 'apps/cli/dist/tazza.js');

/** Quicker than `npm pack`, which takes half a minute over the library. */
async function pack(name, build) {
  const scratch = fs.mkdtempSync(join(folder, 'partial-'));
  try {
    await build(join(scratch, 'package'));
    execFileSync('tar', ['-I', 'gzip -1', '-cf', 'package.tgz', 'package'], { cwd: scratch });
    fs.renameSync(join(scratch, 'package.tgz'), join(folder, name));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function copyCommand(to) {
  const from = join(root, 'apps/cli');
  const { files } = JSON.parse(fs.readFileSync(join(from, 'package.json'), 'utf8'));
  for (const name of [...files, 'package.json']) fs.cpSync(join(from, name), join(to, name), { recursive: true });
}

/**
 * @param {{ forWindows?: boolean }} [options] as for `buildJdkPackage`
 * @returns {Promise<Record<string, string>>} the path of each tarball, by the name of its package
 */
export async function packTarballs({ forWindows = false } = {}) {
  fs.mkdirSync(folder, { recursive: true });
  const library = forWindows ? 'jdk-windows.tgz' : 'jdk.tgz';
  // Only those that the tests start.
  const snapshots = forWindows
    ? { systems: ['Windows'], starts: ['java', 'source'] }
    : { systems: ['UTF-8', 'ASCII'], starts: ['java', 'jar'] };
  const [stamp, build] = [join(folder, `${library}.build`), fs.readFileSync(tazza, 'utf8')];
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, 'utf8') !== build) {
    await pack(library, (to) => buildJdkPackage(provideJdk(25), to, { tazza, snapshots, forWindows }));
    fs.writeFileSync(stamp, build);
  }
  await pack('tazza.tgz', copyCommand);
  await pack('java.tgz', (to) => buildJavaPackage(to, { isPrivate: true }));
  if (forWindows) await pack('win32.tgz', (to) => buildWindowsPackage(to, { isPrivate: true }));
  return {
    ...(forWindows && { '@tazza/java-win32': join(folder, 'win32.tgz') }),
    tazza: join(folder, 'tazza.tgz'),
    '@tazza/jdk-25': join(folder, library),
    '@tazza/java': join(folder, 'java.tgz'),
  };
}
