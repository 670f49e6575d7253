// What a policy lets Java do with each spelling of a path.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

const { createVm } = await import(process.argv[2]);
const getShortPath = createRequire(import.meta.url)('koffi')
  .load('kernel32')
  .func('uint32 GetShortPathNameW(str16, void *, uint32)');
function short(path) {
  const buffer = Buffer.alloc(1024);
  return buffer.toString('utf16le', 0, 2 * getShortPath(resolve(path), buffer, 512));
}

for (const folder of ['Given Input', 'Given Output/The Cache/vm', 'Not Given'])
  fs.mkdirSync(folder, { recursive: true });
for (const folder of ['Given Input', 'Not Given']) fs.writeFileSync(`${folder}/a.txt`, folder);
process.env.TAZZA_CACHE_DIR = resolve('Given Output/The Cache');

for (const memory of [false, true]) {
  const vm = await createVm({ policy: { read: ['given input'], write: ['Given Output'], memory } });
  const [Files, Path, Output] = await Promise.all(
    ['nio.file.Files', 'nio.file.Path', 'io.FileOutputStream'].map((name) => vm.loadClass(`java.${name}`)),
  );
  const read = async (path) => Files.readString(await Path.of(path));
  const write = async (path) => (await (await new Output(path)).close(), 'written');
  const refusal = (error) => (/denied|NoSuchFile/i.test(error) ? 'no' : error);
  const show = async (name, action, ...paths) => {
    const outcomes = await Promise.all(paths.map((path) => action(path).catch(refusal)));
    console.log(`${name}: ${outcomes.join(', ')}`);
  };
  const drive = resolve('.').slice(0, 2);
  await show('read', read, 'GIVEN INPUT\\A.TXT', `${drive}Given Input/a.txt`, short('Given Input/a.txt'));
  await show('beside', read, 'Not Given\\a.txt', 'Given Input\\..\\Not Given\\a.txt', short('Not Given/a.txt'));
  await show('write', write, 'given output\\New', 'Given Input\\b', 'Given Output\\New:stream', 'Given Output\\CON');
  await show('cache', write, 'Given Output\\the cache\\VM\\x', `${short('Given Output/The Cache')}\\vm\\x`);
  await show(
    'real',
    async (path) => (await (await Path.of(path)).toRealPath()).endsWith('Given Input'),
    short('Given Input'),
  );
  await show('elsewhere', async (path) => (await write(path), (await read(path.toUpperCase())).length), 'scratch');
  await vm.dispose();
}
console.log(fs.readdirSync('Given Output').sort(), fs.existsSync('scratch'));
