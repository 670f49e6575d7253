import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, newFolder, share, tazza, testJdks } from '@tazza/testkit';
import { expect, test } from 'vitest';

const jdks = testJdks();
const classes = await compile([new URL('Environment.java', import.meta.url)], { options: ['--release', '17'] });
const cache = join(newFolder(), 'cache');
const java = (args, options) => tazza(args, { jdk: jdks[0], cacheFolder: cache, ...options });

// Each of these builds snapshots of its own, which takes seconds.
const chosen = share('snapshot', ['other JDK', 'options', 'module path', 'warning', 'javac']);
const sometimes = (name) => test.runIf(chosen.includes(name));

/** The cache also holds the interpreter, which is small. */
function snapshots() {
  const folder = join(cache, 'vm');
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).size > 2 ** 20);
}

async function equalsColdBoot(jdk, flags, options) {
  const run = (option) => java(['-Xint', option, ...flags, 'Environment'], { jdk, ...options });
  const [warm, cold] = await Promise.all([run('-Xshare:auto'), run('-Xshare:off')]);
  expect(cold).toMatchObject({ status: 0, stdout: expect.stringContaining('\ndepth ') });
  expect(warm).toEqual(cold);
}

test('is built once, and again when it is damaged', async () => {
  const run = () => java(['-cp', classes, 'Environment', 'random']);
  const first = await run();
  const [file] = snapshots();
  const { ino } = statSync(file);
  const second = await run();
  expect(statSync(file).ino).toBe(ino);
  const [before, after] = [first, second].map(({ stdout }) => stdout.split(' '));
  expect(before).toHaveLength(3);
  before.forEach((value, index) => expect(after[index], 'the snapshot froze a seed').not.toBe(value));

  const bytes = readFileSync(file);
  bytes[bytes.length >> 1] ^= 1;
  for (const damaged of [bytes, bytes.subarray(0, 4099)]) {
    writeFileSync(file, damaged);
    expect(await run()).toMatchObject({ status: 0, stderr: '' });
    expect(readFileSync(file).equals(damaged)).toBe(false);
  }
});

test('serves any class path, folder, heap, stack, collector and property of the program', async () => {
  const before = snapshots();
  const flags = ['-Xmx48m', '-Xss3m', '-XX:GC=mark-compact', '-Dmine=ü', '-ea'];
  await equalsColdBoot(jdks[0], flags, { cwd: classes, env: { TZ: 'Asia/Tokyo', GREETING: 'hello' } });
  expect(snapshots()).toEqual(before);
});

const SECRET = 'hunter2';
const SECRETS = ['user.home', 'user.name', 'java.library.path', 'java.naming.security.credentials', 'password'].map(
  (name) => `-D${name}=/${SECRET}/${name}`,
);

sometimes('other JDK').each(share('snapshot JDK', jdks.slice(1)))('equals a cold boot on JDK $feature', (jdk) =>
  equalsColdBoot(jdk, ['-Xmx48m', '-cp', classes, ...SECRETS], { cwd: newFolder() }),
);

