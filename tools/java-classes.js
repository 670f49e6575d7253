// Compiles the Java classes that packages bring, packages/NAME/java/MODULE/, to packages/NAME/java/MODULE.js:
// node tools/java-classes.js
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importSource } from './import-source.js';
import { SetupError, root, say } from './setup/shell.js';

const shim = (name) => importSource(new URL(`../packages/jdk-shim/src/node/${name}.ts`, import.meta.url));
const filesIn = (folder, extension) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith(extension))
    .sort();

/** Each is named after the JDK's module that its classes join. */
export function javaFolders() {
  return fs
    .readdirSync(join(root, 'packages'))
    .map((name) => join(root, 'packages', name, 'java'))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => fs.statSync(path, { throwIfNoEntry: false })?.isDirectory());
}

/** The JDKs that have a compiler, the oldest first. */
export async function compilingJdks() {
  const { findJdk, installedJdks, JdkError } = await shim('find-jdk');
  const jdks = installedJdks(process.env);
  try {
    jdks.push(findJdk({ env: process.env }));
  } catch (error) {
    if (!(error instanceof JdkError)) throw error;
  }
  return jdks.filter(({ home }) => fs.existsSync(join(home, 'lib/ct.sym'))).sort((a, b) => a.feature - b.feature);
}

/** Only Linux can start a Linux JDK's commands. */
const hasJavac = ({ home }) => process.platform === 'linux' && fs.existsSync(join(home, 'bin/javac'));

/** Tazza runs javac from its own sources, since its build needs the result. */
function javacOf({ home }, scratch, isOnTazza) {
  if (!isOnTazza) return [join(home, 'bin/javac'), '-J-XX:TieredStopAtLevel=1', '-J-XX:+UseSerialGC'];
  const hooks = new URL('typescript-hooks.js', import.meta.url).href;
  const java = [join(root, 'packages/testkit/src/child.ts'), scratch, 'javac', '--jdk', home, '-Xshare:off'];
  const main = 'jdk.compiler/com.sun.tools.javac.Main';
  return [process.execPath, '--conditions=@tazza/source', '--import', hooks, ...java, '-m', main];
}

/** The class files of a folder, in Base64 by internal name. */
export function compileClasses(folder, jdk, { isOnTazza = !hasJavac(jdk) } = {}) {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'tazza-classes-'));
  try {
    const classes = join(scratch, 'classes');
    // `--release` would hide the module's own packages. Inline concatenation links no call sites, which take milliseconds.
    const options = ['-source', '17', '-target', '17', '-nowarn', '-encoding', 'UTF-8', '-XDstringConcat=inline'];
    const places = ['--patch-module', `${basename(folder)}=.`, '-d', classes];
    const [command, ...args] = [...javacOf(jdk, scratch, isOnTazza), ...options, ...places];
    const result = spawnSync(command, [...args, ...filesIn(folder, '.java')], { cwd: folder, encoding: 'utf8' });
    if (result.status !== 0) {
      const problem = result.error?.message ?? result.stderr;
      throw new SetupError(`JDK ${jdk.feature} could not compile ${relative(root, folder)}:\n${problem}`);
    }
    const entryOf = (path) => [path.replace(/\.class$/, ''), fs.readFileSync(join(classes, path), 'base64')];
    return Object.fromEntries(filesIn(classes, '.class').map(entryOf));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function keyOf(folder) {
  const hash = createHash('sha256').update(fs.readFileSync(new URL(import.meta.url)));
  for (const path of filesIn(folder, '.java')) hash.update(path).update(fs.readFileSync(join(folder, path)));
  return `${basename(folder)}-${hash.digest('hex').slice(0, 16)}`;
}

/** The text of the folder's module. With no JDK it has no classes, and a program that needs them is told so. */
async function moduleOf(folder, key) {
  const { cacheFolder, makePrivateFolder, writeCacheFile } = await shim('cache-folder');
  const cached = join(cacheFolder(process.env), 'java-classes', key);
  const canKeep = makePrivateFolder(dirname(cached));
  if (canKeep && fs.existsSync(cached)) return fs.readFileSync(cached, 'utf8');
  const [jdk] = await compilingJdks();
  say(jdk ? `compiling ${relative(root, folder)}` : `found no JDK, so ${relative(root, folder)} is left out`);
  const contents = { module: basename(folder), classes: jdk ? compileClasses(folder, jdk) : {} };
  const text = `// ${jdk ? key : 'no JDK'}\nexport default ${JSON.stringify(contents, undefined, 2)};\n`;
  if (jdk && canKeep) writeCacheFile(cached, Buffer.from(text));
  return text;
}

/** Compiles the folders that have changed. */
export async function provideJavaClasses() {
  for (const folder of javaFolders()) {
    const [file, key] = [`${folder}.js`, keyOf(folder)];
    const before = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
    const text = before.startsWith(`// ${key}\n`) ? before : await moduleOf(folder, key);
    if (text === before) continue;
    fs.writeFileSync(`${file}.${process.pid}`, text);
    fs.renameSync(`${file}.${process.pid}`, file);
  }
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await provideJavaClasses().catch((error) => {
    say(error.message);
    process.exitCode = 1;
  });
}
