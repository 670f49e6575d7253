// Classes that javac would not write must load, link and fail as they do on HotSpot.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { MODES, Workbench } from './harness.js';
import { dynamic } from './linkage/dynamic.js';
import { hierarchies } from './linkage/hierarchies.js';
import { instructions } from './linkage/instructions.js';
import { linking } from './linkage/linking.js';
import { encode } from './linkage/scenario.js';

/** The release whose wording the VM's messages have. Older ones also get some selections wrong. */
const WORDING_RELEASE = 25;
const source = (path) => fileURLToPath(new URL(path, import.meta.url));

const bench = new Workbench();
beforeAll(() => bench.build());
afterAll(() => bench.remove());

for (const [index, jdk] of testJdks().entries()) {
  describe(`JDK ${jdk.feature}`, () => {
    const isExact = jdk.feature === WORDING_RELEASE;
    const lines = ({ stdout }) => (isExact ? stdout : stdout.replace(/(?<=Error|Exception): .*/g, '')).split('\n');
    let classes;
    beforeAll(async () => {
      classes = await bench.compile(jdk, [source('linkage/RunScenarios.java')], ['-g:none']);
    });

    async function compare(flags, command) {
      const [actual, expected] = await Promise.all([
        bench.tazza(jdk, [...flags, ...command]),
        bench.hotspot(jdk, command),
      ]);
      expect(expected).toMatchObject({ status: 0, stdout: expect.stringMatching(/./) });
      expect(actual).toMatchObject({ status: 0, stderr: '' });
      return [actual, expected];
    }

    test.each(index === 0 ? ['interpreted', 'default'] : ['default'])('hand-made classes, %s', async (mode) => {
      const file = join(bench.newFolder(), 'scenarios');
      writeFileSync(file, encode([...linking, ...dynamic, ...instructions, ...hierarchies(isExact ? 100 : 0, 1)]));
      const [actual, expected] = await compare(MODES[mode], ['-cp', classes, 'RunScenarios', file]);
      expect(lines(actual)).toEqual(lines(expected));
    });
  });
}
