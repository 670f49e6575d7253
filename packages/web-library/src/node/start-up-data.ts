import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { embed } from '@tazza/embed';
import { type PackedJdk, partFile } from '@tazza/jdk-shim';
import { JImage, JImageIndex, VmError } from '@tazza/loader';
import { type CompileJob, Javac, JAVAC_PROPERTIES } from '../javac.ts';
import type { Bundle, DesktopBundles, Group, Manifest, Piece } from '../manifest.ts';
import { Claims, deal, joined, type Range } from './ranges.ts';
import { type Launch, type Reads, Recorder, type StartVm } from './recorder.ts';
import { COMMON_FILES, COMMON_MODULES, COMMON_PACKAGES, SAMPLES, WINDOWS } from './samples.ts';

/** Small enough to fetch for one class. */
const BUNDLE_SIZE = 2 ** 19;
/** For what is all needed anyway: each request costs a browser as much as some hundred kilobytes do. */
const LARGE_BUNDLE_SIZE = 2 ** 22;
const FOR_JAVAC = { properties: JAVAC_PROPERTIES };

const main = (what: string, ...args: string[]): Launch => ({ kind: 'class', what, args });

/** Each job after the first is prepared for. The recorder is left with the last one's sources and classes. */
function compile(recorder: Recorder, ...jobs: CompileJob['files'][]): Promise<void> {
  return recorder.withVm(FOR_JAVAC, async (vm, host) => {
    const javac = new Javac(vm, host);
    for (const files of jobs) {
      await javac.prepare();
      const { isOk, messages, classes } = await javac.compile({ files, options: ['-cp', '.'] });
      if (!isOk) throw new VmError(`javac failed on ${Object.keys(files)}:\n${messages}`);
      for (const [path, bytes] of Object.entries(classes)) host.files.put(path, bytes);
    }
  });
}

/** Only the library can list its image. */
function readPackages(recorder: Recorder): Promise<void> {
  const image = new JImage(recorder.image);
  return recorder.withVm({}, async (vm) => {
    const { sync } = embed(vm);
    const [Files, Path, URI] = ['nio.file.Files', 'nio.file.Path', 'net.URI'].map((name) =>
      sync.loadClass(`java.${name}`),
    );
    for (const folder of COMMON_PACKAGES) {
      const root = Path.of(URI.create(`jrt:/${folder}`));
      for (const path of Files.exists(root) ? Files.list(root) : []) {
        const [, , module, ...names] = String(path).split('/');
        image.findIn(module, names.join('/'));
      }
    }
  });
}

/** The index, and every resource of the common modules. */
function rangesOfModules({ image }: Recorder): Range[] {
  const resources = [...new JImageIndex(image, 'lib/modules').resources()];
  const endOfIndex = resources.reduce((least, [, { position }]) => Math.min(least, position), Infinity);
  return resources
    .filter(([module]) => COMMON_MODULES.includes(module))
    .map(([, { position, storedSize }]): Range => [position, position + storedSize])
    .concat([[0, endOfIndex]]);
}

/** The parts of the packed image that have some of these bytes. */
function partsWith(ranges: readonly Range[], { partSize }: PackedJdk): string[] {
  const indexes = new Set<number>();
  for (const [start, end] of ranges) for (let i = Math.floor(start / partSize); i * partSize < end; i++) indexes.add(i);
  return [...indexes].sort((a, b) => a - b).map(partFile);
}

interface Stage {
  readonly group: Group;
  readonly reads: Reads;
  /** See {@link Piece.isReadAtOnce}. */
  readonly isReadAtOnce?: true;
  readonly bundleSize?: number;
}

/** In the order in which they get what several have read. */
async function recordStages(recorder: Recorder): Promise<Stage[]> {
  const deterministic = { isDeterministic: true };
  const building = await recorder.record(async () => {
    for (const options of [{}, deterministic, FOR_JAVAC]) await recorder.withVm(options, async () => {});
  });

  const plain = { 'Plain.java': SAMPLES['Plain.java'] };
  const compilingHello = await recorder.record(() => compile(recorder, plain, plain));
  const compiling = await recorder.record(() => compile(recorder, SAMPLES, SAMPLES));
  const common = await recorder.record(() => recorder.run(main('Common'), '.', deterministic));
  const rarer = await recorder.record(() => recorder.run(main('Common', 'all'), '.', deterministic));
  const start = await recorder.record(async () => {
    await recorder.run(main('Plain'));
    await recorder.run(main('app.Hello', 'é'), '/tmp:.:hello.jar');
    for (const jar of ['hello.jar', 'hé llo.jar'])
      await recorder.run({ kind: 'jar', what: jar, args: [] }, `${jar}:/tmp`);
  });
  const packages = await recorder.record(() => readPackages(recorder));
  // A snapshot leaves its class files to the image.
  packages.ranges = [...packages.ranges, ...building.ranges].sort((a, b) => a[0] - b[0]);

  // What javac shares with ordinary programs is kept apart, so that those do not fetch all of javac for it.
  const starts = new Set(compilingHello.ranges.map(([position]) => position));
  const shared = { ...compilingHello, ranges: common.ranges.filter(([position]) => starts.has(position)) };
  return [
    { group: 'start', reads: start, isReadAtOnce: true, bundleSize: LARGE_BUNDLE_SIZE },
    { group: 'compiler', reads: shared, isReadAtOnce: true },
    { group: 'compiler', reads: compilingHello, isReadAtOnce: true, bundleSize: LARGE_BUNDLE_SIZE },
    // Only a debugger wants the deterministic snapshot.
    { group: 'common', reads: { ...common, cacheKeys: new Set() } },
    { group: 'common', reads: compiling },
    { group: 'packages', reads: rarer },
    { group: 'packages', reads: packages },
  ];
}

