// The start-up snapshots that come with @tazza/jdk-25. They serve one build of the command, so that build makes them.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { brotliCompressSync, constants } from 'node:zlib';
import { withVolumes } from './hosts/volumes.js';

/** The command lines that have a snapshot each. Only the first is kept ready to use, and the others compressed. */
const STARTS = {
  java: ['-version'],
  source: [fileURLToPath(new URL('../examples/Hello.java', import.meta.url))],
  ...Object.fromEntries(['jar', 'javac', 'javadoc', 'javap', 'jshell', 'keytool'].map((name) => [name, [name]])),
};
/** The locale of each. Node on Windows always has UTF-8. */
const SYSTEMS = { 'UTF-8': 'C.UTF-8', ASCII: 'C', Windows: 'C.UTF-8' };
const COMPRESSION = { params: { [constants.BROTLI_PARAM_QUALITY]: 7, [constants.BROTLI_PARAM_LGWIN]: 24 } };

/** What the command's bundle exports, and its build's id. */
function loadBuild(tazza) {
  const [name, buildId] = /vm-([0-9a-f]{16})\.js/.exec(fs.readFileSync(tazza, 'utf8'));
  const [filename, bundle] = [join(dirname(tazza), name), { exports: {} }];
  const define = runInThisContext(fs.readFileSync(filename, 'latin1'), { filename });
  define(bundle, createRequire(filename), (specifier) => import(specifier), pathToFileURL(filename).href);
  return { ...bundle.exports, buildId };
}

/** This machine's root is the drive C. */
function asOnWindows({ host, jdk, ...parts }) {
  const spell = (path) => `C:${path.replaceAll('/', '\\')}`;
  const workingDirectory = spell(host.platform().workingDirectory);
  const platform = { ...host.platform(), osName: 'Windows 11', workingDirectory };
  Object.assign(host, { platform: () => platform, files: withVolumes(host.files, { 'C:\\': '/' }, workingDirectory) });
  return { ...parts, host, jdk: { ...jdk, javaHome: spell(jdk.home) } };
}

/**
 * Fills `lib/snapshots` of the library's home.
 * @param {string} tazza the built command's script
 * @param {{ systems?: string[], starts?: string[] }} [wanted] by default all of those above that the library serves
 */
export async function addSnapshots(home, tazza, wanted = {}) {
  const servesWindows = fs.existsSync(join(home, 'lib/windows.jar'));
  const { systems = Object.keys(SYSTEMS), starts = Object.keys(STARTS) } = wanted;
  const { parseCommandLine, partsOf, createVm, buildId } = loadBuild(tazza);
  for (const system of systems.filter((name) => name !== 'Windows' || servesWindows)) {
    for (const start of starts) {
      const cacheFolder = fs.mkdtempSync(join(tmpdir(), 'tazza-'));
      try {
        const environment = { LC_ALL: SYSTEMS[system] };
        const command = parseCommandLine(['--jdk', home, ...STARTS[start]], environment);
        const isWindows = system === 'Windows';
        const parts = await partsOf({ ...command, cacheFolder, buildId, host: { environment } }, isWindows);
        await (await createVm(isWindows ? asOnWindows(parts) : parts)).dispose();
        for (const name of fs.readdirSync(join(cacheFolder, 'vm'))) {
          const [bytes, path] = [fs.readFileSync(join(cacheFolder, 'vm', name)), join(home, 'lib/snapshots', name)];
          if (start === 'java') fs.writeFileSync(path, bytes);
          else fs.writeFileSync(`${path}.br`, brotliCompressSync(bytes, COMPRESSION));
        }
      } finally {
        fs.rmSync(cacheFolder, { recursive: true, force: true });
      }
    }
  }
}
