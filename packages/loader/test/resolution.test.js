import { describe, expect, it } from 'vitest';
import { nestHostOf, runNow } from '../src/index.ts';
import {
  anInterface,
  errorOf,
  FakeVm,
  Final,
  OBJECT,
  Private,
  program,
  Protected,
  Public,
  Static,
  type,
} from './fake-vm.js';

/** Resolves a reference in the first class, and gives the holder of what it finds, or the error. */
function resolve([from, ...others], kind, owner, name) {
  const { pool } = from;
  const index =
    kind === 'field' ? pool.fieldRef(owner, name, 'I') : pool.methodRef(owner, name, '()V', kind === 'interface');
  const { vm, load } = program(from, ...others);
  let member;
  const task = vm.resolver[kind === 'field' ? 'resolveField' : 'resolveMethod'](load(from.name), index);
  const error = errorOf(() => (member = runNow(task)));
  return member?.holder.name ?? error;
}

describe('lookup', () => {
  const world = () => [
    type('User'),
    anInterface('Top', { fields: { f: Public | Static | Final }, methods: { m: Public, helper: Public | Static } }),
    anInterface('Face', { interfaces: ['Top'], methods: { m: Public } }),
    type('Base', { fields: { f: Public, g: Public }, methods: { '<init>': Public, inherited: Public } }),
    type('A', { superName: 'Base', interfaces: ['Top', 'Face'] }),
  ];

  it.each([
    ['field', 'A', 'f', 'Top'],
    ['field', 'A', 'g', 'Base'],
    ['field', 'A', 'h', "NoSuchFieldError: Class A does not have member field 'int h'"],
    ['method', 'A', 'inherited', 'Base'],
    ['method', 'A', 'm', 'Face'],
    ['method', 'A', 'helper', "NoSuchMethodError: 'void A.helper()'"],
    ['method', 'A', '<init>', "NoSuchMethodError: A: method 'void <init>()' not found"],
    ['method', '[I', 'clone', OBJECT],
    ['method', 'Face', 'm', 'IncompatibleClassChangeError: Found interface Face, but class was expected'],
    ['interface', 'A', 'm', 'IncompatibleClassChangeError: Found class A, but interface was expected'],
    ['interface', 'Face', 'hash', OBJECT],
    ['interface', 'Face', 'clone', "NoSuchMethodError: 'void Face.clone()'"],
    ['method', 'Absent', 'm', 'NoClassDefFoundError: Absent'],
  ])('%s %s.%s: %s', (kind, owner, name, expected) => expect(resolve(world(), kind, owner, name)).toBe(expected));

  it('fails the same way even after the class has turned up', () => {
    const user = type('User');
    const index = user.pool.class('Late');
    const { vm, loader, load } = program(user);
    const attempt = () => errorOf(() => runNow(vm.resolver.resolveClass(load('User'), index)));
    expect(attempt()).toBe('NoClassDefFoundError: Late');
    vm.define(loader, type('Late'));
    expect(attempt()).toBe('NoClassDefFoundError: Late');
  });

  it('tells apart the fields of a class that has thousands', () => {
    const fields = Object.fromEntries(Array.from({ length: 20_000 }, (_, i) => [`f${i >> 1}:${'IJ'[i & 1]}`, 0]));
    const javaClass = program(type('A', { fields })).load('A');
    expect(javaClass.fields.every((field) => javaClass.declaredField(field.name, field.descriptor) === field)).toBe(
      true,
    );
  });
});

describe('access', () => {
  const members = { open: Public, guarded: Protected, shared: Protected | Static, local: 0, secret: Private };
  const world = (from) => {
    const all = [
      type('p/Owner', { methods: members, nestMembers: ['p/Mate', 'q/Far'] }),
      type('p/Neighbour'),
      type('p/Mate', { nestHost: 'p/Owner' }),
      type('p/Pretender', { nestHost: 'p/Owner' }),
      type('p/Orphan', { nestHost: 'p/Absent' }),
      type('p/Closed', { accessFlags: 0, methods: members }),
      type('q/Far', { nestHost: 'p/Owner' }),
      type('q/Sub', { superName: 'p/Owner' }),
      type('q/Sibling', { superName: 'p/Owner' }),
    ];
    return all.sort((a, b) => (b.name === from) - (a.name === from));
  };

  it.each([
    ['q/Far', 'p/Owner', 'open', true],
    ['q/Far', 'p/Owner', 'guarded', false],
    ['q/Far', 'p/Owner', 'local', false],
    ['q/Far', 'p/Closed', 'open', false],
    ['q/Far', '[Lp/Closed;', 'hash', false],
    ['p/Neighbour', 'p/Owner', 'guarded', true],
    ['p/Neighbour', 'p/Owner', 'local', true],
    ['p/Neighbour', 'p/Owner', 'secret', false],
    ['q/Sub', 'p/Owner', 'guarded', true],
    ['q/Sub', 'q/Sibling', 'guarded', false],
    ['q/Sub', 'q/Sibling', 'shared', true],
    ['p/Mate', 'p/Owner', 'secret', true],
    ['p/Pretender', 'p/Owner', 'secret', false],
    ['p/Orphan', 'p/Owner', 'secret', false],
    ['q/Far', 'p/Owner', 'secret', false],
  ])('from %s to %s.%s: %s', (from, owner, name, isAllowed) => {
    expect(resolve(world(from), 'method', owner, name)).toMatch(isAllowed ? /^p\/Owner$/ : /^IllegalAccessError: /);
  });

  it('counts the same package of another loader as another package', () => {
    const vm = new FakeVm();
    const parent = vm.loader('parent', [type('p/Closed', { accessFlags: 0 })]);
    const user = vm.define(vm.loader('child', [], parent), type('p/User'));
    expect(errorOf(() => vm.resolver.checkAccess(user, vm.load(parent, 'p/Closed')))).toContain(
      'IllegalAccessError: failed to access class p.Closed from class p.User',
    );
  });

  it('puts a hidden class in the nest that it was defined for', () => {
    const { vm, loader, load } = program(type('Host'));
    const hidden = vm.define(loader, type('A'), { hidden: { nestHost: load('Host') } });
    expect(runNow(nestHostOf(vm.resolver, hidden))).toBe(load('Host'));
  });

  it('needs one module to read the other, and the other to export', () => {
    const { vm, loader, load } = program(type('a/User'), type('b/Api'), type('Outsider'));
    const { modules } = vm.area;
    modules.javaBase.define({ packages: ['java/lang'], isOpen: true });
    modules.javaBase.object = 8;
    const [a, b] = ['a', 'b'].map((name) => {
      const module = modules.create(loader, name);
      module.define({ packages: [name], isOpen: false });
      return module;
    });
    const attempt = (from) => errorOf(() => vm.resolver.checkAccess(load(from), load('b/Api')));
    expect(attempt('a/User')).toContain('because module a does not read module b');
    a.addReads(b);
    expect(attempt('a/User')).toContain('because module b does not export b to module a');
    b.addExports('b', a);
    expect([attempt('a/User'), attempt('Outsider')]).toEqual([
      'no error',
      expect.stringContaining('to unnamed module'),
    ]);
    b.addExports('b', 'all-unnamed');
    expect(attempt('Outsider')).toBe('no error');
  });
});
