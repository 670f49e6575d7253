import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { PackedJdk } from '@tazza/jdk-shim';
import { JImage } from '@tazza/loader';
import type { Bundle, Group, Manifest, Piece } from '../../browser/manifest.ts';
import { embed } from '../../embed/embedded-vm.ts';
import type { Launch } from '../../options.ts';
import { deal, type Range, subtract } from './ranges.ts';
import { type Reads, Recorder } from './recorder.ts';
import { COMMON_FOLDERS, SAMPLES } from './samples.ts';

/** As with the parts of the image: small enough to fetch for one class. */
const BUNDLE_SIZE = 2 ** 18;

const main = (what: string, ...args: string[]): Launch & { what: string } => ({ kind: 'class', what, args });
const javac = (...args: string[]): Launch & { what: string } => main('com.sun.tools.javac.Main', '-g', ...args);

/** Only the library can list its image. */
function readFolders(recorder: Recorder): Promise<void> {
  const image = new JImage(recorder.image);
  return recorder.withVm({}, async (vm) => {
    const { sync } = embed(vm);
    const [Files, Path, URI] = ['nio.file.Files', 'nio.file.Path', 'net.URI'].map((name) =>
      sync.loadClass(`java.${name}`),
    );
    for (const folder of COMMON_FOLDERS) {
      const root = Path.of(URI.create(`jrt:/${folder}`));
      for (const path of Files.exists(root) ? Files.walk(root) : []) {
        const [, , module, ...names] = String(path).split('/');
        image.findIn(module, names.join('/'));
      }
    }
  });
}

async function recordGroups(recorder: Recorder): Promise<Record<Group, Reads>> {
  // What it takes to build the snapshots is in no group.
  const deterministic = { flags: new Map([['Deterministic', 'true']]) };
  for (const options of [{}, deterministic]) await recorder.withVm(options, async () => {});

  const compiler = await recorder.record(() => recorder.run(javac(...Object.keys(SAMPLES))));
  const common = await recorder.record(async () => {
    await recorder.run(main('Common'), '.', deterministic);
    await readFolders(recorder);
  });
  const start = await recorder.record(async () => {
    await recorder.run(main('Hello'));
    await recorder.run({ kind: 'jar', what: 'hello.jar', args: [] }, 'hello.jar');
  });
  return { start, compiler, common };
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
  const taken: Range[] = [];

  for (const [group, reads] of Object.entries(await recordGroups(recorder)) as [Group, Reads][]) {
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
    const writing = deal(subtract(reads.ranges, taken), BUNDLE_SIZE).map(async (ranges) => ({
      ...(await write(Buffer.concat(ranges.map((range) => recorder.modules.subarray(...range))))),
      ranges: ranges.flatMap(([start, end]) => [start, end - start]),
    }));
    bundles.push(...(await Promise.all(writing)));
    taken.push(...subtract(reads.ranges, []));
    const known = Object.values(groups).flat();
    files.push(...[...reads.files].map((path) => `home/${path}`).filter((file) => !known.includes(file)));
  }
  const manifest: Manifest = { ...packed, bundles, cache, groups };
  fs.writeFileSync(join(folder, 'image.json'), JSON.stringify(manifest));
}
