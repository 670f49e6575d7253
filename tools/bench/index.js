// `npm run bench [-- OPTIONS] [NAME...]`: times the built command line beside the JDK's HotSpot. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../setup/shell.js';
import { testJdk } from '../test-jdk.js';

const USAGE = 'npm run bench -- [--seconds=5] [--flags="FLAGS FOR BOTH VMS" | --chromium] [NAME...]';
const HOTSPOT_FLAGS = ['-XX:+UseSerialGC', '-XX:-OmitStackTraceInFastThrow'];
const PROCESS_RUNS = 5;

const jdk = testJdk();
const here = join(root, 'tools/bench');
const hello = join(root, 'examples/Hello.java');
const programs = fs.readdirSync(join(here, 'programs')).map((file) => basename(file, '.java'));
const run = ([command, ...args]) => execFileSync(command, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

/** The arguments of the benchmarks that time a whole process. */
const PROCESSES = {
  start: (folder) => ['-cp', folder, 'Hello'],
  source: () => [hello],
  javac(folder) {
    const base = join(folder, 'java.base');
    const sources = join(base, 'java/util/concurrent');
    const unzip = ['xf', join(jdk, 'lib/src.zip'), 'java.base/java/util/concurrent'];
    execFileSync(join(jdk, 'bin/jar'), unzip, { cwd: folder });
    const files = fs.readdirSync(sources).filter((name) => name.endsWith('.java'));
    const options = ['--patch-module', `java.base=${base}`, '-d', join(folder, 'out')];
    return ['-m', 'jdk.compiler/com.sun.tools.javac.Main', ...options, ...files.map((name) => join(sources, name))];
  },
};

function readOptions() {
  try {
    const options = {
      seconds: { type: 'string', default: '5' },
      flags: { type: 'string', default: '' },
      chromium: { type: 'boolean' },
    };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const known = [...programs, ...(values.chromium ? [] : Object.keys(PROCESSES))];
    if (values.chromium && values.flags) throw new Error('The site takes no flags');
    const unknown = positionals.find((name) => !known.includes(name));
    if (unknown) throw new Error(`There is no benchmark ${unknown}. There are: ${known.join(' ')}`);
    if (!(Number(values.seconds) > 0)) throw new Error('--seconds takes a positive number');
    return { ...values, names: positionals.length > 0 ? positionals : known };
  } catch (error) {
    console.error(`${error.message}\nUsage: ${USAGE}`);
    process.exit(2);
  }
}

/** The median time. The first run fills caches, and is left out. */
function timeProcess(command) {
  run(command);
  const times = Array.from({ length: PROCESS_RUNS }, () => {
    const start = performance.now();
    run(command);
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[PROCESS_RUNS >> 1];
}

const { names, seconds, flags, chromium } = readOptions();
const shared = flags.split(' ').filter(Boolean);
const hotspot = [join(jdk, 'bin/java'), ...shared];
const tazza = [process.execPath, join(root, 'apps/cli/bin/tazza.js'), '--jdk', jdk, ...shared];
const folder = fs.mkdtempSync(join(tmpdir(), 'tazza-bench-'));
const row = (name, ...cells) => console.log(name.padEnd(14) + cells.map((cell) => cell.padStart(12)).join(''));
try {
  const sources = programs.map((name) => join(here, 'programs', `${name}.java`));
  run([join(jdk, 'bin/javac'), '-d', folder, hello, join(here, 'Repeat.java'), ...sources]);
  row('', 'HotSpot ms', 'Tazza ms', 'ratio');
  const ratios = [];
  for (const name of names) {
    let times;
    if (programs.includes(name)) {
      const args = ['-Xmx512m', '-cp', folder, 'Repeat', name, seconds];
      const inPage = async () =>
        (await import('../../apps/web/bench-page.js')).runInPage(folder, 'Repeat', [name, seconds]);
      const printed = [
        run([...hotspot, ...HOTSPOT_FLAGS, ...args]),
        chromium ? await inPage() : run([...tazza, ...args]),
      ];
      const outputs = printed.map((text) => text.split(' '));
      if (outputs[0][0] !== outputs[1][0]) throw new Error(`${name} gives ${outputs[1][0]}, not ${outputs[0][0]}`);
      times = outputs.map(([, time]) => Number(time));
      ratios.push(times[1] / times[0]);
    } else {
      const args = PROCESSES[name](folder);
      times = [hotspot, tazza].map((vm) => timeProcess([...vm, ...args]));
    }
    row(name, ...times.map((time) => time.toFixed(1)), (times[1] / times[0]).toFixed(2));
  }
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  if (ratios.length > 1) console.log(`Geometric mean of the warm benchmarks: ${mean.toFixed(2)}`);
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
