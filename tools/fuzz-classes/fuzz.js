import { differenceOf, explain } from './differences.js';
import { generateClass } from './generate.js';
import { hotSpotJudge, inTemporaryFolder } from './hotspot.js';
import { mutate } from './mutate.js';
import { Random } from './random.js';
import { compileSeeds, readJars } from './seeds.js';
import { tazzaJudge } from './tazza.js';

/** How many classes one HotSpot process judges. */
const BATCH = 10_000;

/**
 * Judges classes with Tazza and with HotSpot.
 * @param {object} options
 * @param {{ home: string, feature: number }} options.jdk
 * @param {string[]} [options.jars] seeds to use in place of the built-in ones
 * @param {number} [options.count] how many mutants; without it, the seeds are judged as they are
 * @param {string} [options.seed]
 */
export function fuzz({ jdk, jars = [], count, seed = '1' }) {
  return inTemporaryFolder((folder) => {
    const classPath = jars.length > 0 ? readJars(jdk.home, jars) : compileSeeds(jdk.home, folder);
    const seeds = [...classPath].map(([origin, bytes]) => ({ origin, bytes, changes: [] }));
    const caseAt = (number) => {
      if (count === undefined) return seeds[number];
      const random = new Random(`${seed} ${number}`);
      if (jars.length === 0 && random.oneIn(5)) {
        const generated = { origin: 'Generated', bytes: generateClass(random), changes: [] };
        return random.oneIn(4) ? { ...generated, ...mutate(generated.bytes, random) } : generated;
      }
      const { origin, bytes } = random.pick(seeds);
      return { origin, ...mutate(bytes, random) };
    };
    const judges = [tazzaJudge(jdk, classPath), hotSpotJudge(jdk.home, classPath, folder)];
    return compare(jdk, count ?? seeds.length, caseAt, ...judges);
  });
}

function compare(jdk, count, caseAt, tazza, hotSpot) {
  const verdicts = {};
  const differences = [];
  for (let first = 0; first < count; first += BATCH) {
    const cases = Array.from({ length: Math.min(BATCH, count - first) }, (_, i) => caseAt(first + i));
    hotSpot(cases.map(({ bytes }) => bytes)).forEach((theirs, i) => {
      const verdict = theirs.error ?? 'accepted';
      verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
      const ours = tazza(cases[i].bytes);
      const kind = differenceOf(ours, theirs);
      if (!kind) return;
      const difference = { number: first + i, ...cases[i], kind, ours, theirs };
      differences.push({ ...difference, explanation: explain(difference, tazza, jdk) });
    });
  }
  return { verdicts, differences };
}
