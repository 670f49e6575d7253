// The last step of the release workflow: packs, checks, and publishes the tarballs that npm does not have yet.
import { mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { outputOf, run } from './setup/shell.js';

const must = (...command) => run(command) || process.exit(1);

if (!process.env.JDK_SOURCE) {
  console.error('Set JDK_SOURCE to the URL of the complete source of the JDK that JAVA_HOME names.');
  process.exit(1);
}
const folder = mkdtempSync(join(tmpdir(), 'tazza-release-'));
must(process.execPath, 'tools/tarballs.js', folder, '--jdk-source', process.env.JDK_SOURCE);
must(process.execPath, 'tools/check-packages.js', folder);
// The one for Windows first, since `@tazza/java` depends on it.
const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.tgz'));
for (const path of names.reverse().map((name) => join(folder, name))) {
  const { name, version } = JSON.parse(outputOf(['tar', '-xzOf', path, 'package/package.json']));
  if (!outputOf(['npm', 'view', `${name}@${version}`, 'version'])) must('npm', 'publish', path, '--access', 'public');
}
