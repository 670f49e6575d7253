// Rules of JVMS 2.10, 2.11.10 and chapter 6 that compiled Java never meets.
import { Access } from '@tazza/classfile';
import { create, OBJECT, RETURNS_OBJECT, scenario, STATIC, type } from './scenario.js';

const show = (code, letter = 'I') =>
  code.invoke('invokestatic', 'java/lang/String', 'valueOf', `(${letter})Ljava/lang/String;`);
const NARROW = ['Z', 'B', 'C', 'S'];
const old = () => ({ main: type('T', { version: 49 }) });

function narrowing() {
  const holder = type('A');
  for (const letter of NARROW) {
    holder.field(STATIC, `s${letter}`, letter).field(Access.Public, `i${letter}`, letter);
    holder.method(STATIC, letter, `(I)${letter}`, (code) => code.op('iload_0', 'ireturn'));
  }
  const value = 0x7f8182;
  return scenario(
    'narrowing',
    [holder],
    NARROW.flatMap((letter) => {
      const prefix = { Z: 'b', B: 'b', C: 'c', S: 's' }[letter];
      return [
        (code) => show(code.int(value).invoke('invokestatic', 'A', letter, `(I)${letter}`)),
        (code) =>
          show(
            code.int(value).field('putstatic', 'A', `s${letter}`, letter).field('getstatic', 'A', `s${letter}`, letter),
          ),
        (code) =>
          show(
            create(code, 'A')
              .op('dup')
              .int(value)
              .field('putfield', 'A', `i${letter}`, letter)
              .field('getfield', 'A', `i${letter}`, letter),
          ),
        (code) =>
          show(
            code.int(1).newarray(letter).op('dup').int(0).int(value).op(`${prefix}astore`).int(0).op(`${prefix}aload`),
          ),
      ];
    }),
  );
}

function monitors() {
  const lock = (code) => code.ldc({ class: 'A' });
  const holder = type('A', { version: 49 })
    .method(STATIC, 'exit', RETURNS_OBJECT, (code) => lock(code).op('monitorexit').ldc('left').op('areturn'))
    .method(STATIC | Access.Synchronized, 'exitOwn', RETURNS_OBJECT, (code) =>
      lock(code).op('monitorexit').ldc('left').op('areturn'),
    );
  return scenario(
    'monitors',
    [holder],
    [
      (code) => lock(code).op('monitorexit').ldc('left'),
      (code) => lock(code).op('monitorenter').ldc('held'),
      (code) => create(lock(code).op('monitorenter'), 'java/lang/Error').op('athrow'),
      (code) => lock(code).op('monitorenter').invoke('invokestatic', 'A', 'exit', RETURNS_OBJECT),
      (code) => code.invoke('invokestatic', 'A', 'exitOwn', RETURNS_OBJECT),
      (code) =>
        lock(lock(code).op('monitorenter').ldc('other').op('monitorenter'))
          .op('monitorexit')
          .ldc('other')
          .op('monitorexit')
          .ldc('crossed'),
      (code) =>
        code
          .label('from')
          .ldc('other')
          .op('monitorenter')
          .ldc('held')
          .op('areturn')
          .label('to')
          .handler('from', 'to', 'to')
          .ldc('caught'),
      (code) => code.op('aconst_null', 'monitorexit').ldc('left'),
      (code) => show(lock(code).invoke('invokestatic', 'java/lang/Thread', 'holdsLock', `(${OBJECT})Z`)),
    ],
    old(),
  );
}

const handlers = scenario(
  'handlers',
  [],
  [
    (code) => code.label('from').op('aconst_null', 'athrow').label('to').handler('from', 'to', 'to'),
    (code) =>
      code
        .label('from')
        .int(1)
        .int(0)
        .label('to')
        .op('idiv')
        .ldc('divided')
        .op('areturn')
        .label('catch')
        .handler('from', 'to', 'catch'),
    (code) =>
      code
        .jump('jsr', 'sub')
        .op('aconst_null', 'arraylength')
        .ldc('')
        .op('areturn')
        .label('sub')
        .local('astore', 300)
        .local('ret', 300)
        .ldc(''),
    (code) => code.op('aconst_null').local('astore', 300).local('aload', 300).op('arraylength').ldc(''),
    (code) => code.op('aconst_null').int(1).op('swap', 'dup_x1', 'arraylength').ldc(''),
  ],
  old(),
);

export const instructions = [narrowing(), monitors(), handlers];
