// Runs Java programs on Tazza and on HotSpot. To add a test, put a .java file in programs/: see the package's README.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PROGRAMS = fileURLToPath(new URL('programs', import.meta.url));
const BUILD = fileURLToPath(new URL('../../../apps/cli/build.js', import.meta.url));
const TIMEOUT = 100_000;

/** The flags of each way to run a program. */
export const MODES = {
  default: [],
  interpreted: ['-Xint', '-XX:GC=semispace'],
  compiled: ['-Xcomp'],
  stress: ['-XX:StressGC=256k', '-XX:+VerifyAfterGC', '-XX:StressUnwind=200'],
};

/** A program goes on when the JIT fails on a method, but a test must not. */
export const COMPILER_FAILURE = /^Tazza VM warning: .* stays interpreted: the compiler failed .*/m;

/** Resolves to what a process printed and its status, whatever that is. It rejects if the JIT has failed. */
export function run(file, args, { input = '', ...options } = {}) {
  return new Promise((resolve, reject) => {
    const settings = { timeout: TIMEOUT, killSignal: 'SIGKILL', maxBuffer: 2 ** 26, ...options };
    const child = execFile(file, args, settings, (error, stdout, stderr) => {
      const failure = COMPILER_FAILURE.exec(stderr);
      if (failure) reject(new Error(failure[0]));
      else resolve({ status: error ? (error.signal ?? error.code) : 0, stdout, stderr });
    });
    child.stdin.on('error', () => {}).end(input);
  });
}

async function succeed(file, args) {
  const { status, stdout, stderr } = await run(file, args);
  if (status !== 0) throw new Error(`${file} failed:\n${stdout}${stderr}`);
}

/** Every program, with the settings of its first line: `// test: {"flags": ["-Xmx32m"], "minJdk": 21}`. */
export function listPrograms() {
  return readdirSync(PROGRAMS)
    .filter((name) => name.endsWith('.java'))
    .map((name) => {
      const source = join(PROGRAMS, name);
      const settings = JSON.parse(/^\/\/ test: (.*)/.exec(readFileSync(source, 'utf8'))?.[1] ?? '{}');
      const defaults = { flags: [], args: [], status: 0, minJdk: 0, maxJdk: Infinity, modes: Object.keys(MODES) };
      return { name: name.slice(0, -'.java'.length), source, ...defaults, ...settings };
    });
}

/** A fresh build of the command, in a folder of its own. */
export class Workbench {
  folder = mkdtempSync(join(tmpdir(), 'tazza vm tést '));
  /** Shared by all test files, which then build each snapshot once. */
  cache = fileURLToPath(new URL('../node_modules/.cache/tazza', import.meta.url));

  build() {
    return succeed(process.execPath, [BUILD, join(this.folder, 'dist')]);
  }

  /** Returns the folder of the classes. */
  async compile(jdk, sources, options = []) {
    const classes = this.newFolder();
    await succeed(`${jdk.home}/bin/javac`, [
      '-g',
      '-nowarn',
      '-encoding',
      'UTF-8',
      ...options,
      '-d',
      classes,
      ...sources,
    ]);
    return classes;
  }

  newFolder() {
    mkdirSync(this.folder, { recursive: true });
    return mkdtempSync(join(this.folder, 'in-'));
  }

  tazza(jdk, args, options) {
    const command = [join(this.folder, 'dist/tazza.js'), '--jdk', jdk.home, ...args];
    return run(process.execPath, command, this.#settings(options));
  }

  hotspot(jdk, args, options) {
    return run(
      `${jdk.home}/bin/java`,
      ['-XX:+UseSerialGC', '-XX:-OmitStackTraceInFastThrow', ...args],
      this.#settings(options),
    );
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }

  #settings({ env, cwd = this.newFolder(), ...rest } = {}) {
    return { ...rest, cwd, env: { ...process.env, LC_ALL: 'C.UTF-8', TAZZA_CACHE_DIR: this.cache, ...env } };
  }
}
