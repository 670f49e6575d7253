import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { builtInCollectors } from '@tazza/heap-gc';
import { shippedFiles } from '@tazza/jdk-shim/node';
import { bytesFile, JImageIndex } from '@tazza/loader';
import { BrowserHost } from '@tazza/natives/browser';
import { newFolder, testJdk } from '@tazza/testkit';
import { createVm, defaultOptions } from '@tazza/vm';
import { browserParts } from '@tazza/vm/browser';
import { writeStartUpData } from '@tazza/vm/node';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Javac, JAVAC_PROPERTIES, openLibrary, provideClassPathEntry } from '../src/index.ts';
import { recordStartUpData } from '../src/node/index.ts';

const { home, feature, runtimeVersion } = testJdk();
const folder = newFolder();
const asked = [];
const server = createServer(({ url }, response) => {
  asked.push(url.slice(1));
  if (existsSync(join(folder, url))) response.end(readFileSync(join(folder, url)));
  else response.writeHead(404).end();
});
let url;

function serve(path, contents) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), contents);
  return contents.length;
}

// The server has none of the image's parts, so a VM can read only what was recorded.
beforeAll(async () => {
  const files = Object.fromEntries(
    [...shippedFiles(home)].map(([path, bytes]) => [path, serve(`home/${path}`, bytes)]),
  );
  const { size } = statSync(join(home, 'lib/modules'));
  await writeStartUpData(home, { format: 1, feature, runtimeVersion, size, partSize: size, parts: [1], files }, folder);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  url = new URL(`http://127.0.0.1:${server.address().port}`);
  vi.stubGlobal('location', url);
});
afterAll(() => (vi.unstubAllGlobals(), server.closeAllConnections(), server.close()));

async function start(groups, properties, host) {
  const readFile = (file) => (asked.push(file), readFileSync(join(folder, file)));
  const library = await openLibrary(url, { isOwnBuild: true, readFile });
  await library.preload(groups);
  asked.length = 0;
  const options = { ...defaultOptions(), properties: new Map(Object.entries(properties)) };
  const vm = await createVm(browserParts(library, host, options, await builtInCollectors[options.collector]()));
  onTestFinished(() => vm.dispose());
  return vm;
}

test('what was recorded compiles a small program, and the first group alone runs it', async () => {
  const compiling = new BrowserHost({ workingDirectory: '/tmp/javac' });
  const javac = new Javac(await start(['start', 'compiler'], JAVAC_PROPERTIES, compiling), compiling);
  const source = 'class Main { public static void main(String[] args) { System.out.println(6 * 7); } }';
  const { classes, messages } = await javac.compile({ files: { 'Main.java': source }, options: ['-cp', '.'] });
  expect(messages).toBe('');
  await expect(javac.compile({ files: [source] })).rejects.toThrow(TypeError);

  const output = [];
  const running = new BrowserHost({ stdout: (bytes) => output.push(bytes) });
  running.files.put('Main.class', classes['Main.class']);
  const vm = await start(['start'], { 'java.class.path': '.' }, running);
  expect(await vm.launch({ kind: 'class', what: 'Main', args: [] })).toBe(0);
  expect(Buffer.concat(output).toString()).toBe('42\n');
  expect(asked).toEqual([]);
});

test("a class of Swing needs only the desktop's bundles", async () => {
  const vm = await start(['start'], {}, new BrowserHost());
  asked.length = 0;
  expect(vm.runtime.classes.boot('javax/swing/JFrame').name).toBe('javax/swing/JFrame');
  expect([asked[0], asked.filter((file) => !file.startsWith('desktop/'))]).toEqual(['desktop/0.bin', []]);
});

test('a program without windows never turns to those bundles', () => {
  const [start, end] = JSON.parse(readFileSync(join(folder, 'image.json'), 'utf8')).desktop.span;
  const resources = [...new JImageIndex(bytesFile(readFileSync(join(home, 'lib/modules'))), 'modules').resources()];
  const within = resources.filter(([, { position }]) => position >= start && position < end);
  expect([new Set(within.map(([module]) => module)), within.length > 4000]).toEqual([new Set(['java.desktop']), true]);
});

test('a group is fetched once, and its progress ends at its size', async () => {
  const onProgress = vi.fn();
  const library = await openLibrary(url, { onProgress });
  asked.length = 0;
  await library.preload(['start']);
  await library.preload(['start']);
  const files = library.filesOf(['start']);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  expect(asked.toSorted()).toEqual(files.map(({ file }) => file).toSorted());
  expect(onProgress).toHaveBeenLastCalledWith(total, total);
});

test("a font's names and characters are read without downloading it", async () => {
  const readFile = (file) => (asked.push(file), readFileSync(join(folder, file)));
  const font = (await openLibrary(url, { readFile })).files.get('lib/assets/DejaVuSerif.ttf');
  asked.length = 0;
  const directory = Buffer.from(font.read(0, 12 + 16 * font.read(5, 1)[0]));
  const rangeOf = (tag) => [8, 12].map((field) => directory.readUInt32BE(directory.indexOf(tag) + field));
  const [name, cmap] = ['name', 'cmap'].map((tag) => Buffer.from(font.read(...rangeOf(tag))));
  expect(asked).toEqual(['assets/font-headers.bin']);
  const whole = Buffer.from(font.read(0, font.size));
  expect(asked).toEqual(['assets/font-headers.bin', 'assets/DejaVuSerif.ttf.bin']);
  expect([whole.indexOf(name), whole.indexOf(cmap)]).toEqual([rangeOf('name')[0], rangeOf('cmap')[0]]);
});

test('a failed download names the file and the cause', async () => {
  serve('page/image.json', '<!doctype html>');
  serve('future/image.json', '{"format": 2}');
  await expect(openLibrary(new URL('page', url))).rejects.toThrow('page/image.json (the server has no class library');
  await expect(openLibrary(new URL('future', url))).rejects.toThrow('it is for another version of Tazza');
  await expect((await openLibrary(url)).preload(['modules'])).rejects.toThrow('modules/0.bin (HTTP status 404)');
  const readFile = (file) => (file === 'image.json' ? readFileSync(join(folder, file)) : new Uint8Array(3));
  const { image } = await openLibrary(url, { readFile });
  expect(() => image.read(0, 4)).toThrow('(it is damaged)');
});

test('a class path entry that is not among the files is a jar to download', async () => {
  const host = new BrowserHost();
  host.files.put('here.jar', '');
  const emptyZip = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));
  serve('lib/there.jar', emptyZip);
  expect(await provideClassPathEntry(host, 'here.jar', 0)).toBe('here.jar');
  expect(await provideClassPathEntry(host, 'lib/there.jar', 1)).toBe('/opt/jars/1/there.jar');
  expect(host.files.readTree('/opt/jars').get('1/there.jar')).toEqual(emptyZip);
  await expect(provideClassPathEntry(host, 'image.json', 2)).rejects.toThrow('it is not a jar');
});

test('a wrong argument gets a TypeError that says what was expected', async () => {
  await expect(openLibrary('library')).rejects.toThrow(new TypeError("the library's folder must be a URL object"));
  await expect((await openLibrary(url)).preload(['all'])).rejects.toThrow(
    /^groups must be an array of start, compiler/,
  );
  await expect(recordStartUpData(home, {}, folder)).rejects.toThrow(TypeError);
  expect(() => new Javac()).toThrow(new TypeError('Javac takes a VM and its BrowserHost'));
});
