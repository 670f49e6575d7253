import { readFileSync } from 'node:fs';
import { encodeModifiedUtf8 } from '@tazza/classfile';
import { testJdk } from '@tazza/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FUNCTION_NAMES, FUNCTIONS } from '../src/env/table.ts';
import { decodeUtf8 } from '../src/env/utf8.ts';
import { INVOKE_INTERFACE } from '../src/invocation.ts';
import { symbolsOf } from '../src/native-method.ts';

function functionsIn(struct) {
  const header = readFileSync(`${testJdk().home}/include/jni.h`, 'utf8');
  const [body] = new RegExp(`^struct ${struct} \\{.*?^\\};`, 'ms').exec(header);
  return body.match(/(?<=JNICALL \* ?)\w+/g);
}

test('the tables are those of jni.h, and each function has a body', () => {
  const declared = functionsIn('JNINativeInterface_');
  expect(declared.length).toBeGreaterThanOrEqual(230);
  expect(FUNCTION_NAMES.slice(0, declared.length)).toEqual(declared);
  expect(Object.keys(FUNCTIONS).sort()).toEqual([...FUNCTION_NAMES].sort());
  expect(INVOKE_INTERFACE).toEqual(functionsIn('JNIInvokeInterface_'));
});

test('names are escaped as javac -h does', () => {
  expect(symbolsOf('a/B$C', 'grö_e', '([[JLjava/lang/String;)V')).toEqual([
    'Java_a_B_00024C_gr_000f6_1e',
    'Java_a_B_00024C_gr_000f6_1e___3_3JLjava_lang_String_2',
  ]);
});

test('text may be modified or standard UTF-8', () => {
  const units = fc.array(fc.oneof(fc.nat(0xff), fc.nat(0xffff), fc.integer({ min: 0xd800, max: 0xdfff })));
  const modified = units.map((codes) => String.fromCharCode(...codes));
  fc.assert(
    fc.property(modified, (text) => decodeUtf8(encodeModifiedUtf8(text)) === text),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => decodeUtf8(new TextEncoder().encode(text)) === text),
    { seed: 1 },
  );
});
