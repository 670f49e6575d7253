// What the tools see of virtual threads, mounted or not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, startVm, testJdk } from '@tazza/testkit';
import { expect, test, vi } from 'vitest';
import { Debugger, formatThreadDump, Inspector, writeHeapDump } from '../src/index.ts';
import { viewThreads } from '../src/views/index.ts';
import { readHprof } from './hprof-reader.js';

const SOURCE = new URL('virtual/Mounting.java', import.meta.url);
const LINES = readFileSync(SOURCE, 'utf8').split(/\r?\n/);
const lineOf = (comment) => LINES.findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
const frameIn = (thread, name) => thread.frames().find(({ method }) => method.name === name);
const valueOf = (frame, name) => frame.variables().find((variable) => variable.name === name).value;

test.runIf(testJdk().feature >= 21)('virtual threads are listed, read, dumped, suspended and stepped', async () => {
  const classes = await compile([SOURCE], { options: ['-g'] });
  const flags = ['-Xmx32m', '-Djdk.virtualThreadScheduler.parallelism=2'];
  const { vm, launch, printed } = await startVm([...flags, '-cp', classes, 'Mounting']);
  const inspector = new Inspector(vm.runtime);
  const lives = [];
  let onHits, ended;
  const debug = new Debugger(inspector, (hits) => (debug.pause(), onHits(hits[0].event)));
  const next = async (spec) => {
    const request = debug.request(spec);
    const event = await new Promise((resolve) => ((onHits = resolve), debug.proceed(), (ended ??= launch())));
    request.cancel();
    return event;
  };
  const at = (comment) => next({ kind: 'line', sourceFile: 'Mounting.java', line: lineOf(comment) });
  const named = (name) => inspector.threads().find((thread) => thread.name === name);
  for (const kind of ['threadStart', 'threadDeath'])
    debug.request({ kind }, ({ thread }) => (thread.isVirtual && lives.push(`${kind} ${thread.name}`), false));

  const { thread: walker } = await at('yields');
  const parked = named('parked');
  expect([walker.name, walker.state, walker.frames().at(-1).method.name]).toEqual(['walker', 'runnable', 'enter']);
  expect(parked).toMatchObject({ state: 'parked', isVirtual: true, isDaemon: true, thread: undefined });
  expect(parked.group).toBe(walker.group);
  const resting = frameIn(parked, 'rest');
  expect([resting.line, valueOf(resting, 'wide').value]).toEqual([lineOf('parks'), 1n << 40n]);
  Array.from(vm.runtime.collector.collectFully('test'));
  expect(inspector.objects.text(valueOf(resting, 'text').id)).toBe('held 1');
  expect(() => resting.setLocal(0, { type: 'J', value: 1n })).toThrow('is not mounted');

  const carrier = inspector.platformThreads().find(({ thread }) => thread === walker.thread);
  expect([carrier.state, frameIn(carrier, 'walk'), carrier.frames()[0].method.name]).toEqual([
    'waiting',
    undefined,
    'run',
  ]);
  const shown = viewThreads(inspector).threads.filter(({ isOfProgram }) => isOfProgram);
  expect(shown.map(({ name }) => name)).toEqual(['main', 'parked', 'walker']);
  expect(formatThreadDump(vm.runtime, { time: '', vmDescription: '' })).toMatch(
    /Carrying virtual thread #(\d+)\n(\tat .*\n)+ {3}Mounted virtual thread #\1\n\tat Mounting.walk/,
  );
  const chunks = [];
  writeHeapDump(vm.runtime, (bytes) => chunks.push(Buffer.from(bytes)));
  expect(readHprof(Buffer.concat(chunks)).traces.flat()).toContain(`rest Mounting.java:${lineOf('parks')}`);

  // Each of these lines unmounts the thread.
  for (const comment of ['sleeps', 'returns']) {
    const { thread } = await next({ kind: 'step', thread: walker, size: 'line', depth: 'over' });
    expect([thread.id, thread.frames()[0].line]).toEqual([walker.id, lineOf(comment)]);
  }
  walker.frames()[0].setLocal(0, { type: 'I', value: 7 });

  await next({ kind: 'threadDeath' });
  debug.suspension.suspend(parked);
  // Its frames must finish in the code that they began with.
  const edited = readFileSync(join(classes, 'Mounting.class'), 'latin1').replace('\x01 \x01', '\x01-\x01');
  debug.proceed();
  expect(await debug.interventions.redefine([[resting.method.holder, Buffer.from(edited, 'latin1')]])).toBeUndefined();
  debug.interventions.interrupt(parked);
  await vi.waitFor(() => expect(parked.thread?.isHeld).toBe(true), { timeout: 60_000 });
  expect(frameIn(parked, 'rest').line).toBe(lineOf('parks'));
  debug.suspension.resume(parked);
  expect([(await ended).status, printed().stdout]).toEqual([0, '7\nheld 1 1099511627776\n']);
  expect(lives).toEqual(['threadStart parked', 'threadStart walker', 'threadDeath walker', 'threadDeath parked']);
  expect([parked.state, parked.frames()]).toEqual(['terminated', []]);
});
