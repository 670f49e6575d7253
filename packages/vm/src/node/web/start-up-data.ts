import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { PackedJdk } from '@tazza/jdk-shim/internal';
import { JImage } from '@tazza/loader/internal';
import { hollow } from '../../browser/hollow-class.ts';
import type { Bundle, Group, Manifest, Piece } from '../../browser/manifest.ts';
import { embed } from '../../embed/embedded-vm.ts';
import type { Launch, VmOptions } from '../../options.ts';
import { splitSnapshot } from '../../snapshot.ts';
import { Claims, deal, joined, type Range } from './ranges.ts';
import { type Reads, Recorder } from './recorder.ts';
import { COMMON_PACKAGES, SAMPLES } from './samples.ts';

/** As with the parts of the image: small enough to fetch for one class. */
const BUNDLE_SIZE = 2 ** 18;
const JAVAC_OPTIONS = ['-g', '-proc:none', '-encoding', 'UTF-8', '-cp', '.', '-d', '.'];

const main = (what: string, ...args: string[]): Launch & { what: string } => ({ kind: 'class', what, args });
const javac = (...args: string[]): Launch & { what: string } =>
  main('com.sun.tools.javac.Main', ...JAVAC_OPTIONS, ...args);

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

/**
 * Most of a snapshot is class files that a small program never reads, so they are left to the image.
 * Returns where that has them.
 */
async function buildSnapshot(recorder: Recorder, options: Partial<VmOptions>): Promise<Range[]> {
  const image = new JImage(recorder.image);
  const ranges: Range[] = [];
  await recorder.withVm(options, async ({ runtime: { area } }) => {
    const [, bytes] = [...recorder.cache].findLast(([key]) => key.startsWith('["snapshot"')) as [string, Uint8Array];
    const snapshot = splitSnapshot(bytes);
    for (const type of area.bootLoader.classRecords.map((record) => area.classAt(record))) {
      const original = type.hasFile ? image.find(type.name)?.bytes : undefined;
      // A compressed image has no such range.
      if (original?.buffer !== recorder.modules.buffer) continue;
      const place = snapshot.native.subarray(type.file.bytes.byteOffset).subarray(0, original.length);
      if (Buffer.compare(place, original) !== 0) continue;
      const position = original.byteOffset - recorder.modules.byteOffset;
      hollow(place, position);
      ranges.push([position, position + original.length]);
    }
  });
  return ranges;
}

/** In the order in which they get what several have read. A group may come more than once. */
async function recordGroups(recorder: Recorder): Promise<[Group, Reads][]> {
  const deterministic = { flags: new Map([['Deterministic', 'true']]) };
  const leftOut = [...(await buildSnapshot(recorder, {})), ...(await buildSnapshot(recorder, deterministic))];

  const compiler = await recorder.record(() => recorder.run(javac(...Object.keys(SAMPLES))));
  const common = await recorder.record(() => recorder.run(main('Common'), '.', deterministic));
  const start = await recorder.record(async () => {
    await recorder.run(main('Hello', 'é'), '/tmp:.:hello.jar');
    await recorder.run({ kind: 'jar', what: 'hello.jar', args: [] }, 'hello.jar:/tmp');
  });
  const packages = await recorder.record(() => readPackages(recorder));
  packages.ranges = [...packages.ranges, ...leftOut].sort((a, b) => a[0] - b[0]);

  // What javac shares with ordinary programs is kept apart, so that those do not inflate all of javac for it.
  const starts = new Set(compiler.ranges.map(([position]) => position));
  const shared = { ...compiler, ranges: common.ranges.filter(([position]) => starts.has(position)) };
  return [
    ['start', start],
    ['compiler', shared],
    ['compiler', compiler],
    ['common', common],
    ['common', packages],
  ];
}

/**
 * Writes into `folder` what makes a packed JDK quick to start in a browser, with an `image.json` that takes the place
 * of the packed JDK's own. It is good for this build of the VM alone.
 * @param home the JDK that was packed
 */
export async function writeStartUpData(home: string, packed: PackedJdk, folder: string): Promise<void> {
  const recorder = new Recorder(home, packed, SAMPLES);
  const bundles: Bundle[] = [];
  const cache: Record<string, Piece> = {};
  const groups: Record<Group, string[]> = { start: [], compiler: [], common: [] };
  const claims = new Claims(packed.size);

  for (const [group, reads] of await recordGroups(recorder)) {
    const files = groups[group];
    fs.mkdirSync(join(folder, group), { recursive: true });
    const write = async (bytes: Uint8Array): Promise<Piece> => {
      const file = `${group}/${files.length}.bin`;
      files.push(file);
      const compressed = await promisify(gzip)(bytes, { level: 9 });
      fs.writeFileSync(join(folder, file), compressed);
      return { file, size: compressed.length, isPacked: true };
    };
    for (const [key, bytes] of recorder.cache) if (reads.cacheKeys.has(key)) cache[key] ??= await write(bytes);
    // What was read at about the same time shares a bundle.
    const writing = deal(claims.take(reads.ranges), BUNDLE_SIZE)
      .map(joined)
      .map(async (ranges) => ({
        ...(await write(Buffer.concat(ranges.map((range) => recorder.modules.subarray(...range))))),
        ranges: ranges.flatMap(([start, end]) => [start, end - start]),
      }));
    bundles.push(...(await Promise.all(writing)));
    const known = Object.values(groups).flat();
    files.push(...[...reads.files].map((path) => `home/${path}`).filter((file) => !known.includes(file)));
  }
  const manifest: Manifest = { ...packed, bundles, cache, groups };
  fs.writeFileSync(join(folder, 'image.json'), JSON.stringify(manifest));
}
