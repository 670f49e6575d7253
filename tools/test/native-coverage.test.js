import { expect, test } from 'vitest';
import { nativeCoverage } from '../native-coverage/coverage.js';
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
