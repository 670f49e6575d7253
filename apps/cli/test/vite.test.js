import { expect, test } from 'vitest';
import tazza from '../src/vite.ts';

test('the plug-in says what it expected of its options', () => {
  expect(() => tazza('bundled')).toThrow(new TypeError('the options must be an object such as { jdk }'));
  expect(() => tazza({ jdk: 25 })).toThrow(new TypeError("jdk must be a folder, or 'bundled'"));
  expect(tazza().name).toBe('tazza');
});
