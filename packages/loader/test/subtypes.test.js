import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anInterface, FakeVm, OBJECT, program, type } from './fake-vm.js';

const CLONEABLE = 'java/lang/Cloneable';
const SERIALIZABLE = 'java/io/Serializable';

it.each([
  ['[LImpl;', '[LFace;', true],
  ['[LFace;', '[LImpl;', false],
  ['[LFace;', `[L${OBJECT};`, true],
  ['[[LImpl;', '[LFace;', false],
  [`[[L${OBJECT};`, `[L${OBJECT};`, true],
  [`[[L${OBJECT};`, `[L${SERIALIZABLE};`, true],
  [`[L${OBJECT};`, `[[L${OBJECT};`, false],
  [`[L${OBJECT};`, `[L${CLONEABLE};`, false],
  ['[I', `[L${OBJECT};`, false],
  ['[[I', `[L${CLONEABLE};`, true],
  ['[I', '[J', false],
  ['Face', OBJECT, true],
])('%s is a %s: %s', (from, to, expected) => {
  const { load } = program(anInterface('Face'), type('Impl', { interfaces: ['Face'] }));
  expect(load(from).isSubtypeOf(load(to))).toBe(expected);
});

/** The rules of `checkcast` (JVMS 6.5), as written. */
function isInstance(from, to) {
  if (from === to) return true;
  if (from.isArray && to.isArray) return isInstance(from.component, to.component);
  if (from.isArray) return [OBJECT, CLONEABLE, SERIALIZABLE].includes(to.name);
  return [from.superclass, ...from.interfaces].some((supertype) => supertype && isInstance(supertype, to));
}

it("agrees with checkcast's rules in random hierarchies", () => {
  const node = fc.record({
    isInterface: fc.boolean(),
    back: fc.constantFrom(1, 1, 1, 2),
    faces: fc.array(fc.nat(), { maxLength: 2 }),
  });
  const property = fc.property(fc.array(node, { minLength: 25, maxLength: 30 }), (nodes) => {
    const vm = new FakeVm();
    const loader = vm.loader('app');
    const [classes, faces] = [[OBJECT], [CLONEABLE, SERIALIZABLE]];
    nodes.forEach(({ isInterface, back, faces: picks }, i) => {
      const interfaces = [...new Set(picks.map((pick) => faces[pick % faces.length]))];
      vm.define(
        loader,
        isInterface
          ? anInterface(`T${i}`, { interfaces })
          : type(`T${i}`, { interfaces, superName: classes.at(-back) }),
      );
      (isInterface ? faces : classes).push(`T${i}`);
    });
    const elements = [...classes, ...faces].map((name) => vm.load(loader, name)).concat(vm.classes.primitive('int'));
    const arrays = elements.map((element) => vm.classes.arrayOf(element));
    const all = [...elements, ...arrays, ...arrays.map((array) => vm.classes.arrayOf(array))];
    const wrong = all.flatMap((from) =>
      all.filter((to) => from.isSubtypeOf(to) !== isInstance(from, to)).map((to) => `${from} ${to}`),
    );
    expect(wrong).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

it('handles arrays of 255 dimensions, and no more', () => {
  const { vm, loader, load } = program(type('A'));
  const deepest = load(`${'['.repeat(255)}LA;`);
  expect(deepest.isSubtypeOf(load(`${'['.repeat(254)}L${CLONEABLE};`))).toBe(true);
  expect(deepest.isSubtypeOf(load(`${'['.repeat(255)}L${CLONEABLE};`))).toBe(false);
  expect(vm.classes.findLoaded(loader, `${'['.repeat(256)}LA;`)).toBeUndefined();
});

it('handles a hierarchy deeper than the host can recurse', () => {
  const { vm, loader, load } = program(anInterface('Face'), type('C0', { interfaces: ['Face'] }));
  const depth = 2500;
  for (let i = 1; i <= depth; i++) vm.define(loader, type(`C${i}`, { superName: `C${i - 1}` }));
  const [bottom, middle] = [load(`C${depth}`), load('C1000')];
  vm.link(bottom);
  expect([bottom.isSubtypeOf(middle), middle.isSubtypeOf(bottom), bottom.isSubtypeOf(load('Face'))]).toEqual([
    true,
    false,
    true,
  ]);
  expect(load(`[LC${depth};`).isSubtypeOf(load('[LFace;'))).toBe(true);
});
