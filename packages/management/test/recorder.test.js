import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, newFolder, run, share, startVm, tazza, testJdk, testJdks } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { runCommand, startFlightRecordings } from '../src/index.ts';
import { Bytes, eventSize } from '../src/recorder/format/bytes.ts';

const folder = new URL('recorder/', import.meta.url);
const sources = readdirSync(folder).map((name) => new URL(name, folder));
const env = { LC_ALL: 'C.UTF-8' };

const FLAGS = [
  '-Xlog:jfr+startup=off',
  '-XX:FlightRecorderOptions:stackdepth=32,repository=chunks',
  '-XX:StartFlightRecording:name=first,settings=none,maxsize=5m',
  '-XX:StartFlightRecording=name=second,settings=none',
];
const RUNS = testJdks().flatMap((jdk) => [
  [jdk.feature, 'by the program', jdk, []],
  [jdk.feature, 'by flags', jdk, FLAGS],
]);

test.each(share('recorder', RUNS))('recording on JDK %i, begun %s', { timeout: 240_000 }, async (_, __, jdk, flags) => {
  const classes = await compile(sources, { jdk, options: ['-encoding', 'UTF-8'] });
  const args = [...flags, '-XX:+UseSerialGC', '-Xmx64m', '-Dcolour=blue', '-cp', classes, 'Everything'];
  const cwd = newFolder();
  const [expected, actual] = await Promise.all([
    hotspot(args, { jdk, env }),
    tazza(args, { jdk, env, cwd, timeout: 200_000 }),
  ]);
  expect(expected).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('ExecutionSample: [main STATE_RUNNABLE]'),
  });
  // HotSpot 17 loses pooled strings where a chunk ends, so this line is checked against what was committed.
  const texts = [0, 1, 2, 3].map((n) => `a text that is long enough for the pool ${n}true=1500`);
  const stdout = expected.stdout.replace(/^rotated: .*$/m, `rotated: {${texts.join(', ')}}`);
  expect(actual).toEqual({ ...expected, stdout });
  const printed = await run(join(jdk.home, 'bin/jfr'), ['print', '--events', 'OwnEvents$Late', 'exit.jfr'], { cwd });
  expect(printed.stdout).toMatch(
    /text = "at the end"\n +eventThread = "main" .*\n +stackTrace = \[\n +OwnEvents.late\(String\)/,
  );
});

test('events that nothing records start no part of the recorder', async () => {
  const classes = await compile({
    'Main.java': `class Main extends jdk.jfr.Event {
      public static void main(String[] args) {
        Main event = new Main();
        event.begin();
        event.commit();
        System.out.println(event.isEnabled() + " " + event.shouldCommit());
      }
    }`,
  });
  const { vm, launch } = await startVm(['-cp', classes, 'Main']);
  expect(await launch()).toEqual({ status: 0, stdout: 'false false\n', stderr: '' });
  expect(vm.runtime.area.bootLoader.find('jdk/jfr/internal/JVM')).toBeUndefined();
  expect(startFlightRecordings(vm.runtime)).toBeUndefined();
});

test('an option that makes no sense is named', async () => {
  await expect(tazza(['-XX:FlightRecorderOptions:memorysize=lots', '-version'])).rejects.toThrow(
    "-XX:FlightRecorderOptions: memorysize must be a size, such as 16m, not 'lots'",
  );
  const { vm } = await startVm();
  const refusals = {
    'colour=red': "Unknown argument 'colour'",
    'maxchunksize=4k': 'maxchunksize must be at least 1m',
    'stackdepth=-1': "stackdepth must be a number, not '-1'",
    'preserve-repository=2': "preserve-repository must be true or false, not '2'",
  };
  for (const [option, message] of Object.entries(refusals))
    await expect(runCommand(vm.runtime, `JFR.configure ${option}`)).rejects.toThrow(message);
  expect(await runCommand(vm.runtime, 'help JFR.configure')).toMatch(/^ {2}stackdepth +the frames/m);
  expect((await runCommand(vm.runtime, 'help')).includes('JFR.view')).toBe(testJdk().feature >= 21);
});

test('numbers and sizes are written as a reader decodes them', () => {
  const decode = (bytes) =>
    BigInt.asIntN(
      64,
      [...bytes].reduce((sum, byte, i) => sum | (BigInt(i < 8 ? byte & 0x7f : byte) << BigInt(7 * i)), 0n),
    );
  for (let bits = 0n; bits < 63n; bits++) {
    for (const value of [2n ** bits - 1n, 2n ** bits, -(2n ** (bits + 1n))]) {
      const { contents } = new Bytes().varint(value);
      expect([decode(contents), contents.length <= 9]).toEqual([value, true]);
      if (BigInt(Number(value)) === value) expect(new Bytes().varint(Number(value)).contents).toEqual(contents);
    }
  }
  for (const length of [0, 126, 127, 128, 16381, 16382, 16383])
    expect(new Bytes().event(new Uint8Array(length)).length).toBe(eventSize(length));
});
