import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder } from '@tazza/testkit';
import { provideFile } from '../../../../tools/setup/jars.js';
import { assetPaths } from '../../src/node/assets.ts';

export const asset = (name) => assetPaths().get(name);

export const TRUETYPE = asset('DejaVuSans.ttf');
export const CFF = provideFile('fonts-cantarell', 'usr/share/fonts/opentype/cantarell/Cantarell-Regular.otf');
export const TYPE1 = provideFile('xfonts-scalable', 'usr/share/fonts/X11/Type1/c0648bt_.pfb');
export const INDIC = provideFile('fonts-lohit-deva', 'usr/share/fonts/truetype/lohit-devanagari/Lohit-Devanagari.ttf');

/** Where each table's record is in a font's directory, by its tag. */
export function recordsOf(font) {
  const starts = Array.from({ length: font.readUInt16BE(4) }, (_, i) => 12 + 16 * i);
  return new Map(starts.map((at) => [font.toString('latin1', at, at + 4), at]));
}

export function tableOf(font, tag) {
  const at = recordsOf(font).get(tag);
  return font.subarray(font.readUInt32BE(at + 8)).subarray(0, font.readUInt32BE(at + 12));
}

export function without(path, ...tags) {
  const font = readFileSync(path);
  for (const tag of tags) font.write('x', recordsOf(font).get(tag) + 3);
  return font;
}

export function collectionOf(...paths) {
  const header = Buffer.alloc(12 + 4 * paths.length, 'ttcf\0\x01\0\0\0\0\0\0');
  header.writeUInt32BE(paths.length, 8);
  return paths.reduce((file, path, i) => {
    const font = readFileSync(path);
    for (const at of recordsOf(font).values()) font.writeUInt32BE(font.readUInt32BE(at + 8) + file.length, at + 8);
    file.writeUInt32BE(file.length, 12 + 4 * i);
    return Buffer.concat([file, font]);
  }, header);
}

/** A PFB file as a PFA file, whose secret part is in hexadecimal. */
export function asAscii(path) {
  const file = readFileSync(path);
  let text = '';
  for (let at = 0; file[at + 1] !== 3;) {
    const encoding = file[at + 1] === 2 ? 'hex' : 'latin1';
    text += `${file.toString(encoding, at + 6, (at += 6 + file.readUInt32LE(at + 2)))}\n`;
  }
  return Buffer.from(text, 'latin1');
}

export function saved(name, bytes) {
  const path = join(newFolder(), name);
  writeFileSync(path, bytes);
  return path;
}
