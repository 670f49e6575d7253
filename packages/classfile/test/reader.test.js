import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, run, testJdk } from '@tazza/testkit';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  branchTargets,
  decodeModifiedUtf8,
  disassembleCode,
  encodeModifiedUtf8,
  externalName,
  OPCODES,
  Opcode,
  parameterSlots,
  parseClass,
  parseMethodDescriptor,
  Tag,
  typeName,
} from '../src/index.ts';

const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1).join(' '));

describe('a class from javac', () => {
  let folder, point, listing;
  const read = (name) => parseClass(readFileSync(join(folder, `${name}.class`)));
  const codes = () => point.methods.map(({ code }) => code);

  beforeAll(async () => {
    folder = await compile([new URL('Sample.java', import.meta.url)], { options: ['-parameters', '--release', '17'] });
    point = read('Sample$Point');
    const args = ['-J-XX:TieredStopAtLevel=1', '-v', '-p', join(folder, 'Sample$Point.class')];
    listing = (await run(join(testJdk().home, 'bin/javap'), args)).stdout;
  });

  it('has the constants that javap lists', () => {
    const tagNames = Object.fromEntries(Object.entries(Tag).map(([name, tag]) => [tag, name]));
    const indexes = [...Array(point.pool.count).keys()].filter((index) => point.pool.tag(index));
    expect(indexes.map((index) => `${index} ${tagNames[point.pool.tag(index)]}`)).toEqual(
      matches(listing, /^ +#(\d+) = (\w+)/gm),
    );
  });

  it('has the instructions, branches and limits that javap lists', () => {
    const instructions = codes().flatMap((code) => disassembleCode(code).map((each) => ({ ...each, code })));
    const spelled = instructions.map(({ bci, mnemonic }) => `${bci} ${mnemonic === 'wide' ? 'iinc_w' : mnemonic}`);
    expect(spelled).toEqual(matches(listing, /^ +(\d+): ([a-z]\w+)/gm));
    const targets = instructions.flatMap(({ code, bci }) => branchTargets(code.bytecode, bci));
    expect(targets.map(String)).toEqual(
      matches(listing, /^ +(?:\d+: (?:goto|if\w+) +|(?:-?\d+|default): )(\d+)\r?$/gm),
    );
    expect(codes().map((code) => `${code.maxStack} ${code.maxLocals}`)).toEqual(
      matches(listing, /stack=(\d+), locals=(\d+)/g),
    );
  });

  it('has the tables that javap lists', () => {
    const rows = (select) =>
      codes()
        .flatMap(select)
        .map((row) => row.join(' '));
    expect(rows((code) => code.lineNumbers.map(({ line, start }) => [line, start]))).toEqual(
      matches(listing, /line (\d+): (\d+)/g),
    );
    expect(rows((code) => code.handlers.map(({ start, end, handler }) => [start, end, handler]))).toEqual(
      matches(listing, /^ +(\d+) +(\d+) +(\d+) +Class /gm),
    );
    expect(rows((code) => code.localVariables.map((v) => [v.start, v.length, v.slot, v.name, v.descriptor]))).toEqual(
      matches(listing, /^ +(\d+) +(\d+) +(\d+) +(\w+) +([^\s<]+)\r?$/gm).filter((row) => !row.includes(' Class ')),
    );
  });

  it('gives the attributes of classes and members', () => {
    const { pool } = point;
    expect(point).toMatchObject({ name: 'Sample$Point', superName: 'java/lang/Record', interfaces: ['Sample'] });
    expect(point).toMatchObject({ sourceFile: 'Sample.java', annotationTypes: ['Ljava/lang/Deprecated;'] });
    expect(pool.className(point.nestHost)).toBe('Sample');
    expect(point.recordComponents.map(({ name, signature }) => [name, signature])).toEqual([
      ['x', undefined],
      ['names', 'Ljava/util/List<Ljava/lang/String;>;'],
    ]);
    const choose = point.methods.find(({ name }) => name === 'choose');
    expect(choose.exceptions.map((index) => pool.className(index))).toEqual(['java/lang/Exception']);
    expect(choose.parameters.map(({ name }) => pool.utf8(name))).toEqual(['key']);
    expect(choose.code.lineNumberAt(1)).toBe(12);
    const linkers = point.bootstrapMethods.map(
      ({ methodHandle }) => pool.memberRef(pool.methodHandle(methodHandle).reference).name,
    );
    expect(linkers.sort()).toEqual(['bootstrap', 'makeConcatWithConstants', 'metafactory']);
    const local = read('Sample$Point$1Local');
    expect(local.pool.nameAndType(local.enclosingMethod.nameAndType)).toEqual({ name: 'choose', descriptor: '(I)I' });
  });

  it('gives constant values', () => {
    const { pool, fields, permittedSubclasses } = read('Sample');
    const [big, half, text] = fields.map(({ constantValue }) => constantValue);
    expect([pool.long(big), pool.double(half), pool.string(text)]).toEqual([1n << 40n, 0.5, 'nul\0 é 😀']);
    expect(permittedSubclasses.map((index) => pool.className(index))).toEqual(['Sample$Point']);
    expect(() => pool.utf8(big)).toThrow(`Invalid constant pool index ${big}`);
  });
});

it('encodes any UTF-16 text without a zero byte, and decodes it again', () => {
  const text = fc.array(fc.nat(0xffff)).map((units) => String.fromCharCode(...units));
  const property = fc.property(text, (original) => {
    expect(encodeModifiedUtf8(original)).not.toContain(0);
    expect(decodeModifiedUtf8(encodeModifiedUtf8(original))).toBe(original);
  });
  fc.assert(property, { seed: 1, examples: [['é'.repeat(10_000)]] });
  expect([...encodeModifiedUtf8('\0😀')]).toEqual([0xc0, 0x80, 0xed, 0xa0, 0xbd, 0xed, 0xb8, 0x80]);
});

it('takes descriptors apart', () => {
  const descriptor = '(J[[DLa/)I;Z)[La/B;';
  expect(parseMethodDescriptor(descriptor)).toEqual({ parameters: ['J', '[[D', 'La/)I;', 'Z'], returnType: '[La/B;' });
  expect(parameterSlots(descriptor)).toBe(5);
  expect(['[[D', 'La/B;', 'V'].map(typeName)).toEqual(['double[][]', 'a.B', 'void']);
  expect(externalName('[La/B;')).toBe('[La.B;');
});

it('numbers the opcodes the same in both tables', () => {
  expect(OPCODES.map(({ mnemonic }) => Opcode[mnemonic])).toEqual([...Array(202).keys()]);
});
