import { describe, expect, it } from 'vitest';
import { differenceOf } from '../fuzz-classes/differences.js';
import { fuzz } from '../fuzz-classes/fuzz.js';
import { verifyJdk } from '../fuzz-classes/verify-jdk.js';
import { testJdks } from '../test-jdk.js';

const jdks = testJdks();

describe('mutated classes', () => {
  it("get HotSpot's verdict", () => {
    const { verdicts, differences } = fuzz({ jdk: jdks[0], count: 4000, seed: 'quick' });
    const unexplained = differences.filter(({ explanation }) => !explanation);
    expect(unexplained.map(({ number, kind, ours, theirs }) => ({ number, kind, ours, theirs }))).toEqual([]);
    expect(differences.length).toBeLessThan(30);
    for (const verdict of ['accepted', 'ClassFormatError', 'VerifyError']) {
      expect(verdicts[verdict], verdict).toBeGreaterThan(500);
    }
  });

  it.each([
    [{ error: 'crash', message: 'TypeError' }, { error: 'VerifyError', message: '' }, 'crash'],
    [{ loaded: [] }, { error: 'VerifyError', message: '' }, 'only HotSpot refuses'],
    [{ error: 'VerifyError', message: '' }, { loaded: [] }, 'only Tazza refuses'],
    [{ error: 'VerifyError', message: '' }, { error: 'ClassFormatError', message: '' }, 'another error'],
    [{ error: 'ClassFormatError', message: 'a' }, { error: 'ClassFormatError', message: 'b' }, 'another message'],
    [{ loaded: ['A'] }, { loaded: ['A', 'B'] }, 'other loads'],
    [{ loaded: ['B', 'A'] }, { loaded: ['A', 'B'] }, undefined],
  ])('%j against %j: %s', (ours, theirs, kind) => expect(differenceOf(ours, theirs)).toBe(kind));
});

it.each(jdks.slice(0, 1))('verifies java.util of JDK $feature', (jdk) => {
  const { count, failures } = verifyJdk(jdk, 'java/util/');
  expect(failures).toEqual([]);
  expect(count).toBeGreaterThan(1000);
});
