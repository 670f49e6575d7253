import fs from 'node:fs';
import { join } from 'node:path';
import { importSource } from './import-source.js';
import { root } from './setup/shell.js';

const source = join(root, 'apps/java');
const manifest = JSON.parse(fs.readFileSync(join(source, 'package.json'), 'utf8'));

function finish(folder, fields) {
  fs.copyFileSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
  fs.writeFileSync(join(folder, 'package.json'), `${JSON.stringify(fields, undefined, 2)}\n`);
}

/** Writes `@tazza/java` into a folder. It gets its dependency on the class library here: that is in no workspace. */
export function buildJavaPackage(folder, { isPrivate }) {
  for (const name of [...manifest.files, 'README.md']) {
    fs.cpSync(join(source, name), join(folder, name), { recursive: true });
  }
  // The library's snapshots serve one release of the VM.
  const dependencies = { '@tazza/jdk-25': manifest.version, tazza: manifest.version };
  // Yarn installs nothing if an optional dependency is on no registry.
  const optionalDependencies = isPrivate ? undefined : { '@tazza/java-win32': manifest.version };
  finish(folder, { ...manifest, dependencies, optionalDependencies, private: isPrivate || undefined });
}

/** Writes `@tazza/java-win32` into a folder. It is in no workspace, which must install on every system. */
export async function buildWindowsPackage(folder, { isPrivate }) {
  const { scriptLauncher } = await importSource(
    new URL('../packages/jdk-shim/src/node/windows-launcher.ts', import.meta.url),
  );
  fs.cpSync(join(source, 'windows'), folder, { recursive: true });
  fs.writeFileSync(join(folder, 'launcher.exe'), scriptLauncher());
  finish(folder, {
    name: '@tazza/java-win32',
    version: manifest.version,
    description: 'java.exe for @tazza/java on Windows',
    license: manifest.license,
    type: 'commonjs',
    os: ['win32'],
    scripts: { postinstall: 'node install.js' },
    private: isPrivate || undefined,
  });
}
