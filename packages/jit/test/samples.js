// Small methods whose graphs and Wasm are reviewed as text.
import { Access, ClassWriter } from '../src/standalone/index.ts';

export const STATIC = Access.Public | Access.Static;

/** Repeats `body` for each index of the array in variable 0. The index is variable 2, and the result variable 1. */
const overArray = (body) => (code) => {
  code.op('iconst_0', 'istore_1', 'iconst_0', 'istore_2');
  code.label('top').op('iload_2', 'aload_0', 'arraylength').jump('if_icmpge', 'end');
  body(code).iinc(2, 1).jump('goto', 'top').label('end').op('iload_1', 'ireturn');
};

export const samples = () =>
  new ClassWriter('Sample', { version: 49 })
    .defaultConstructor()
    .field(Access.Public, 'x', 'I')
    .field(Access.Public, 'next', 'LSample;')
    // a > b ? a : b
    .method(STATIC, 'max', '(II)I', (code) => {
      code.op('iload_0', 'iload_1').jump('if_icmple', 'second').op('iload_0', 'ireturn');
      code.label('second').op('iload_1', 'ireturn');
    })
    // h = 31 * h + a[i]
    .method(
      STATIC,
      'hash',
      '([I)I',
      overArray((code) => code.int(31).op('iload_1', 'imul', 'aload_0', 'iload_2', 'iaload', 'iadd', 'istore_1')),
    )
    // s = new Sample(); s.x = a; return 100 / b + s.x
    .method(STATIC, 'scalar', '(II)I', (code) => {
      code.type('new', 'Sample').op('dup').invoke('invokespecial', 'Sample', '<init>', '()V').op('astore_2');
      code.op('aload_2', 'iload_0').field('putfield', 'Sample', 'x', 'I');
      code.int(100).op('iload_1', 'idiv', 'aload_2').field('getfield', 'Sample', 'x', 'I').op('iadd', 'ireturn');
    })
    // next = new Sample()
    .method(Access.Public, 'grow', '()V', (code) => {
      code.op('aload_0').type('new', 'Sample').op('dup').invoke('invokespecial', 'Sample', '<init>', '()V');
      code.field('putfield', 'Sample', 'next', 'LSample;').op('return');
    })
    // r.run()
    .method(STATIC, 'call', '(LSample;)V', (code) =>
      code.op('aload_0').invoke('invokevirtual', 'Sample', 'run', '()V').op('return'),
    )
    .method(Access.Public | Access.Native, 'run', '()V');