test('neither holds nor depends on a value that may be a secret', async () => {
  const before = snapshots();
  const folder = join(newFolder(), SECRET);
  mkdirSync(folder);
  const options = { cwd: classes, env: { LD_LIBRARY_PATH: `/${SECRET}`, TOKEN: SECRET } };
  await equalsColdBoot(
    jdks[0],
    ['-Xmx48m', '-cp', classes, ...SECRETS, `-Duser.dir=${folder}`, `-Djava.io.tmpdir=${folder}`],
    options,
  );
  // The library reads this one as it starts.
  await equalsColdBoot(jdks[0], ['-Xmx48m', '-cp', classes, `-Djdk.serialFilter=${SECRET}.*`], options);
  expect(snapshots()).toEqual(before);
  await equalsColdBoot(jdks[0], ['-Xmx48m', '-cp', classes, `-Djava.io.tmpdir=/${SECRET}`], options);
  const files = readdirSync(cache, { recursive: true }).map((name) => join(cache, name));
  expect(files.filter((path) => statSync(path).isFile() && readFileSync(path).includes(SECRET))).toEqual([]);
  expect(files.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test('is neither read from nor written to a folder that others can change', async () => {
  const cacheFolder = newFolder();
  mkdirSync(join(cacheFolder, 'vm'));
  chmodSync(join(cacheFolder, 'vm'), 0o777);
  expect(await java(['-cp', classes, 'Environment', 'random'], { cacheFolder })).toMatchObject({ status: 0 });
  expect(readdirSync(cacheFolder, { recursive: true })).toEqual(['vm']);
});

sometimes('options')('equals a cold boot when the library reads the options', async () => {
  const flags = [
    '-Duser.dir=/usr',
    '-Dfile.encoding=ISO-8859-1',
    '-XX:MaxDirectMemorySize=1m',
    '--limit-modules=java.sql',
  ];
  const options = { cwd: newFolder(), env: { LC_ALL: 'de_DE.UTF-8' } };
  await equalsColdBoot(jdks[0], [...flags, '-XX:ActiveProcessorCount=7', '-cp', classes], options);
});

sometimes('module path')('does not hold the module path', async () => {
  const cwd = newFolder();
  mkdirSync(join(cwd, 'modules'));
  const flags = ['-Xmx48m', '-p', 'modules', '-cp', classes];
  await equalsColdBoot(jdks[0], flags, { cwd });
  writeFileSync(join(cwd, 'modules/broken.jar'), 'no jar');
  const { status, stdout } = await java([...flags, 'Environment'], { cwd });
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('broken.jar') });
});

sometimes('warning')('does not swallow what the library prints as it starts', async () => {
  const command = ['--add-opens=no.such.module/p=ALL-UNNAMED', '-cp', classes, 'Environment', 'random'];
  const { stderr } = await hotspot(command);
  expect(stderr).toMatch(/^WARNING/);
  for (let run = 0; run < 2; run++) expect(await java(command)).toMatchObject({ status: 0, stderr });
});

test('is done without where the cache cannot be written', async () => {
  const cacheFolder = join(classes, 'Environment.class/cache');
  expect(await java(['-cp', classes, 'Environment', 'random'], { cacheFolder })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test('leaves the properties as HotSpot has them', async () => {
  const cwd = newFolder();
  const ownNames = /^(java\.vm\.(?!spec)|jdk\.image\.map\.all|sun\.management\.compiler|depth |direct )/;
  const command = ['-cp', classes, 'Environment'];
  const [actual, expected] = (
    await Promise.all([java(['-Xmx48m', ...command], { cwd }), hotspot(['-Xmx48m', ...command], { cwd })])
  ).map(({ stdout }) => stdout.split('\n').filter((line) => !ownNames.test(line)));
  expect(actual).toEqual(expected);
});

sometimes('javac')('of javac leaves nothing of its sample, and takes the environment from the run', async () => {
  const cwd = newFolder();
  const body = `System.out.println(System.getenv("GREETING") + System.getProperty("jdk.launcher.sourcefile")
    + java.util.TimeZone.getDefault().getID() + Object.class.getResource("Void.class").openStream().read());`;
  writeFileSync(
    join(cwd, 'Sample.java'),
    `class Sample { public static void main(String[] a) throws Exception { ${body} } }`,
  );
  const options = { cwd, env: { TZ: 'Asia/Tokyo', GREETING: 'hello' } };
  const expected = await hotspot(['Sample.java'], options);
  expect(expected.stdout).toMatch(/^hello.*Sample.javaAsia\/Tokyo202\n$/);
  expect(await java(['Sample.java'], options)).toEqual(expected);
  expect(snapshots().some((path) => readFileSync(path).includes('com/sun/tools/javac/comp/Attr'))).toBe(true);
});
