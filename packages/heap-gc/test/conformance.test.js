import { describe, test } from 'vitest';
import { builtInCollectors } from '../src/index.ts';
import { conformanceChecks } from '../src/testing/index.ts';

const collecting = Object.keys(builtInCollectors).filter((name) => name !== 'epsilon');

describe.each(collecting)('%s', (name) => {
  test.each(conformanceChecks)('$name', async ({ run }) => run(await builtInCollectors[name]()));
});
