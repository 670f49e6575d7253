import { writeFileSync } from 'node:fs';
import { newFolder } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { expandArgument } from '../src/windows-wildcards.ts';

test('an argument stands for the files that its last name matches, in any case, or else for itself', () => {
  const folder = `${newFolder()}/`;
  for (const name of ['A.java', 'b(1).JAVA', 'Axjava']) writeFileSync(folder + name, '');
  const expand = (name) => expandArgument(folder + name).map((path) => path.slice(folder.length));
  expect(expand('*.java')).toEqual(['A.java', 'b(1).JAVA']);
  expect(expand('B(?).*')).toEqual(['b(1).JAVA']);
  for (const name of ['*.class', '*/A.java', 'none/*']) expect(expand(name)).toEqual([name]);
});
