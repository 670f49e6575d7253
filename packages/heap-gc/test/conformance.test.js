import { share } from '@tazza/testkit';
import { describe, test } from 'vitest';
import { builtInCollectors } from '../src/index.ts';
import { nodeWorkers } from '../src/node/index.ts';
import { conformanceChecks } from '../src/testing/index.ts';

const steps = Number(process.env.STEPS ?? 4000);
const collecting = Object.keys(builtInCollectors).filter((name) => name !== 'epsilon');

// On one thread, `parallel` is `serial`.
describe.each(collecting.filter((name) => name !== 'parallel'))('%s', (name) => {
  // Each always has the random program under verification, and one of the other two.
  const checks = [...share(name, conformanceChecks.slice(0, 2)), ...conformanceChecks.slice(2)];
  test.each(checks)('$name', async ({ run }) => run(await builtInCollectors[name](), { steps }));
});

const stressed = conformanceChecks.find(({ name }) => name.endsWith('under stress'));
const seeds = Array.from({ length: 20 }, (_, index) => index + 2);

test.each(
  share(
    'long runs',
    collecting.flatMap((name) => seeds.map((seed) => [name, seed])),
  ),
)('%s passes verification after each pause of a long program, with seed %i', async (name, seed) =>
  stressed.run(await builtInCollectors[name](), { seed }),
);

describe('g1 with so short a goal that it refines cards', () => {
  const options = { seed: 2, settings: { MaxGCPauseMillis: '1', Deterministic: 'true' } };
  test.each(share('refinement', conformanceChecks.slice(0, 3)))('$name', async ({ run }) =>
    run(await builtInCollectors.g1(), options),
  );
});

describe('parallel on three threads', () => {
  const options = { steps, workers: nodeWorkers(), settings: { ParallelGCThreads: '3' } };
  test.each(conformanceChecks)('$name', async ({ run }) => run(await builtInCollectors.parallel(), options));
});
