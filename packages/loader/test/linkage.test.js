// Classes that javac would not write must load, link and fail as they do on HotSpot.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, MODES, newFolder, share, tazza, testJdks } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { dynamic } from './linkage/dynamic.js';
import { hierarchies } from './linkage/hierarchies.js';
import { instructions } from './linkage/instructions.js';
import { linking } from './linkage/linking.js';
import { encode } from './linkage/scenario.js';

/** The release whose wording the VM's messages have. Older ones also get some selections wrong. */
const WORDING_RELEASE = 25;

const [newest, ...older] = testJdks();
const others = [[newest, 'default'], ...older.map((jdk) => [jdk, 'default'])];

for (const [jdk, mode] of [[newest, 'interpreted'], ...share('linkage', others)]) {
  test(`hand-made classes on JDK ${jdk.feature}, ${mode}`, async () => {
    const isExact = jdk.feature === WORDING_RELEASE;
    const lines = ({ stdout }) => (isExact ? stdout : stdout.replace(/(?<=Error|Exception): .*/g, '')).split('\n');
    const random = isExact ? share(`hierarchies, ${mode}`, hierarchies(100, 1), 25) : [];
    const file = join(newFolder(), 'scenarios');
    writeFileSync(file, encode([...linking, ...dynamic, ...instructions, ...random]));
    const classes = await compile([new URL('linkage/RunScenarios.java', import.meta.url)], {
      jdk,
      options: ['-g:none'],
    });
    const command = ['-cp', classes, 'RunScenarios', file];
    const [actual, expected] = await Promise.all([
      tazza([...MODES[mode], ...command], { jdk }),
      hotspot(command, { jdk }),
    ]);
    expect(expected).toMatchObject({ status: 0, stdout: expect.stringMatching(/./) });
    expect(actual).toMatchObject({ status: 0, stderr: '' });
    expect(lines(actual)).toEqual(lines(expected));
  });
}
