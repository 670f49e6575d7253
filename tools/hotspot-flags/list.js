import { execFileSync } from 'node:child_process';

const PRINT_ALL = ['-XX:+UnlockDiagnosticVMOptions', '-XX:+UnlockExperimentalVMOptions', '-XX:+PrintFlagsFinal'];

/** Every flag that a JDK's own VM has: its name, its type in C++, and whether it is product, diagnostic or experimental. */
export function flagsOfHotSpot(home) {
  const table = execFileSync(`${home}/bin/java`, [...PRINT_ALL, '--version'], { encoding: 'utf8' });
  return Array.from(table.matchAll(/^ *(\w+) (\w+) += .*?\{(.*?)\}/gm), ([, type, name, kinds]) => ({
    name,
    type,
    kind: /diagnostic|experimental/.exec(kinds)?.[0] ?? 'product',
  }));
}
