// `NAME.exe` has Node run this file, as `NAME.exe.cjs`. Both are from @tazza/java-win32, and may be deleted together.
const { spawnSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { basename, delimiter, join, relative } = require('node:path');

const name = basename(__filename, '.exe.cjs');

/** No script runs when a package is removed, so the launcher outlives it, and must not hide another Java then. */
function handOver() {
  const folders = (process.env.PATH ?? '').replaceAll('"', '').split(delimiter).filter(Boolean);
  const later = folders.slice(folders.findLastIndex((folder) => relative(folder, __dirname) === '') + 1);
  const program = later.map((folder) => join(folder, `${name}.exe`)).find(existsSync);
  process.on('SIGINT', () => {});
  if (program) return spawnSync(program, process.argv.slice(2), { stdio: 'inherit' }).status ?? 1;
  console.error(`Error: @tazza/java has been removed, and the PATH has no other ${name}.`);
  return 1;
}

const command = ['..', 'node_modules'].map((up) => join(__dirname, up, '@tazza/java/bin', name)).find(existsSync);
if (command) require(command);
else process.exitCode = handOver();
