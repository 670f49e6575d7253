import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { newFolder, tazza, tazzaCommand } from '@tazza/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Profiler, tick } from '../src/index.ts';
import { EVENTUALLY, start } from './child.js';
import { classes, prepare } from './fixture.js';

/** The stack of each node, as one line from the root. */
function stacksOf({ nodes }) {
  const stacks = new Map([[nodes[0].id, '']]);
  for (const { id, children } of nodes)
    for (const child of children) stacks.set(child, `${stacks.get(id)};${nodes[child - 1].callFrame.functionName}`);
  return stacks;
}

function samplesOf(profile) {
  expect(profile.timeDeltas).toHaveLength(profile.samples.length);
  const stacks = stacksOf(profile);
  return profile.samples.map((id) => stacks.get(id));
}

const samplesIn = (path) => samplesOf(JSON.parse(readFileSync(path, 'utf8'))).join();

test('finds an inlined loop and a native method', async () => {
  const { inspector, finish } = await prepare(['Busy', 'phases'], { flags: ['--cpu-prof'] });
  const profiler = new Profiler(inspector.vm, 1000);
  const script = `(${tick})(require('node:worker_threads').workerData)`;
  const worker = new Worker(script, { eval: true, workerData: profiler.ticker, execArgv: [] });
  onTestFinished(() => worker.terminate());
  const ended = finish();
  // The program stays in each phase until there are enough samples, however long that takes.
  const commonest = (caller) => {
    const under = samplesOf(profiler.profile()).filter((stack) => stack.includes(caller));
    return under.length < 200 ? '' : under.sort()[under.length >>> 1];
  };
  const enter = (value) => {
    const field = inspector
      .classes()
      .find(({ name }) => name === 'Busy')
      .fieldNamed('phase');
    inspector.objects.setField(0, field, { type: 'I', value });
  };
  await expect.poll(() => commonest('Busy.compute'), EVENTUALLY).toBe(';(thread main);Busy.main;Busy.compute;Busy.mix');
  enter(1);
  await expect.poll(() => commonest('Busy.checksum'), EVENTUALLY).toMatch(/CRC32\.updateBytes0$/);
  enter(2);
  expect(await ended).toBe(0);
});

test('a native method is charged for a tick that comes while it runs, and not for one that was waiting', async () => {
  const { inspector, finish } = await prepare(['Busy', 'ask'], { flags: ['-Xint'] });
  const { vm } = inspector;
  const profiler = new Profiler(vm, 50);
  const { sample } = vm.scheduler;
  const due = ['before freeMemory', 'after totalMemory'];
  vm.scheduler.sample = (framesNotBegun) => {
    const place = `${framesNotBegun ? 'before' : 'after'} ${vm.findMethod(() => true)?.name}`;
    if (place === due[0]) {
      due.shift();
      profiler.ticker.fuel[0] -= profiler.ticker.amount;
    }
    sample(framesNotBegun);
  };
  await finish();
  const { nodes } = profiler.profile();
  expect(due).toEqual([]);
  expect([...stacksOf({ nodes }).values()].filter((stack) => stack.includes('Busy.ask'))).toEqual([
    ';(thread main);Busy.main;Busy.ask',
    ';(thread main);Busy.main;Busy.ask;java.lang.Runtime.totalMemory',
  ]);
});

describe('--cpu-prof', () => {
  test('names its file by the time and the process', async () => {
    const cwd = newFolder();
    await tazza(['--cpu-prof', '-cp', classes, 'Busy', 'ask'], { cwd });
    expect(readdirSync(cwd)).toEqual([expect.stringMatching(/^CPU\.\d{8}\.\d{6}\.\d+\.cpuprofile$/)]);
  });

  test.each([
    ['halt', 4],
    ['throw', 1],
  ])('is written after %s', async (ending, status) => {
    const cwd = newFolder();
    const flags = ['--cpu-prof', '--cpu-prof-dir', 'né w', '--cpu-prof-name=p', '--cpu-prof-interval=100'];
    expect(await tazza([...flags, '-cp', classes, 'Busy', ending, 'né w/p'], { cwd })).toMatchObject({ status });
    const profile = JSON.parse(readFileSync(join(cwd, 'né w/p'), 'utf8'));
    expect(profile.nodes[0].callFrame.functionName).toBe('(root)');
    expect(samplesOf(profile)).not.toContain(undefined);
  });

  test('is kept up to date for a program that is killed', async () => {
    const args = ['--cpu-prof', '--cpu-prof-name=p', '-cp', classes, 'Busy', 'wait'];
    const { cwd, end } = await start([...(await tazzaCommand()), ...args]);
    await expect.poll(() => samplesIn(join(cwd, 'p')), EVENTUALLY).toContain('Busy.main');
    await end('SIGKILL');
    expect(samplesIn(join(cwd, 'p'))).toContain('Busy.main');
  });

  test('is refused at once if it cannot be written', async () => {
    await expect(tazza(['--cpu-prof', '--cpu-prof-dir=/dev/null/x', '-cp', classes, 'Busy', 'wait'])).rejects.toThrow(
      /^cannot write the profile \/dev\/null\/x\/CPU.* \(ENOTDIR\)$/,
    );
  });
});
