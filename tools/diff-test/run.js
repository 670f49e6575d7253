// Compiles programs in one run of javac, and runs them in one VM for each mode.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hoist, indent, NAME } from './tree.js';

/** A program goes on when the JIT fails on a method, but a test must not. */
const COMPILER_FAILURE = /^Tazza VM warning: .* stays interpreted: the compiler failed .*/m;

/** Low enough to skip quick code, and high enough for a profile that prunes branches. */
const LOW_THRESHOLD = '-XX:CompileThreshold=30';

/** The flags of each way to run on Tazza. */
export const MODES = {
  interpreted: ['-Xint'],
  quick: ['-XX:CompileThreshold=40'],
  optimized: [LOW_THRESHOLD],
  eager: ['-Xcomp'],
  stressed: [LOW_THRESHOLD, '-XX:StressUnwind=150', '-XX:StressGC=64k', '-XX:GC=semispace'],
};

/** Follows each program on standard error, to show whose a warning is. */
const DONE = 'program done';

/** `-Xcomp` stops being eager after 1,000 modules, which more programs than this would reach. */
const MOST_EAGER_PROGRAMS = 15;

const SETTINGS = { encoding: 'utf8', maxBuffer: 2 ** 30, killSignal: 'SIGKILL' };
/** A VM that takes longer than this for its programs is taken to hang. */
const timeoutFor = (count) => 60_000 + 10_000 * count;

export function sourceOf(text, name) {
  return indent(hoist(text).replaceAll(NAME, name));
}

/** It runs the programs from the one that its argument numbers, up to the property `end`. */
function launcher(names) {
  const cases = names.map((name, number) => `case ${number}: return ${name}.run();`).join('\n');
  return `public class Launcher {
    static String run(int number) throws Throwable { switch (number) { ${cases} default: return null; } }
    public static void main(String[] args) throws Throwable {
      for (int number = Integer.parseInt(args[0]); number < Integer.getInteger("end", ${names.length}); number++) {
        System.out.println("result".concat(run(number)));
        System.err.println("${DONE}");
      }
    }
  }`;
}

function succeed(file, args, options) {
  const { status, stdout, stderr, error } = spawnSync(file, args, { ...SETTINGS, ...options });
  if (status !== 0) throw new Error(`${file} failed: ${error?.message ?? stderr.split(DONE).at(-1).slice(0, 4000)}`);
  return stdout;
}

function resultsIn(stdout) {
  return stdout.match(/^result .*(?=\r?\n)/gm) ?? [];
}

/** Programs that have been compiled, and run on HotSpot. */
export class Batch {
  /** `texts` are rendered trees. A batch that is already in `tools.folder` is used again. */
  constructor(tools, texts) {
    const hash = createHash('sha256').update([tools.jdk.version, launcher([]), ...texts].join());
    this.tools = tools;
    this.folder = join(tools.folder, hash.digest('hex').slice(0, 16));
    const answers = join(this.folder, 'hotspot.txt');
    if (!existsSync(answers)) writeFileSync(answers, this.#prepare(texts));
    this.expected = resultsIn(readFileSync(answers, 'utf8'));
  }

  /**
   * What each program gives on Tazza with those flags. A program that ends the VM gives what the VM last said, and
   * a new VM runs the rest. `log` is what the JIT did.
   */
  run(flags) {
    const { tazza, jdk } = this.tools;
    const most = flags.includes('-Xcomp') ? MOST_EAGER_PROGRAMS : Infinity;
    const results = [];
    let log = '';
    while (results.length < this.expected.length) {
      const end = Math.min(this.expected.length, results.length + most);
      const options = [...flags, '-XX:+PrintCompilation', `-Dend=${end}`];
      const command = [tazza, '--jdk', jdk.home, ...options, '-cp', this.folder, 'Launcher'];
      const timeout = timeoutFor(end - results.length);
      const ended = spawnSync(process.execPath, [...command, results.length], { ...SETTINGS, timeout });
      // The VM survives a fault in its compiler, so no result would show one.
      const failures = (ended.stderr ?? '').split(DONE).map((text) => COMPILER_FAILURE.exec(text)?.[0]);
      results.push(...resultsIn(ended.stdout).map((result, at) => failures[at] ?? result));
      log += ended.stdout;
      if (results.length < end) results.push(`crash: ${ended.error?.message ?? ended.stderr.split(DONE).at(-1)}`);
    }
    return { results, log };
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }

  #prepare(texts) {
    const { folder } = this;
    const bin = join(this.tools.jdk.home, 'bin');
    const names = texts.map((_, number) => `P${number}`);
    mkdirSync(folder, { recursive: true });
    names.forEach((name, number) => writeFileSync(join(folder, `${name}.java`), sourceOf(texts[number], name)));
    writeFileSync(join(folder, 'Launcher.java'), launcher(names));
    const files = ['Launcher', ...names].map((name) => `${name}.java`);
    const options = { cwd: folder, timeout: timeoutFor(texts.length) };
    succeed(join(bin, 'javac'), ['-J-XX:+UseSerialGC', '-J-XX:TieredStopAtLevel=1', '-nowarn', ...files], options);
    return succeed(join(bin, 'java'), ['-XX:+UseSerialGC', '-Xint', '-cp', '.', 'Launcher', '0'], options);
  }
}
