import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { Debuggee } from './debug/debuggee.js';
import { run, Workbench } from './harness.js';

const [SUBJECT, TOUR] = ['Subject', 'Tour'].map((name) =>
  fileURLToPath(new URL(`debug/${name}.java`, import.meta.url)),
);
const jdks = testJdks();
const bench = new Workbench();
let classes, changed;

function compileWith(edit) {
  const source = join(bench.newFolder(), 'Subject.java');
  writeFileSync(source, edit(readFileSync(SUBJECT, 'utf8')));
  return bench.compile(jdks[0], [source], ['--release', '17']);
}

beforeAll(async () => {
  let more;
  [classes, changed, more] = await Promise.all([
    bench.compile(jdks[0], [SUBJECT, TOUR], ['--release', '17']),
    compileWith((text) => text.replace('int result = 1;', 'int result = 2000;')),
    compileWith((text) => text.replace('static int answer()', 'int added; static int answer()')),
    bench.build(),
  ]);
  cpSync(more, join(changed, 'more'), { recursive: true });
});
afterAll(() => bench.remove());

async function tour(kind, jdk, flags) {
  const debuggee = new Debuggee(bench, kind, jdk, [...flags, '-cp', classes, 'Subject']);
  try {
    const args = ['-XX:TieredStopAtLevel=1', '-cp', classes, 'Tour', String(await debuggee.port()), SUBJECT, changed];
    const seen = await run(`${jdk.home}/bin/java`, args);
    if (seen.status !== 0) debuggee.kill();
    return { seen, program: await debuggee.result() };
  } finally {
    debuggee.kill();
  }
}

const expected = new Map();
const MORE_FLAGS = (process.env.TAZZA_TEST_DEBUG_FLAGS ?? '').split(',').filter(Boolean);

test.each([
  [jdks[0].feature, '-XX:StressGC=1m -XX:+VerifyAfterGC -XX:StressUnwind=2000', jdks[0]],
  ...(process.env.ALL_MODES ? jdks.slice(1) : []).map((jdk) => [jdk.feature, '-Xmixed', jdk]),
  ...MORE_FLAGS.map((flags) => [jdks[0].feature, flags, jdks[0]]),
])('JDI sees on JDK %i with %s what it sees on HotSpot', async (_, flags, jdk) => {
  if (!expected.has(jdk)) expected.set(jdk, tour('hotspot', jdk, ['-Xmx64m', '-XX:TieredStopAtLevel=1']));
  const [actual, hotspot] = await Promise.all([tour('tazza', jdk, flags.split(' ')), expected.get(jdk)]);
  expect(hotspot.seen).toMatchObject({ status: 0, stderr: '' });
  expect(actual).toEqual(hotspot);
});
