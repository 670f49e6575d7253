// What a debugger finds in frames that were compiled must be what the interpreter has had in them.
import { SlotType, ThreadRecord } from '@tazza/runtime';
import { expect, test } from 'vitest';
import { FakeVm } from '../../interpreter/test/fake-vm.js';
import { compilingVm, TIERS } from './fake-vm.js';
import { randomClass, supportClasses } from './random-bytecode.js';

const { FIRST = 0, COUNT = 9 } = process.env;
const names = Array.from({ length: COUNT }, (_, index) => `R${Number(FIRST) + index}`);
const classes = [...supportClasses(), ...names.map(randomClass)];
const calls = Array.from({ length: 60 }, (_, call) => [call < 40 ? 1 : (call % 9) - 2, call % 50 === 49 ? 300 : 6]);

function supervise({ runtime }, hooks) {
  runtime.supervisor = new Proxy(hooks, { get: (_, name) => hooks[name] ?? (() => {}) });
  runtime.engine.enableProbes();
}

const typesByPlace = new Map();

/** The place of a frame, and its variables that are ints or longs, be they live or not. */
function describe({ collector, memory }, { method, bci, fp }) {
  const place = `${method.key} ${bci}`;
  if (!typesByPlace.has(place))
    typesByPlace.set(place, collector.referenceMaps.typesOf(method).at(bci)[0].slice(0, method.code.maxLocals));
  const types = typesByPlace.get(place);
  const isWhole = (slot) => types[slot] === SlotType.I || types[slot] === SlotType.J || types[slot - 1] === SlotType.J;
  return `${place} ${types.map((_, slot) => (isWhole(slot) ? memory.i32[(fp >>> 2) + slot] : ''))}`;
}

const isRandom = ({ method, bci }) => bci >= 0 && names.includes(method.holder.name);

async function runAll(vm) {
  const results = [];
  for (const name of names) results.push(await vm.callEach(`${name}.f`, calls));
  return results;
}

test('compiled code keeps every variable under a debugger', { timeout: 12_000 * COUNT }, async () => {
  const traced = await FakeVm.create(classes);
  const states = new Set();
  supervise(traced, {
    sliceBegins: (thread) => thread.setWord(ThreadRecord.tracedBytes, 2 ** 32 - 1),
    instructionReached(method, bci) {
      const { stack } = traced.runtime.thread;
      const frame = { method, bci, fp: stack.fpOf(stack.top) };
      if (isRandom(frame)) states.add(describe(traced.runtime, frame));
    },
  });
  const expected = await runAll(traced);

  for (const threshold of [TIERS.eager, TIERS.optimized]) {
    const vm = await compilingVm(classes, { threshold, sliceFuel: 25 });
    const seen = [];
    supervise(vm, {
      sliceLeft: ({ stack }) =>
        seen.push(...[...stack.frames()].filter(isRandom).map((frame) => describe(vm.runtime, frame))),
    });
    expect(await runAll(vm)).toEqual(expected);
    expect(vm.runtime.unwinder.counts.get('end of slice')).toBeGreaterThan(names.length);
    expect(seen.filter((state) => !states.has(state))).toEqual([]);
  }
});
