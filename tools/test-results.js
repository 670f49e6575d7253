// The results of all packages' tests, in the file that TAZZA_TEST_RESULTS names: one line of JSON for each test file.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';

/** @returns {{ file: string, failures: string[] }[]} */
export function readResults(path) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : [];
  return lines.map((line) => JSON.parse(line));
}

function failuresOf(module) {
  const suites = [module, ...module.children.allSuites()];
  return [
    ...suites.flatMap((suite) => suite.errors().map(({ message }) => `a hook or an import: ${message}`)),
    ...[...module.children.allTests('failed')].map((test) => `${test.fullName}: ${test.result().errors[0].message}`),
  ];
}

/** A reporter for vitest. */
export default class ResultList {
  onTestRunEnd(modules, unhandledErrors) {
    const unhandled = unhandledErrors.map(({ message }) => `outside any test: ${message}`);
    for (const module of modules) {
      const result = { file: module.moduleId, failures: [...failuresOf(module), ...unhandled] };
      appendFileSync(process.env.TAZZA_TEST_RESULTS, `${JSON.stringify(result)}\n`);
    }
  }
}