const flat = (ranges: readonly Range[]): number[] => ranges.flatMap(([start, end]) => [start, end - start]);

/** The longest stretch of the image that has only this module. A few of its resources lie among those that every start reads. */
function spanOf(module: string, { image }: Recorder): Range | undefined {
  const own = [...new JImageIndex(image, 'lib/modules').resources()].filter(([name]) => name === module);
  const stretches = joined(own.map(([, { position, storedSize }]) => [position, position + storedSize]));
  return stretches.sort((a, b) => b[1] - b[0] - (a[1] - a[0])).at(0);
}

/** Undefined if the JDK has no such module. */
async function writeDesktopBundles(
  recorder: Recorder,
  start: Reads,
  folder: string,
): Promise<DesktopBundles | undefined> {
  const span = spanOf('java.desktop', recorder);
  if (!span) return undefined;
  await compile(recorder, WINDOWS);
  const reads = await recorder.record(() => recorder.run(main('Windows'), '.', { hasDisplay: true }));
  const claims = new Claims(recorder.modules.length);
  claims.take(start.ranges);
  // Dealt from the end, so that what a first key needs comes with what the first paint does.
  const always = deal(claims.take(reads.ranges.slice(0, reads.beforeOutput)).reverse(), LARGE_BUNDLE_SIZE / 2);
  const lists = [...always.reverse(), ...deal(claims.take(reads.ranges), BUNDLE_SIZE / 2)].map(joined);
  const contents = lists.map((ranges) => Buffer.concat(ranges.map((range) => recorder.modules.subarray(...range))));
  fs.mkdirSync(join(folder, 'desktop'), { recursive: true });
  const writing = [JSON.stringify(lists.map(flat)), ...contents].map(async (bytes, index) => {
    const compressed = await promisify(gzip)(bytes, { level: 9 });
    fs.writeFileSync(join(folder, `desktop/${index}.bin`), compressed);
    return compressed.length;
  });
  return { span, sizes: await Promise.all(writing) };
}

/**
 * Writes into `folder` what makes a packed JDK quick to start in a browser, with an `image.json` that takes the place
 * of the packed JDK's own. It is good for this build of the VM alone.
 * @param home the JDK that was packed
 */
export async function recordStartUpData(
  home: string,
  packed: PackedJdk,
  folder: string,
  startVm: StartVm,
): Promise<void> {
  if (packed?.format !== 1) throw new TypeError('packed must be the image.json that packJdk wrote, parsed');
  if (typeof startVm !== 'function') throw new TypeError('startVm must be a function that starts a VM on a library');
  const recorder = new Recorder(home, packed, startVm);
  const bundles: Bundle[] = [];
  const cache: Record<string, Piece> = {};
  const groups: Record<Group, string[]> = { start: [], compiler: [], common: [], packages: [], modules: [] };
  const claims = new Claims(packed.size);

  const stages = await recordStages(recorder);
  for (const { group, reads, isReadAtOnce, bundleSize = BUNDLE_SIZE } of stages) {
    const files = groups[group];
    fs.mkdirSync(join(folder, group), { recursive: true });
    const write = async (bytes: Uint8Array): Promise<Piece> => {
      const file = `${group}/${files.length}.bin`;
      files.push(file);
      const compressed = await promisify(gzip)(bytes, { level: 9 });
      fs.writeFileSync(join(folder, file), compressed);
      return { file, size: compressed.length, isPacked: true, isReadAtOnce };
    };
    for (const [key, bytes] of recorder.cache) if (reads.cacheKeys.has(key)) cache[key] ??= await write(bytes);
    // What was read at about the same time shares a bundle.
    const writing = deal(claims.take(reads.ranges), bundleSize)
      .map(joined)
      .map(async (ranges) => ({
        ...(await write(Buffer.concat(ranges.map((range) => recorder.modules.subarray(...range))))),
        ranges: flat(ranges),
      }));
    bundles.push(...(await Promise.all(writing)));
    const known = Object.values(groups).flat();
    files.push(...[...reads.files].map((path) => `home/${path}`).filter((file) => !known.includes(file)));
  }
  const grouped = Object.values(groups).flat();
  const homeFiles = Object.keys(packed.files).flatMap((path) => (COMMON_FILES.test(path) ? `home/${path}` : []));
  groups.modules = [
    ...partsWith(claims.take(rangesOfModules(recorder)), packed),
    ...homeFiles.filter((file) => !grouped.includes(file)),
  ];
  const desktop = await writeDesktopBundles(recorder, stages[0].reads, folder);
  const manifest: Manifest = { ...packed, bundles, desktop, cache, groups };
  fs.writeFileSync(join(folder, 'image.json'), JSON.stringify(manifest));
}
