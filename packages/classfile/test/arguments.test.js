import { expect, test } from 'vitest';
import * as api from '../src/index.ts';
import { openClassPathEntry, openJar, openJdk } from '../src/node/index.ts';
import { ClassEditor, rewriteClass, rewriteJar, writeJar } from '../src/rewrite/index.ts';

const { ClassWriter, JarSource } = api;
const bytes = new ClassWriter('A').defaultConstructor().toBytes();
const file = api.parseClass(bytes);
const write = (body) => new ClassWriter('A').method(0, 'm', '()V', body);
const method = () => new ClassEditor(bytes).methods[0];

test.each([
  ['A class file must be a Uint8Array, not the string "A.class"', () => api.parseClass('A.class')],
  ['A class file must be a Uint8Array', () => api.parseCheckedClass(bytes.buffer)],
  ['The class must be a ClassFile, as `parseClass` gives, not an instance of Uint8Array', () => api.checkFormat(bytes)],
  ['The options must be an object, not 69', () => api.checkFormat(file, 69)],
  ['`maxMajorVersion` must be a number', () => api.checkFormat(file, { maxMajorVersion: 'new' })],
  ['The class must be a ClassFile', () => api.writeClass(bytes)],
  ['The class must be a ClassFile', () => api.disassembleClass(bytes)],
  ['The method must be one of the `methods`', () => api.disassembleMethod(file)],
  ['The code must be the `code` of a method', () => api.disassembleCode(file.methods[0])],
  ['A descriptor must be a string', () => api.parseMethodDescriptor(file.methods[0])],
  ['`rewriteClass` changes a class that exists), not an instance of ClassFile', () => new ClassWriter(file)],
  ['The access flags must be a number', () => new ClassWriter('A').field('f', 'I')],
  ['The body of a method must be a function', () => write(['return'])],
  ['the mnemonic of a one-byte instruction, not the string "bipush"', () => write((code) => code.op('bipush'))],
  ['An instruction must be a mnemonic', () => write((code) => code.jump('jmp', 'away'))],
  ['An `int` must be an integer', () => write((code) => code.int(1.5))],
  ['A constant must be an integer, a bigint', () => write((code) => code.ldc(1.5))],
  ['A constant must be an integer, a bigint', () => write((code) => code.ldc({ long: 1 }))],
  ['A name or descriptor must be a string', () => write((code) => code.type('new'))],
  ['The edit must be a function', () => rewriteClass(bytes, {})],
  ['A class file must be a Uint8Array', () => rewriteClass('A', () => {})],
  ['An entry of a class path must be a class source', () => new ClassEditor(bytes, { classPath: ['a.jar'] })],
  ['The code of an edit must be a function', () => method().insertAtStart('nop')],
  ['The type of a local must be a descriptor', () => method().newLocal('int')],
  ['The contents of an attribute must be an array of bytes', () => method().setAttribute('A', 'text')],
  ['The jar must be a JarSource', () => rewriteJar('a.jar', () => {})],
  ['The entries must be a Map', () => writeJar({ a: bytes })],
  ['The entry a must be a Uint8Array', () => writeJar(new Map([['a', 'text']]))],
  ['The file must be a RandomAccessFile', () => new JarSource(bytes)],
  ['A jar must be given as a path', () => openJar(bytes)],
  ['An entry of a class path must be given as a path', () => openClassPathEntry()],
  ['The folder of a JDK', () => openJdk(25)],
])('%s', (message, call) => {
  expect(call).toThrow(expect.objectContaining({ name: 'TypeError', message: expect.stringContaining(message) }));
});

test('the format checks need no options', () => {
  const ofVersion = (version) => api.parseClass(new ClassWriter('A', { version }).toBytes());
  expect(api.checkFormat(ofVersion(69))).toBeUndefined();
  expect(api.parseCheckedClass(bytes).name).toBe('A');
  expect(() => api.checkFormat(ofVersion(70))).toThrow('only recognizes class file versions up to 69.0');
  expect(() => api.checkFormat(ofVersion(69), { enablePreview: true })).not.toThrow();
});
