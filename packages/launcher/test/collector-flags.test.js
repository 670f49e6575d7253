import { fileURLToPath } from 'node:url';
import { parseCommandLine } from '@tazza/launcher';
import { testJdk, tazzaProcess } from '@tazza/testkit';
import { expect, test } from 'vitest';

const OWN = `-XX:GC=${fileURLToPath(new URL('../../../examples/collectors/generational.js', import.meta.url))}`;
const optionsOf = (...args) => parseCommandLine([...args, 'Main'], { JAVA_HOME: testJdk().home }, () => {}).options;

test("an unknown flag is left to a user's collector, and to no built-in one", () => {
  const { flags, undeclaredFlags } = optionsOf('-XX:+Eager', OWN, '-XX:-Lazy', '-XX:Chunk=2m');
  expect(undeclaredFlags.map((name) => `${name} ${flags.get(name)}`)).toEqual(['Eager true', 'Lazy false', 'Chunk 2m']);
  expect(optionsOf(OWN, '-XX:+Eager', '-XX:+IgnoreUnrecognizedVMOptions').undeclaredFlags).toBeUndefined();
  expect(() => optionsOf('-XX:GC=g1', '-XX:+Eager')).toThrow("Unrecognized VM option 'Eager'");
});

test("the VM starts only if the collector's declarations account for it", async () => {
  const run = (...flags) => tazzaProcess([OWN, '-Xint', ...flags, '-version']);
  expect(await run('-XX:NurserySize=2m')).toMatchObject({ status: 0 });
  const { status, stdout, stderr } = await run('-XX:NurserySize=2m', '-XX:NurserySise=2m');
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("Unrecognized VM option 'NurserySise'")]);
});
