import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, hotspot, newFolder, testJdks } from '@tazza/testkit';
import { beforeAll, expect, test } from 'vitest';
import { Debuggee } from './debuggee.js';

const [SUBJECT, TOUR] = ['Subject', 'Tour'].map((name) =>
  fileURLToPath(new URL(`programs/${name}.java`, import.meta.url)),
);
const FOR_EVERY_JDK = { options: ['--release', '17'] };
const jdks = testJdks();
const changed = newFolder();
let classes;

async function compileEdited(folder, from, to) {
  const text = readFileSync(SUBJECT, 'utf8').replace(from, to);
  cpSync(await compile({ 'Subject.java': text }, FOR_EVERY_JDK), folder, { recursive: true });
}

beforeAll(async () => {
  classes = await compile([SUBJECT, TOUR], FOR_EVERY_JDK);
  await compileEdited(changed, 'int result = 1;', 'int result = 2000;');
  await compileEdited(join(changed, 'more'), 'static int answer()', 'int added; static int answer()');
});

async function tour(kind, jdk, flags) {
  const debuggee = await Debuggee.start(kind, jdk, [...flags, '-cp', classes, 'Subject']);
  await debuggee.port();
  const args = [
    '-XX:TieredStopAtLevel=1',
    '-Dsun.tools.attach.attachTimeout=100000',
    '-cp',
    classes,
    'Tour',
    String(debuggee.child.pid),
    SUBJECT,
    changed,
  ];
  const seen = await hotspot(args, { jdk });
  if (seen.status !== 0) debuggee.kill();
  return { seen, program: await debuggee.result() };
}

const expected = new Map();
const MORE_FLAGS = (process.env.TAZZA_TEST_DEBUG_FLAGS ?? '').split(',').filter(Boolean);

test.each([
  [jdks[0].feature, '-XX:StressGC=1m -XX:+VerifyAfterGC -XX:StressUnwind=2000', jdks[0]],
  ...(process.env.ALL_MODES ? jdks.slice(1) : []).map((jdk) => [jdk.feature, '-Xmixed', jdk]),
  ...MORE_FLAGS.map((flags) => [jdks[0].feature, flags, jdks[0]]),
])('JDI sees on JDK %i with %s what it sees on HotSpot', async (_, flags, jdk) => {
  if (!expected.has(jdk)) expected.set(jdk, tour('hotspot', jdk, ['-Xmx64m', '-XX:TieredStopAtLevel=1']));
  const [actual, onHotspot] = await Promise.all([tour('tazza', jdk, flags.split(' ')), expected.get(jdk)]);
  expect(onHotspot.seen).toMatchObject({ status: 0, stderr: '' });
  expect(actual).toEqual(onHotspot);
});
