// Compiled code calls a body with no frame if its declared effect allows that, so a declaration must not understate.
import { declarationsOf, EFFECTS, isAtMost, JavaStack } from '@tazza/runtime';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';

/** For each effect, the objects through which a body has it, and their methods. */
const signsOf = (vm) => ({
  writes: [
    [vm.objects, 'write', 'identityHash', 'copyElements'],
    [vm.heap, 'storeReference'],
  ],
  allocates: [[vm.objects, 'newInstance']],
  throws: [
    [vm.monitors, 'holds', 'notify'],
    [vm.scheduler, 'wake'],
  ],
  walksStack: [
    [vm, 'findMethod'],
    [vm.backtraces, 'fill'],
    [Object.create(JavaStack.prototype), 'frames'],
  ],
});

/** Watches the bodies of these classes. `faults` gets a line for each that does more than it declares. */
export function watchEffects(classes) {
  const faults = new Set();
  const undos = [];
  let running;
  let isWatchingVm = false;

  function wrap(holder, name, wrapper) {
    const original = holder[name];
    holder[name] = wrapper(original);
    undos.push(() => (holder[name] = original));
  }

  function note(effect) {
    if (running && !isAtMost(effect, running.effect))
      faults.add(`${running.label} is under ${running.effect}, and needs ${effect}`);
  }

  function watchVm(vm) {
    isWatchingVm = true;
    for (const [effect, signs] of Object.entries(signsOf(vm))) {
      const noting = (original) =>
        function (...args) {
          note(effect);
          return original.apply(this, args);
        };
      for (const [object, ...names] of signs) {
        for (const name of names) wrap(Object.getPrototypeOf(object), name, noting);
      }
    }
  }

  const labels = new Map(declarationsOf(classes).map(({ entry, className, name }) => [entry, `${className}.${name}`]));
  for (const [entry, label] of labels) {
    const effect = EFFECTS.find((name) => entry[name]);
    // A pure body is not given the VM, and the last two may do anything.
    if (!effect || effect === 'pure' || !isAtMost(effect, 'walksStack')) continue;
    const declared = { label, effect };
    wrap(entry, effect, (body) => (vm, ...args) => {
      if (!isWatchingVm) watchVm(vm);
      running = declared;
      try {
        const result = body(vm, ...args);
        if (typeof result === 'object') note('pauses');
        if (typeof result === 'symbol') note('blocks');
        return result;
      } catch (error) {
        note('throws');
        throw error;
      } finally {
        running = undefined;
      }
    });
  }
  return { faults, stop: () => undos.splice(0).forEach((undo) => undo()) };
}

/** Fails each test of this file in which a body of these classes does more than it declares. */
export function holdToDeclaredEffects(classes) {
  let watch;
  beforeAll(() => void (watch = watchEffects(classes)));
  afterEach(() => {
    const faults = [...watch.faults];
    watch.faults.clear();
    expect(faults).toEqual([]);
  });
  afterAll(() => watch.stop());
}
