import { compile, testJdk } from '@tazza/testkit';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { JUDGE, judgeOnHotSpot } from '../../../tools/fuzz-classes/hotspot.js';
import {
  Access,
  checkFormat,
  checkVersion,
  ClassFormatError,
  ClassWriter,
  disassembleClass,
  parseCheckedClass,
  parseClass,
  ReferenceKind,
} from '../src/index.ts';

const { Public, Private, Static, Final, Volatile, Native, Interface, Abstract, Strict, Module } = Access;
const jdk = testJdk();
const OPTIONS = { maxMajorVersion: 44 + jdk.feature, enablePreview: false };
const INTERFACE = Public | Interface | Abstract;
const returns = (code) => code.op('return');
const words = (...values) => values.flatMap((value) => [value >> 8, value & 0xff]);

function sample(build, options) {
  const writer = new ClassWriter('Sample', options);
  build?.(writer, writer.pool);
  return writer.toBytes();
}

const withField = (name, descriptor, options) => sample((w) => w.field(Static, name, descriptor), options);
const withMethod = (flags, name, descriptor, options) =>
  sample((w) => w.method(flags, name, descriptor, flags & (Native | Abstract) ? undefined : returns), options);
const withCode = (body, options) =>
  sample((w, pool) => w.method(Static, 'm', '(I)V', (code) => body(code, pool)), options);
const withVariables = (entries, options) =>
  withCode((code, pool) => {
    const rows = entries.flatMap(([start, length, type, slot]) => [
      start,
      length,
      pool.utf8('x'),
      pool.utf8(type),
      slot,
    ]);
    code.op('return').attribute('LocalVariableTable', words(entries.length, ...rows));
  }, options);
const withInnerClasses = (...pairs) =>
  sample((w, pool) => {
    const rows = pairs.flatMap(([inner, outer]) => [pool.class(inner), pool.class(outer), 0, Static]);
    w.attribute('InnerClasses', words(pairs.length, ...rows));
  });
const handle = (kind, name) => ({ kind, owner: 'Sample', name, descriptor: '()V' });
const site = { name: 'site', descriptor: '()V', bootstrap: handle(ReferenceKind.InvokeStatic, 'link') };

/** Overwrites the text `@@` in the pool. */
function withRawText(raw, options) {
  const bytes = Buffer.from(sample((_, pool) => pool.utf8('@@'), options));
  bytes.set(raw, bytes.indexOf('@@'));
  return bytes;
}

