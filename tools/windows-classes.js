// Compiles the classes of OpenJDK's library for Windows that Tazza lays over Linux's:
// node tools/windows-classes.js JDK JAR [SOURCE]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importSource } from './import-source.js';

const { cacheFolder, makePrivateFolder, writeCacheFile } = await importSource(
  new URL('../packages/jdk-shim/src/node/cache-folder.ts', import.meta.url),
);
const { JImage } = await importSource(new URL('../packages/classfile/src/index.ts', import.meta.url));
const { openFile } = await importSource(new URL('../packages/loader/src/node/index.ts', import.meta.url));

/** By module, the files of its folder `windows/classes`. Channels, selectors and sockets stay Linux's. */
const WANTED = {
  'java.base': new RegExp(
    `^(${[
      'java/io/(DefaultFileSystem|WinNTFileSystem)',
      'java/lang/Process(Impl|Environment)',
      'jdk/internal/loader/(ClassLoaderHelper|FileURLMapper)',
      'jdk/internal/platform/SystemMetrics',
      'sun/net/PortConfig',
      'sun/net/www/protocol/file/(Handler|UNCFileURLConnection)',
      'sun/nio/ch/(WindowsAsynchronousFileChannelImpl|Iocp|PendingIoCache)',
      'sun/nio/fs/(Windows|Default|Registry)\\w+',
      'sun/security/provider/Native(PRNG|SeedGenerator)',
    ].join('|')})\\.java$`,
  ),
  // It keeps a request from naming a drive.
  'jdk.httpserver': /^sun\/net\/httpserver\/simpleserver\/URIPathSegment\.java$/,
};
const DEBIAN_SOURCES = '/etc/apt/sources.list.d/debian.sources';

