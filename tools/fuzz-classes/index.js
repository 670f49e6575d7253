// The command line. See README.md.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { testJdks } from '../test-jdk.js';
import { fuzz } from './fuzz.js';
import { verifyJdk } from './verify-jdk.js';

const USAGE = `Usage: node tools/fuzz-classes/index.js mutants [--count N] [--seed TEXT] [--save FOLDER] [JAR...]
       node tools/fuzz-classes/index.js jars [--save FOLDER] JAR...
       node tools/fuzz-classes/index.js jdk`;

function readArguments() {
  const text = { type: 'string' };
  const options = { count: { ...text, default: '10000' }, seed: text, save: text };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [command, ...jars] = positionals;
  const isKnown = command === 'mutants' || command === (jars.length > 0 ? 'jars' : 'jdk');
  if (!isKnown || !/^\d+$/.test(values.count)) throw new Error(USAGE);
  return { ...values, command, jars, count: command === 'mutants' ? Number(values.count) : undefined };
}

function describe({ error, message, loaded }) {
  return error ? `${error}: ${JSON.stringify(message.slice(0, 400))}` : `accepted, loading [${loaded.join(' ')}]`;
}

/** Returns whether all is well. */
function run({ command, save, ...options }) {
  const [jdk] = testJdks();
  if (command === 'jdk') {
    const { count, failures } = verifyJdk(jdk);
    for (const failure of failures) console.log(`${failure.name}: ${describe(failure)}`);
    console.log(`JDK ${jdk.version}: ${count} classes, ${failures.length} refused`);
    return failures.length === 0;
  }
  const { verdicts, differences } = fuzz({ jdk, ...options });
  const explained = {};
  if (save) mkdirSync(save, { recursive: true });
  for (const { number, origin, changes, bytes, kind, ours, theirs, explanation = 'unexplained' } of differences) {
    explained[explanation] = (explained[explanation] ?? 0) + 1;
    if (explanation !== 'unexplained') continue;
    console.log(`${number} ${origin} (${changes.join(', ')}): ${kind}`);
    console.log(`  Tazza:   ${describe(ours)}\n  HotSpot: ${describe(theirs)}`);
    if (save) writeFileSync(join(save, `${number}.class`), bytes);
  }
  console.log(`Verdicts of HotSpot ${jdk.version}:`, verdicts, '\nDifferences:', explained);
  return !explained.unexplained;
}

try {
  process.exitCode = run(readArguments()) ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