/** A label, a class, and the start of the message if it is refused. */
const CASES = [
  ['a plain class', sample((w) => w.defaultConstructor())],
  ['an extra byte', new Uint8Array([...sample(), 0]), 'Extra bytes at the end of class file Sample'],
  ['a missing byte', sample().subarray(0, -1), 'Truncated class file'],
  ['a zero byte in text', withRawText([0x41, 0]), 'Illegal UTF8 string'],
  ['overlong text', withRawText([0xc1, 0x81]), 'Illegal UTF8 string'],
  ['overlong text before Java 1.4', withRawText([0xc1, 0x81], { version: 47 })],
  [
    'a constant newer than the class',
    sample((_, p) => p.constant({ methodType: '()V' }), { version: 50 }),
    'Class file version does not support constant tag 16',
  ],
  ['an empty part in a class name', sample((_, p) => p.class('a//b')), 'Illegal class name "a//b"'],
  ['a method reference to <clinit>', sample((_, p) => p.methodRef('A', '<clinit>', '()V')), 'Bad method name'],
  [
    'a field reference to a method',
    sample((_, p) => p.fieldRef('A', 'f', '()V')),
    'Field "f" in class <Unknown> has illegal signature',
  ],
  [
    'a constructor handle to a method',
    sample((_, p) => p.methodHandle(handle(ReferenceKind.NewInvokeSpecial, 'm'))),
    'Bad constructor name',
  ],
  [
    'too few bootstrap methods',
    sample((w, p) => p.invokeDynamic(site) && w.attribute('BootstrapMethods', words(0))),
    'Short length on BootstrapMethods',
  ],
  ['no superclass', sample(undefined, { superName: null }), 'Invalid superclass index 0'],
  ['an array as superclass', sample(undefined, { superName: '[I' }), 'Bad superclass name'],
  [
    'an interface with a superclass',
    sample(undefined, { accessFlags: INTERFACE, superName: 'java/lang/Number' }),
    'Interfaces must have',
  ],
  [
    'an interface named twice',
    sample(undefined, { interfaces: ['java/lang/Cloneable', 'java/lang/Cloneable'] }),
    'Duplicate interface name',
  ],
  [
    'final and abstract',
    sample(undefined, { accessFlags: Final | Abstract }),
    'Illegal class modifiers in class <Unknown>: 0x410',
  ],
  ['an interface that is not abstract', sample(undefined, { accessFlags: Interface }), 'Illegal class modifiers'],
  ['the same before Java 6', sample(undefined, { accessFlags: Interface, version: 49 })],
  ['a module', sample(undefined, { accessFlags: Module, version: 53 }), '<Unknown> is not a class'],
  ['a final volatile field', sample((w) => w.field(Final | Volatile, 'f', 'I')), 'Illegal field modifiers'],
  ['a field declared twice', sample((w) => w.field(0, 'f', 'I').field(Static, 'f', 'I')), 'Duplicate field name "f"'],
  ['two fields of one name', sample((w) => w.field(0, 'f', 'I').field(0, 'f', 'J'))],
  ['an odd field name', withField('<a b\0😀>', 'I')],
  ['a dot in a field name', withField('a.b', 'I'), 'Illegal field name "a.b"'],
  ['a hyphen before Java 5', withField('a-b', 'I', { version: 48 }), 'Illegal field name'],
  ['an identifier before Java 5', withField('é€𝒜1', 'I', { version: 48 })],
  ['a void field', withField('f', 'V'), 'Field "f" in class Sample has illegal signature "V"'],
  ['an empty class name in a descriptor', withField('f', 'L;'), 'Class name is empty'],
  ['255 dimensions', withField('f', `${'['.repeat(255)}I`)],
  ['256 dimensions', withField('f', `${'['.repeat(256)}I`), 'Array type descriptor has more'],
  [
    'an int as the value of a long',
    sample((w) => w.field(Static, 'f', 'J', { constantValue: 1 })),
    'Inconsistent constant value',
  ],
  ['the same in an instance field', sample((w) => w.field(0, 'f', 'J', { constantValue: 1 }))],
  ['255 argument slots', withMethod(Static, 'm', `(${'J'.repeat(127)}I)V`)],
  ['256 with this', withMethod(0, 'm', `(${'J'.repeat(127)}I)V`), 'Too many arguments'],
  ['angle brackets in a method name', withMethod(0, '<m>', '()V'), 'Illegal method name'],
  [
    'a static constructor',
    withMethod(Static, '<init>', '()V'),
    'Method <init> in class Sample has illegal modifiers: 0x8',
  ],
  [
    'a constructor with a result',
    withMethod(0, '<init>', '()I'),
    'Method "<init>" in class Sample has illegal signature',
  ],
  ['<clinit> that is not static', withMethod(0, '<clinit>', '()V'), 'Method <clinit> is not static'],
  ['the same before Java 7', withMethod(Private | Public, '<clinit>', '()V', { version: 50 })],
  ['abstract and strict', withMethod(Abstract | Strict, 'm', '()V', { version: 60 }), 'Method m in class'],
  ['the same from Java 17', withMethod(Abstract | Strict, 'm', '()V', { version: 61 })],
  [
    'a default method before Java 8',
    withMethod(Public, 'm', '()V', { accessFlags: INTERFACE, version: 51 }),
    'Method m in class',
  ],
  ['a native method with code', sample((w) => w.method(Native, 'm', '()V', returns)), 'Code attribute in native'],
  ['a method without code', sample((w) => w.method(0, 'm', '()V')), 'Absent Code attribute'],
  ['empty code', withCode(() => {}), 'Invalid method Code length 0'],
  ['too few locals', withCode((code) => code.op('return').limits({ maxLocals: 0 })), "Arguments can't fit"],
  [
    'an empty handler range',
    withCode((code) => code.label('a').op('return').handler('a', 'a', 'a')),
    'Illegal exception table range',
  ],
  ['a line after the code', withCode((code) => code.op('return').line(1)), 'Invalid pc in LineNumberTable'],
  ['half a long in the locals', withVariables([[0, 1, 'J', 0]]), 'Invalid index 0 in LocalVariableTable'],
  [
    'a variable listed twice',
    withVariables([
      [0, 1, 'I', 0],
      [0, 1, 'F', 0],
    ]),
    "Duplicated LocalVariableTable attribute entry for 'x'",
  ],
  [
    'the same before Java 5',
    withVariables(
      [
        [0, 1, 'I', 0],
        [0, 1, 'F', 0],
      ],
      { version: 48 },
    ),
  ],
  ['both sides of a nest', sample(undefined, { version: 55, nestHost: 'A', nestMembers: ['B'] }), 'Conflicting Nest'],
  ['the same before Java 11', sample(undefined, { version: 54, nestHost: 'A', nestMembers: ['B'] })],
  [
    'sealed and final',
    sample(undefined, { version: 61, accessFlags: Final, permittedSubclasses: ['A'] }),
    'PermittedSubclasses attribute in final',
  ],
  [
    'a record component without a name',
    sample((w) => w.attribute('Record', words(1, 0, 0, 0)), { version: 60 }),
    'Invalid constant pool index 0 for name',
  ],
  ['an inner class listed twice', withInnerClasses(['A', 'B'], ['A', 'B']), 'Duplicate entry in InnerClasses'],
  ['classes inside each other', withInnerClasses(['A', 'B'], ['B', 'A'])],
  ['broken annotations', sample((w) => w.attribute('RuntimeVisibleAnnotations', [9]))],
];

function faultOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof ClassFormatError) return { error: error.javaClass.split('/').pop(), message: error.message };
    throw error;
  }
}

describe('format checks', () => {
  let hotSpot;
  beforeAll(async () => {
    hotSpot = judgeOnHotSpot(
      jdk.home,
      CASES.map(([, bytes]) => bytes),
      await compile([JUDGE]),
    );
  });

  it.each(CASES.map(([label, bytes, start], index) => ({ label, bytes, start, index })))(
    '$label',
    ({ bytes, start, index }) => {
      const fault = faultOf(() => parseCheckedClass(bytes, OPTIONS));
      expect(fault?.message.slice(0, start?.length)).toBe(start);
      expect(fault).toEqual(hotSpot[index].error && hotSpot[index]);
      expect(faultOf(() => checkFormat(parseClass(bytes), OPTIONS))?.error).toBe(fault?.error);
    },
  );

  it('uses the given name until it has read the real one', () => {
    const bytes = sample(undefined, { accessFlags: Final | Abstract });
    expect(() => parseCheckedClass(bytes, OPTIONS, 'Given')).toThrow('in class Given');
    expect(() => parseCheckedClass(withField('f', 'V'), OPTIONS, 'Given')).toThrow('in class Sample');
  });

  it('hides an InnerClasses table that contradicts itself', () => {
    expect(parseClass(withInnerClasses(['A', 'B'], ['B', 'C'])).innerClasses).toHaveLength(2);
    expect(parseClass(withInnerClasses(['A', 'B'], ['B', 'C'], ['C', 'B'])).innerClasses).toEqual([]);
    expect(parseClass(withInnerClasses(['A', 'B'], ['A', 'C'])).innerClasses).toEqual([]);
  });

  it('checks a long descriptor once, however many members share it', () => {
    const one = Buffer.from(sample((w) => w.field(0, 'f', `L${'a'.repeat(65_000)};`)));
    const at = parseClass(one).fields[0].attributesOffset - 6;
    const fields = Buffer.alloc(8 * 0xffff, one.subarray(at, at + 8));
    const many = Buffer.concat([one.subarray(0, at - 2), Buffer.from(words(0xffff)), fields, one.subarray(at + 8)]);
    expect(() => parseCheckedClass(many, OPTIONS)).toThrow('Duplicate field name "f"');
  });

  it('throws only ClassFormatError for damaged bytes, and can read whatever it accepts', () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(20), fc.nat(255))), { minLength: 1, maxLength: 3 });
    const property = fc.property(fc.constantFrom(...CASES), edits, ([, original], changes) => {
      const bytes = Uint8Array.from(original);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const fault = faultOf(() => checkFormat(parseClass(bytes), OPTIONS));
      expect(faultOf(() => parseCheckedClass(bytes, OPTIONS)) === undefined).toBe(fault === undefined);
      if (!fault) expect(disassembleClass(parseClass(bytes))).toContain('version');
    });
    fc.assert(property, { seed: 1, numRuns: process.env.ALL_MODES ? 10_000 : 2000 });
  });
});

describe('versions', () => {
  it.each([
    [44, 0, false, 'invalid major version'],
    [45, 3, false],
    [55, 9, false],
    [56, 1, false, 'invalid non-zero minor version'],
    [69, 0, false],
    [70, 0, true, 'more recent version'],
    [69, 0xffff, false, 'Preview features are not enabled'],
    [69, 0xffff, true],
    [68, 0xffff, true, 'preview features that are unsupported'],
  ])('%i.%i, preview %s', (version, minorVersion, enablePreview, text) => {
    const bytes = sample(undefined, { version, minorVersion });
    const fault = faultOf(() => checkVersion(bytes, 'Sample', { maxMajorVersion: 69, enablePreview }));
    expect(fault).toEqual(text && { error: 'UnsupportedClassVersionError', message: expect.stringContaining(text) });
  });
});
