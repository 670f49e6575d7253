// The checks of what users pass. This file imports nothing, so finding a JDK loads no part of a VM for it.

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? 'an array' : 'another object';
}

/** Throws a `TypeError` that says what was expected, unless the test of `value` held. */
export function expectArgument(holds: boolean, expected: string, value: unknown): void {
  if (!holds) throw new TypeError(`expected ${expected}, not ${describe(value)}`);
}

export function checkFeature(feature: number): void {
  expectArgument(Number.isInteger(feature), 'the number of a release, such as 25', feature);
}

export function checkJdk(jdk: { home: string; feature: number; runtimeVersion: string }): void {
  const holds =
    typeof jdk?.home === 'string' && Number.isInteger(jdk.feature) && typeof jdk.runtimeVersion === 'string';
  expectArgument(holds, 'a JDK, as findJdk gives it', jdk);
}

export function checkEnvironment(env: object): void {
  const holds = typeof env === 'object' && env !== null && !Array.isArray(env);
  expectArgument(holds, 'the variables of an environment, such as process.env', env);
}
