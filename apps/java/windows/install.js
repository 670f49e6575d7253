// Puts `java.exe` and the like beside the commands of @tazza/java, since Node's `spawn('java')` finds no `.cmd` file.
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');

/** The folders of commands above this package that have those of @tazza/java, each with that package's manifest. */
function* places(folder) {
  const manifest = join(folder, '@tazza/java/package.json');
  if (basename(folder) === 'node_modules' && fs.existsSync(manifest)) {
    // The commands of a global package lie beside `node_modules`.
    yield [process.env.npm_config_global === 'true' ? dirname(folder) : join(folder, '.bin'), manifest];
  }
  if (dirname(folder) !== folder) yield* places(dirname(folder));
}

/** A program that is running cannot be written. */
function copy(name, to) {
  const bytes = fs.readFileSync(join(__dirname, name));
  if (!fs.existsSync(to) || !bytes.equals(fs.readFileSync(to))) fs.writeFileSync(to, bytes);
}

const [[bin, manifest] = []] = places(__dirname);
for (const name of bin ? Object.keys(JSON.parse(fs.readFileSync(manifest, 'utf8')).bin) : []) {
  const program = join(bin, `${name}.exe`);
  const isAnothers = fs.existsSync(program) && !fs.existsSync(`${program}.cjs`);
  if (isAnothers) continue;
  fs.mkdirSync(bin, { recursive: true });
  copy('launcher.js', `${program}.cjs`);
  copy('launcher.exe', program);
}
