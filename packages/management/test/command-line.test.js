import fc from 'fast-check';
import { JavaError } from '@tazza/loader';
import { expect, test } from 'vitest';
import { parseArguments, splitWords } from '../src/commands/command-line.ts';

const command = {
  parameters: [
    { name: 'file', type: 'STRING', isMandatory: true },
    { name: '-all', type: 'BOOLEAN' },
    { name: '-format', type: 'STRING' },
  ],
};
const parse = (line) => parseArguments(command, splitWords(line));

test('options go by name and the rest by position, with quotes around spaces', () => {
  expect(parse(` -all  "a b=é" -format='x y'`)).toEqual({ file: 'a b=é', '-all': 'true', '-format': 'x y' });
  expect(parse('-all=FALSE a')).toEqual({ file: 'a' });
});

test('any line is either understood or refused as Java would refuse it', () => {
  const pieces = fc.array(fc.constantFrom('-all', '-format', '=', ' ', '"', "'", 'true', '\n', '__proto__'));
  const property = fc.property(pieces, (line) => {
    let outcome;
    try {
      outcome = parse(line.join(''));
    } catch (error) {
      return error instanceof JavaError;
    }
    return typeof outcome.file === 'string';
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
