import fs from 'node:fs';
import { attempt } from '../errors.ts';
import { decodeName, encodeName } from '../names.ts';

const REPLACEMENT = '\ufffd';

/** Node reads a variable as UTF-8, and so loses any byte that is not. */
export function processEnvironment(): Record<string, string> {
  const environment = process.env as Record<string, string>;
  const isWhole = (name: string): boolean => !`${name}${environment[name]}`.includes(REPLACEMENT);
  const names = Object.getOwnPropertyNames(environment);
  const bytes = names.every(isWhole) ? undefined : attempt(() => fs.readFileSync('/proc/self/environ'));
  if (!bytes) return environment;
  const exact = new Map(names.filter((name) => name in environment).map((name) => [name, environment[name]]));
  for (const variable of decodeName(bytes).split('\0')) {
    const [name, value] = variable.split(/=(.*)/s);
    if (value === undefined) continue;
    // Unless it has been set since.
    const [lossyName, lossyValue] = [name, value].map((text) => Buffer.from(encodeName(text)).toString());
    if (lossyName !== name || environment[name] === lossyValue) exact.set(name, value);
  }
  return Object.fromEntries(exact);
}
