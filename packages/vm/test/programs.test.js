// Each program must print the same and end the same on Tazza as on HotSpot: in each of its modes on the first JDK, and in
// the first of them on one of the others, which take turns. Unless `ALL_MODES` is set, it gets only two of those runs.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { listPrograms, MODES, Workbench } from './harness.js';

const bench = new Workbench();
beforeAll(() => bench.build());
afterAll(() => bench.remove());

const jdks = testJdks();
const runsOn = ({ feature }, { minJdk, maxJdk }) => minJdk <= feature && feature <= maxJdk;

/** The last mode; and the first, if no other JDK runs that. */
function modesOnFirst(program) {
  if (process.env.ALL_MODES) return program.modes;
  const isRunElsewhere = jdks.slice(1).some((jdk) => runsOn(jdk, program));
  return [...new Set([...(isRunElsewhere ? [] : [program.modes[0]]), program.modes.at(-1)])];
}

for (const [index, jdk] of jdks.entries()) {
  describe(`JDK ${jdk.feature}`, () => {
    const programs = listPrograms().filter((program, turn) => {
      const older = jdks.slice(1).filter((other) => runsOn(other, program));
      return index === 0 ? runsOn(jdk, program) : older[turn % older.length] === jdk;
    });
    let classes;
    beforeAll(async () => {
      const options = programs.flatMap(({ javac = [] }) => javac);
      classes = await bench.compile(
        jdk,
        programs.map(({ source }) => source),
        options,
      );
    });

    for (const program of programs) {
      const { name, flags, args, input, status, modes } = program;
      const command = () => [...flags, '-cp', classes, name, ...args];
      let expected;
      for (const mode of index === 0 ? modesOnFirst(program) : modes.slice(0, 1)) {
        test(`${name}, ${mode}`, async () => {
          expected ??= bench.hotspot(jdk, command(), { input });
          const actual = await bench.tazza(jdk, [...MODES[mode], ...command()], { input });
          expect(await expected, 'on HotSpot').toMatchObject({ status, stdout: expect.stringMatching(/./) });
          expect(actual).toEqual(await expected);
        });
      }
    }
  });
}
