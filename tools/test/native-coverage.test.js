import { expect, test } from 'vitest';
import { nativeCoverage } from '../native-coverage/coverage.js';
import { faultsOf, RELEASES } from '../native-coverage/faults.js';
import { declarations, listDeclarations } from '../native-coverage/sources.js';
import { testJdks } from '../test-jdk.js';

const jdks = testJdks();
const withStatus = (methods, wanted) => methods.filter(({ status }) => status === wanted).map(({ method }) => method);

test.each(jdks)('no native method of java.base is missing on JDK $feature', (jdk) => {
  const methods = nativeCoverage(jdk);
  expect(withStatus(methods, 'missing')).toEqual([]);
  expect(withStatus(methods, 'implemented')).toContain('java/lang/Object.hashCode()I');
  expect(withStatus(methods, 'implemented').length).toBeGreaterThan(600);
});

test('a method with neither an implementation nor a reason is missing', () => {
  expect(withStatus(nativeCoverage(jdks[0], 'java.smartcardio'), 'missing').join()).toContain('SCardConnect');
});

test('no declaration has a fault', () => {
  expect(faultsOf(declarations, jdks)).toEqual([]);
});

const body = { pure() {} };
const intrinsic = { effect: 'pure' };
const faultsIn = (...classes) => faultsOf(listDeclarations(classes), jdks);
const hasAllReleases = RELEASES.every((release) => jdks.some(({ feature }) => feature === release));

test('a duplicate is a fault, as is an intrinsic for bytecode with no reason, or not exactly one body', () => {
  const methods = {
    'notify()V': body,
    'toString()Ljava/lang/String;': { intrinsic },
    'equals(Ljava/lang/Object;)Z': { intrinsic, reason: 'speed' },
    'hashCode()I': {},
    'notifyAll()V': { ...body, throws() {} },
  };
  const names = 'java/lang/Object';
  expect(faultsIn({ names, methods }, { names, methods: { 'notify()V': body } })).toEqual([
    'java/lang/Object.toString()Ljava/lang/String; has bytecode, and no reason',
    'java/lang/Object.hashCode()I has no body',
    'java/lang/Object.notifyAll()V has a body under each of pure and throws',
    'java/lang/Object.notify()V is declared twice',
  ]);
});

test.runIf(hasAllReleases)('a declaration that would never be bound is a fault', () => {
  const methods = { 'wait|wait0|wait1(J)V': body, 'static notify()V': body, 'hashCode()J': body, 'finalize()V': body };
  const misspelt = { names: 'java/lang/Objekt', methods: { 'notify()V': body } };
  expect(faultsIn({ names: 'java/lang/Object', methods }, misspelt)).toEqual([
    'java/lang/Object.wait1(J)V matches no method of any installed JDK',
    'static java/lang/Object.notify()V matches no method of any installed JDK',
    'java/lang/Object.hashCode()J matches no method of any installed JDK',
    'java/lang/Object.finalize()V has bytecode, and no reason',
    'java/lang/Objekt.notify()V matches no method of any installed JDK',
  ]);
});
