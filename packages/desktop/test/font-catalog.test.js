import { readFileSync } from 'node:fs';
import { BrowserHost } from '@tazza/natives/browser';
import { expect, test } from 'vitest';
import { Catalog } from '../src/fonts/catalog/catalog.ts';
import { FREE_FONTS } from '../src/fonts/catalog/free-fonts.ts';
import { asset, CFF, collectionOf, INDIC, tableOf, TYPE1 } from './fonts/files.js';

/** Cantarell, by another name that is no longer. */
function named(family) {
  const font = readFileSync(CFF);
  const [names, old] = [tableOf(font, 'name'), Buffer.from('Cantarell', 'utf16le').swap16()];
  for (let at; (at = names.indexOf(old)) >= 0;) Buffer.from(family.padEnd(9), 'utf16le').swap16().copy(names, at);
  return font;
}

function machine(files, { osName = 'Linux', environment = {}, prepare } = {}) {
  const host = new BrowserHost();
  for (const name of Object.values(FREE_FONTS).flat()) host.files.put(`/free/${name}`, readFileSync(asset(name)));
  for (const [path, contents] of Object.entries(files)) host.files.put(path, contents);
  prepare?.(host.files);
  // Windows' paths, over files that have POSIX's.
  const translate =
    (method) =>
    (path, ...rest) =>
      host.files[method](path.replace('C:', '').replaceAll('\\', '/'), ...rest);
  const methods = ['status', 'open', 'list', 'realPath'].map((method) => [method, translate(method)]);
  const view = {
    files: Object.fromEntries(methods),
    platform: () => ({ osName, userHome: '/home/zoë' }),
    environment: () => environment,
  };
  const catalog = new Catalog(view, (name) => `/free/${name}`);
  while (catalog.readNext());
  const choose = (generic, wanted) =>
    catalog.choose({ generic, isBold: false, isItalic: false, language: 'en', ...wanted });
  return { catalog, choose, first: (...wanted) => choose(...wanted)[0].path };
}

test('with no font on the machine, the free ones serve every style and stand in for each other', () => {
  const { choose, first } = machine({});
  expect(first('sans-serif')).toBe('/free/DejaVuSans.ttf');
  expect(first('serif', { isItalic: true })).toBe('/free/DejaVuSerif-Italic.ttf');
  expect(first('monospace', { isBold: true, isItalic: true })).toBe('/free/DejaVuSansMono-BoldOblique.ttf');
  expect(choose('serif').map(({ fullName }) => fullName)).toContain('DejaVu Sans');
});

test('without fontconfig, the usual folders are searched past links in circles and broken files', () => {
  const files = {
    '/home/zoë/.fonts/my fonts/a.otf': named('Noto Sans'),
    '/usr/share/fonts/deep/er/b.ttc': collectionOf(INDIC, CFF),
    '/usr/share/fonts/c.pfb': readFileSync(TYPE1),
    '/usr/share/fonts/empty.ttf': '',
    '/usr/share/fonts/short.ttf': readFileSync(INDIC).subarray(0, 300),
    '/usr/share/fonts/folder.ttf/x': '',
  };
  const { catalog, choose, first } = machine(files, {
    prepare: (all) => all.symbolicLink('..', '/usr/share/fonts/deep/up'),
  });
  expect(first('sans-serif')).toBe('/home/zoë/.fonts/my fonts/a.otf');
  expect(first('serif')).toBe('/free/DejaVuSerif.ttf');
  expect(choose('sans-serif').map(({ family }) => family)).toEqual(['Noto Sans', 'Lohit Devanagari']);
  expect(choose('sans-serif', { language: 'hi-IN' })[0].family).toBe('Lohit Devanagari');
  expect(catalog.lookUp('CANTARELL')).toEqual({ englishName: 'Cantarell', paths: ['/usr/share/fonts/deep/er/b.ttc'] });
  expect(catalog.lookUp('other').paths).toEqual(['/usr/share/fonts/c.pfb']);
});

test("fontconfig's files give the folders, and the order of the families", () => {
  const config = (text) =>
    `<?xml version="1.0"?><!DOCTYPE fontconfig SYSTEM "fonts.dtd"><fontconfig>${text}</fontconfig>`;
  const prefer = (family) => config(`<alias><family>serif</family><prefer><family>${family}</family></prefer></alias>`);
  const files = {
    '/etc/fonts/fonts.conf': config(
      '<dir>/a &amp; b</dir><dir prefix="xdg">fonts</dir><include>conf.d</include><include>fonts.conf</include>',
    ),
    '/etc/fonts/conf.d/10-broken.conf': '<fontconfig><alias>',
    '/etc/fonts/conf.d/11-deep.conf': '<a>'.repeat(50_000),
    '/etc/fonts/conf.d/20-first.conf': prefer('one'),
    '/etc/fonts/conf.d/30-second.conf': prefer('Two'),
    '/etc/fonts/conf.d/40-language.conf': config(`<match>
      <test name="lang"><string>fr</string></test><test name="family"><string>serif</string></test>
      <edit name="family" mode="prepend_first"><string>Two</string></edit></match>`),
    '/a & b/2.otf': named('Two'),
    '/data/fonts/1.otf': named('One'),
    '/usr/share/fonts/unlisted.otf': named('Noto Sans'),
  };
  const { first } = machine(files, { environment: { XDG_DATA_HOME: '/data' } });
  expect(first('serif')).toBe('/data/fonts/1.otf');
  expect(first('serif', { language: 'fr-CA' })).toBe('/a & b/2.otf');
  expect(first('sans-serif')).toBe('/free/DejaVuSans.ttf');
});

test('macOS and Windows have folders and families of their own', () => {
  const files = { '/System/Library/Fonts/Supplemental/m.otf': named('Menlo'), '/WIN/Fonts/a.otf': named('Arial') };
  expect(machine(files, { osName: 'Mac OS X' }).first('monospace')).toBe('/System/Library/Fonts/Supplemental/m.otf');
  expect(machine(files, { osName: 'Windows 11', environment: { SystemRoot: 'C:\\WIN' } }).first('sans-serif')).toBe(
    '/WIN/Fonts\\a.otf',
  );
});