function run(command, args, cwd) {
  try {
    execFileSync(command, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  } catch (cause) {
    throw new Error(`${command} failed: ${cause.stderr?.toString().trim() || cause.message}`, { cause });
  }
}

/** Whether there is a way to the source. */
export function hasWindowsSource() {
  return Boolean(process.env.OPENJDK_SOURCE) || fs.existsSync(DEBIAN_SOURCES);
}

/** Debian 13 has the source of JDK 25. Its list of packages is kept apart from the machine's. */
function downloadSource(folder) {
  if (!hasWindowsSource()) {
    throw new Error("set OPENJDK_SOURCE to OpenJDK 25's source, or to the lib/src.zip of a JDK 25 for Windows");
  }
  const [stanza] = fs.readFileSync(DEBIAN_SOURCES, 'utf8').split('\n\n');
  const sources = stanza.replace(/^Types:.*/m, 'Types: deb-src').replace(/^Suites:.*/m, 'Suites: trixie');
  fs.mkdirSync(join(folder, 'lists/partial'), { recursive: true });
  fs.writeFileSync(join(folder, 'trixie.sources'), `${sources}\n`);
  const places = {
    'Etc::SourceList': '/dev/null',
    'Etc::SourceParts': folder,
    'State::Lists': `${folder}/lists`,
    Cache: folder,
  };
  const options = ['-qq', ...Object.entries(places).flatMap(([name, path]) => ['-o', `Dir::${name}=${path}`])];
  run('apt-get', [...options, 'update'], folder);
  run('apt-get', [...options, 'source', '--download-only', 'openjdk-25'], folder);
  return join(
    folder,
    fs.readdirSync(folder).find((name) => /\.orig\.tar\.\w+$/.test(name)),
  );
}

/** Gives the folder of each module's sources. */
function unpack(source, tool, folder) {
  const modules = Object.keys(WANTED);
  if (source.endsWith('.zip')) {
    run(tool('jar'), ['xf', source, ...modules], folder);
    return (module) => join(folder, module);
  }
  const isTree = fs.statSync(source).isDirectory();
  const patterns = modules.map((module) => `*/src/${module}/windows/classes/*`);
  const wildcards = process.platform === 'linux' ? ['--wildcards'] : [];
  if (!isTree) run('tar', ['-xf', source, '--strip-components=1', ...wildcards, ...patterns], folder);
  return (module) => join(isTree ? source : folder, 'src', module, 'windows/classes');
}

/** The library's shared classes were compiled against Linux's provider of files, and name it in their constant pools. */
function relinkCallers(jdk, classes) {
  const constant = (text) => `\x01\0${String.fromCharCode(text.length)}${text}`;
  const namesOf = (system) =>
    [`sun/nio/fs/${system}FileSystemProvider`, `()Lsun/nio/fs/${system}FileSystemProvider;`].map(constant);
  const [linux, windows] = ['Linux', 'Windows'].map(namesOf);
  const image = new JImage(openFile(join(jdk, 'lib/modules')));
  for (const [module, path] of image.list()) {
    if (module !== 'java.base' || !path.endsWith('.class') || /^sun\/nio\/fs\/(Linux|Default)/.test(path)) continue;
    const text = Buffer.from(image.findIn(module, path)).toString('latin1');
    const relinked = linux.reduce((result, name, i) => result.replace(name, () => windows[i]), text);
    if (relinked === text || fs.existsSync(join(classes, path))) continue;
    fs.mkdirSync(dirname(join(classes, path)), { recursive: true });
    fs.writeFileSync(join(classes, path), relinked, 'latin1');
  }
  image.close();
}

function compile(jdk, { source, tools = jdk }, scratch) {
  const tool = (name) => join(tools, 'bin', name);
  const folderOf = unpack(source ? resolve(source) : downloadSource(scratch), tool, scratch);
  const classes = join(scratch, 'classes');
  for (const [module, wanted] of Object.entries(WANTED)) {
    // Alone in a folder, so that javac takes every other class from the JDK.
    const patch = join(scratch, 'patches', module);
    const files = fs
      .readdirSync(folderOf(module), { recursive: true })
      .filter((path) => wanted.test(path.replaceAll('\\', '/')));
    for (const path of files) {
      fs.mkdirSync(dirname(join(patch, path)), { recursive: true });
      fs.copyFileSync(join(folderOf(module), path), join(patch, path));
    }
    // As the JDK's own build has it: these classes run before a call site can be linked.
    const options = ['-nowarn', '-XDstringConcat=inline', '--system', jdk, '--patch-module', `${module}=${patch}`];
    run(tool('javac'), [...options, '-d', classes, ...files], patch);
  }
  relinkCallers(jdk, classes);
  const jar = join(scratch, 'windows.jar');
  run(tool('jar'), [
    '--create',
    '--no-manifest',
    '--no-compress',
    '--date=2000-01-01T00:00:00Z',
    '--file',
    jar,
    '-C',
    classes,
    '.',
  ]);
  return fs.readFileSync(jar);
}

/**
 * The bytes of `lib/windows.jar` for a Linux JDK 25. They are kept in Tazza's cache.
 * @param {string} jdk its home
 * @param {{ source?: string, tools?: string }} [options] `source` is OpenJDK's tree, an archive of that, or the `src.zip` of
 *   a JDK for Windows; by default it is Debian's. `tools` is a JDK 25 that runs here, if `jdk` does not.
 */
export function windowsClasses(jdk, { source = process.env.OPENJDK_SOURCE, tools } = {}) {
  const hash = createHash('sha256')
    .update(fs.readFileSync(new URL(import.meta.url)))
    .update(source ?? '');
  const key = hash
    .update(fs.readFileSync(join(jdk, 'release')))
    .digest('hex')
    .slice(0, 16);
  const cached = join(cacheFolder(process.env), 'windows-classes', `${key}.jar`);
  const canKeep = makePrivateFolder(dirname(cached));
  if (canKeep && fs.existsSync(cached)) return fs.readFileSync(cached);
  const scratch = fs.mkdtempSync(join(tmpdir(), 'tazza-windows-'));
  try {
    const bytes = compile(resolve(jdk), { source, tools }, scratch);
    if (canKeep) writeCacheFile(cached, bytes);
    return bytes;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  try {
    const [jdk, jar, source] = process.argv.slice(2);
    if (!jar) throw new Error('Usage: node tools/windows-classes.js JDK JAR [SOURCE]');
    fs.writeFileSync(jar, windowsClasses(jdk, { source }));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
