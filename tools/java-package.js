import fs from 'node:fs';
import { join } from 'node:path';
import { root } from './setup/shell.js';

/** Writes `@tazza/java` into a folder. It gets its dependency on the class library here: that is in no workspace. */
export function buildJavaPackage(folder, { isPrivate }) {
  const source = join(root, 'apps/java');
  const manifest = JSON.parse(fs.readFileSync(join(source, 'package.json'), 'utf8'));
  for (const name of [...manifest.files, 'README.md']) {
    fs.cpSync(join(source, name), join(folder, name), { recursive: true });
  }
  fs.copyFileSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
  // The library's snapshots serve one release of the VM.
  const dependencies = { '@tazza/jdk-25': manifest.version, tazza: manifest.version };
  const published = { ...manifest, dependencies, private: isPrivate || undefined };
  fs.writeFileSync(join(folder, 'package.json'), `${JSON.stringify(published, undefined, 2)}\n`);
}
