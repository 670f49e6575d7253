// Small programs, and a VM that has compiled them.
import { Access } from '@tazza/classfile';
import { STATIC, type } from '../../interpreter/test/fake-vm.js';
import { compilingVm, repeat } from './fake-vm.js';

export const AIOOBE = 'ArrayIndexOutOfBoundsException';

/** Calls `T.f` with `args` until it is compiled. */
export async function warm(classes, args, options) {
  const vm = await compilingVm(classes, options);
  await vm.callEach('T.f', repeat(150, [args]));
  const code = vm.compiled.findLast(({ method, loopBci }) => method.name === 'f' && loopBci === undefined);
  const sites = [...code.sites.values()];
  return Object.assign(vm, { code, sites, exits: (cause) => sites.filter((site) => site.cause === cause).length });
}

/** With an optimization, and without it. */
export const both = (name, classes, args) =>
  Promise.all([true, false].map((isOn) => warm(classes, args, { optimizations: { [name]: isOn } })));

export const main = (descriptor, body, options) => type('T', options).method(STATIC, 'f', descriptor, body);
export const returning = (writer, value) =>
  writer.method(Access.Public, 'g', '()I', (code) => code.int(value).op('ireturn'));

/** `f(n, k)` sums a term for each `i` below `n`, in variable 2, with an array of ten sevens in a static field. */
export function summing(term) {
  const body = (code) => {
    code.op('iconst_0', 'istore_2', 'iconst_0', 'istore_3');
    code.label('top').op('iload_2', 'iload_0').jump('if_icmpge', 'end');
    term(code.field('getstatic', 'T', 'array', '[I')).op('iload_3', 'iadd', 'istore_3');
    code.iinc(2, 1).jump('goto', 'top').label('end').op('iload_3', 'ireturn');
  };
  return main('(II)I', body, { statics: { array: '[I' } }).method(STATIC, '<clinit>', '()V', (code) => {
    code.int(10).newarray('I');
    for (let index = 0; index < 10; index++) code.op('dup').int(index).int(7).op('iastore');
    code.field('putstatic', 'T', 'array', '[I').op('return');
  });
}
