import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as fixture from './fixture.js';

const REPEATABLE = ['-Xint', '-XX:+Deterministic', '-XX:StressUnwind=400'];
const lineOf = (comment) => fixture.lineOf('Small', comment);
const atLine = (comment) => fixture.atLine('Small', comment);
const isOwn = ({ holder }) => holder.name === 'Small';

/** Runs Small, and resolves to its outcome. `script` gets a debugger before that. */
async function debugSmall(what, flags, script) {
  const { inspector, debug, stopped, finish } = await fixture.prepare(['Small', what], { flags });
  if (script) {
    await script({ debug: debug(), inspector, stopped });
    debug().dispose();
  }
  expect(await finish()).toBe(0);
  const small = inspector.classes().find(({ name }) => name === 'Small');
  const { id } = inspector.objects.getField(0, small.fieldNamed('outcome'));
  return id === 0 ? null : inspector.objects.text(id);
}

test('frames show their variables, operands and handlers, and take new values', async () => {
  const outcome = await debugSmall('frames', [], async ({ debug, inspector, stopped }) => {
    debug.request(atLine('scale'));
    const [{ event }] = await stopped();
    const { thread } = event;
    const [top, caller] = thread.frames();
    expect([thread.name, thread.state, top.method.name, top.line]).toEqual([
      'main',
      'runnable',
      'scale',
      lineOf('scale'),
    ]);
    const [n, factor, upper, label, unset] = top.locals();
    expect([n, factor]).toEqual([
      { type: 'I', value: 6 },
      { type: 'D', value: 0.5 },
    ]);
    expect([upper.type, inspector.objects.text(label.id), unset.type]).toEqual(['none', 'scaled', 'none']);
    expect(top.variables().map(({ name }) => name)).toEqual(['n', 'factor', 'label']);
    expect(top.handlers()).toMatchObject([{ catchType: 'java/lang/RuntimeException', isActive: true }]);
    expect(caller.operands()).toEqual([{ type: 'J', value: 1000n }, { type: 'none' }]);

    expect(() => top.setLocal(0, { type: 'F', value: 1 })).toThrow('is no F');
    expect(() => top.setLocal(4, label)).toThrow('has no value');
    expect(() => top.setLocal(3, { type: 'L', id: thread.id })).toThrow('is no Ljava/lang/String;');
    top.setLocal(0, { type: 'I', value: 60 });
    top.setLocal(3, { type: 'L', id: inspector.objects.newString('ab') });

    debug.request({ kind: 'step', thread, size: 'instruction', depth: 'over' });
    const stacks = [];
    while (stacks.length < 5) {
      await stopped();
      stacks.push(
        thread
          .frames()[0]
          .operands()
          .flatMap(({ type, value }) => (type === 'none' ? [] : type + value)),
      );
    }
    expect(stacks).toEqual([['I60'], ['D60'], ['D60', 'D0.5'], ['D30'], ['J30']]);
  });
  expect(outcome).toBe('1032');
});

test('stopping and stepping leave a deterministic schedule as it is', async () => {
  const expected = await debugSmall('race', REPEATABLE);
  expect(expected.match(/0+|1+|2+/g).length).toBeGreaterThan(20);
  const steps = fc.record({
    size: fc.constantFrom('instruction', 'line'),
    depth: fc.constantFrom('into', 'over', 'out'),
  });
  const choices = fc.sample(fc.option(steps, { freq: 3 }), { seed: 8, numRuns: 1000 });
  let stops = 0;
  const actual = await debugSmall('race', REPEATABLE, async ({ debug, stopped }) => {
    for (const kind of ['exception', 'classPrepare', 'threadStart', 'threadDeath']) debug.request({ kind });
    debug.request(atLine('bump'));
    for (let hits, step; (hits = await stopped()); stops++) {
      const [{ event }] = hits;
      for (const frame of event.thread.frames()) frame.variables();
      const choice = choices[stops % choices.length];
      step?.cancel();
      if (choice && event.thread.thread) step = debug.request({ kind: 'step', thread: event.thread, ...choice });
    }
  });
  expect(stops).toBeGreaterThan(1500);
  expect(actual).toBe(expected);
});

test('another run comes back to each moment', async () => {
  const picture = ({ debug, inspector }) => ({
    moment: debug.moment,
    stacks: inspector.threads().map((thread) =>
      thread.frames().map((frame) => {
        const numbers = [...frame.locals(), ...frame.operands()].filter(({ type }) => type === 'I');
        return [frame.method.key, frame.bci, numbers];
      }),
    ),
  });
  const pictures = [];
  await debugSmall('race', REPEATABLE, async (tools) => {
    let hits = 0;
    const breakpoint = tools.debug.request(atLine('bump'), () => ++hits === 400);
    const [{ event }] = await tools.stopped();
    breakpoint.cancel();
    tools.debug.request({ kind: 'step', thread: event.thread, size: 'line', depth: 'into', stopsIn: isOwn });
    while (pictures.push(picture(tools)) < 120) await tools.stopped();
  });
  expect(new Set(pictures.map(({ moment }) => moment.slice)).size).toBeGreaterThan(1);
  await debugSmall('race', REPEATABLE, async (tools) => {
    for (const expected of pictures.filter((_, index) => index % 7 === 0)) {
      tools.debug.request({ kind: 'moment', moment: expected.moment });
      await tools.stopped();
      expect(picture(tools)).toEqual(expected);
    }
  });
});

test.each(['queued', 'released'])('a thread suspended once %s does not keep others from a monitor', async (line) => {
  const outcome = await debugSmall('queue', [], async ({ debug, inspector, stopped }) => {
    debug.request(atLine(line));
    await stopped();
    debug.suspension.suspend(inspector.threads().find(({ name }) => name === 'first').thread);
    expect(await stopped()).toBeUndefined();
  });
  expect(outcome).toBe('second');
});

test('a stack overflow stops with all its frames', async () => {
  const outcome = await debugSmall('deep', [], async ({ debug, inspector, stopped }) => {
    debug.request({ kind: 'exception' }, ({ location }) => isOwn(location.method));
    const [{ event }] = await stopped();
    const frames = event.thread.frames();
    expect(inspector.objects.classOf(event.exception).name).toBe('java/lang/StackOverflowError');
    expect(event.catchLocation.method.name).toBe('main');
    expect(frames.length).toBeGreaterThan(10_000);
    expect(frames[0].locals()).toEqual([{ type: 'I', value: frames.length - 2 }]);
  });
  expect(outcome).toBe('overflowed');
});
