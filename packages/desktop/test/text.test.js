import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, hotspot, newFolder, share, tazza, testJdks } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { asAscii, asset, CFF, collectionOf, INDIC, saved, tableOf, TRUETYPE, TYPE1, without } from './fonts/files.js';

const unhinted = without(asset('DejaVuSerif.ttf'), 'fpgm', 'prep');
// Older releases of FreeType also ask how long the glyphs' programs are.
tableOf(unhinted, 'maxp').writeUInt16BE(0, 26);

const FONTS = {
  hinted: TRUETYPE,
  unhinted: saved('unhinted.ttf', unhinted),
  kerned: saved('kerned.ttf', without(TRUETYPE, 'GPOS')),
  collection: saved('two.ttc', collectionOf(INDIC, asset('DejaVuSansMono-Oblique.ttf'))),
  cff: CFF,
  indic: INDIC,
  type1: TYPE1,
  type1Ascii: saved('ascii.pfa', asAscii(TYPE1)),
  truncated: saved('short.ttf', readFileSync(INDIC).subarray(0, 5000)),
};

/** A machine with just these fonts, to HotSpot's fontconfig and to Tazza. */
function configuration() {
  const folder = newFolder();
  const installed = ['DejaVuSans.ttf', 'DejaVuSans-Bold.ttf', 'DejaVuSerif.ttf', 'DejaVuSansMono.ttf'].map(asset);
  for (const path of [...installed, INDIC, TYPE1]) copyFileSync(path, join(folder, basename(path)));
  const aliases = { sans: 'DejaVu Sans', serif: 'DejaVu Serif', monospace: 'DejaVu Sans Mono' };
  const rules = Object.entries(aliases).map(
    ([name, family]) => `<alias><family>${name}</family><prefer><family>${family}</family></prefer></alias>`,
  );
  return saved(
    'fonts.conf',
    `<fontconfig><dir>${folder}</dir><cachedir>${newFolder()}</cachedir>${rules.join('')}</fontconfig>`,
  );
}

const numbersIn = (text) => text.match(/-?\d[\d.E-]*/g).map(Number);
const farthest = (a, b) => Math.max(...numbersIn(a).map((value, i) => Math.abs(value - numbersIn(b)[i])));

/** The share of the ink that is elsewhere. */
function inkMoved(...pictures) {
  const [a, b] = pictures.map((picture) => Buffer.from(picture, 'base64'));
  return (
    a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.reduce((sum, value, i) => sum + value + b[i], 0)
  );
}

/** By kind of line: how far two are apart, and how far they may be. The JDKs differ in their releases of FreeType. */
const KINDS = {
  same: [(a, b) => Number(a !== b), 0],
  measure: [farthest, 0.05],
  pixel: [farthest, 1],
  picture: [inkMoved, 0.005],
  likeness: [inkMoved, 0.25],
};

test.each(share('text', testJdks()))('text is measured, shaped and drawn as on HotSpot $feature', async (jdk) => {
  const classes = await compile([fileURLToPath(new URL('fonts/Text.java', import.meta.url))], {
    options: ['--release', '17'],
  });
  const fonts = Object.entries(FONTS).map((entry) => entry.join('='));
  const command = (home) => [`-Duser.home=${home}`, '-Djava.awt.headless=true', '-cp', classes, 'Text', ...fonts];
  const [options, home] = [{ jdk, env: { FONTCONFIG_FILE: configuration() } }, newFolder()];
  const [theirs, ours] = await Promise.all([hotspot(command(newFolder()), options), tazza(command(home), options)]);
  expect([theirs.status, ours.status, ours.stderr]).toEqual([0, 0, '']);

  const [expected, actual] = [theirs, ours].map(({ stdout }) =>
    stdout
      .trim()
      .split('\n')
      .map((line) => line.split('|')),
  );
  expect(actual.map(([name]) => name)).toEqual(expected.map(([name]) => name));
  const wrong = expected.flatMap(([name, kind, values], i) => {
    const [distance, limit] = KINDS[kind];
    const apart = distance(values, actual[i][2]);
    return apart <= limit ? [] : [`${name} is ${apart} off: ${values.slice(0, 200)} ${actual[i][2].slice(0, 200)}`];
  });
  expect(wrong).toEqual([]);
  expect(readdirSync(home), "HotSpot's cache of fonts is left alone").toEqual([]);
});
