import { fileURLToPath } from 'node:url';
import { compile, hotspot, share, tazza, testJdk, testJdks } from '@tazza/testkit';
import { expect, test } from 'vitest';

const SOURCES = ['Scenes', 'NoiseGlyphs', 'Corners', 'Hostile'].map((name) =>
  fileURLToPath(new URL(`drawing/${name}.java`, import.meta.url)),
);
const OPENED = ['sun.awt.image', 'sun.font', 'sun.java2d', 'sun.java2d.loops'];
const FLAGS = ['-Djava.awt.headless=true', ...OPENED.map((name) => `--add-opens=java.desktop/${name}=ALL-UNNAMED`)];
/** How many scenes of each kind make a batch. */
const BATCH = { shapes: 125, images: 75, text: 50, filters: 75 };

async function commandFor(...words) {
  return [...FLAGS, '-cp', await compile(SOURCES, { options: ['--release', '17'] }), ...words];
}

async function expectHotSpotsOutput(jdk, command, flags = []) {
  const [expected, actual] = await Promise.all([hotspot(command, { jdk }), tazza([...flags, ...command], { jdk })]);
  expect(expected.status).toBe(0);
  expect(actual.stdout.split('\n'), actual.stderr).toEqual(expected.stdout.split('\n'));
}

const batches = testJdks().flatMap((jdk) => [0, 1, 2, 3].map((batch) => ({ jdk, batch })));

test.each(share('scenes', batches, 1))(
  'random scenes have the pixels of JDK $jdk.feature: $batch',
  async ({ jdk, batch }) => {
    const scenes = Object.entries(BATCH).flatMap(([kind, count]) => [kind, String(batch * count), String(count)]);
    await expectHotSpotsOutput(jdk, await commandFor('Scenes', ...scenes));
  },
);

test('large images, far coordinates and the images of the toolkit are as on HotSpot', async () => {
  const jdk = testJdk();
  await expectHotSpotsOutput(jdk, await commandFor('-Xmx64m', 'Corners'), ['-XX:GC=semispace']);
});

test('a raster that does not fit its array is refused, and a long loop lets other threads run', async () => {
  const { stdout } = await tazza(await commandFor('-XX:+Deterministic', 'Hostile'));
  const refusals = 'ArrayIndexOutOfBoundsException ArrayIndexOutOfBoundsException ImagingOpException \n';
  expect(stdout).toBe(`${refusals.repeat(3)}others ran\n`);
});
