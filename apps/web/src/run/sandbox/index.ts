// A project's own collector is JavaScript from anywhere, and a VM calls it at once. So the whole VM goes in a sandbox.
import * as v from 'valibot';
import { download, eachAtOnce, keptUrls } from '../../downloads.ts';
import { entryOf } from '../../project/project.ts';
import script from '../../worker/sandboxed.ts?worker&url';
import type { FromWorker, LibraryFiles, LibraryIndex, Line, ToWorker } from '../protocol.ts';
import { runInFrame } from './frame.ts';
import { relay } from './relay.ts';

const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const paths = v.array(v.string());

/** Of the messages that the page acts on by their contents. */
const SHAPES: Record<string, v.GenericSchema> = {
  files: v.object({
    changes: v.object({
      written: v.array(v.tuple([v.string(), v.optional(v.instance(Uint8Array))])),
      removed: paths,
      emptyFolders: paths,
    }),
  }),
  output: v.object({ output: v.array(v.tuple([v.picklist(['out', 'err', 'in']), v.string()])) }),
  failed: v.object({ message: v.string(), place: v.optional(v.object({ line: count, column: v.number() })) }),
  display: v.object({ port: v.instance(MessagePort) }),
  lacks: v.object({ file: v.string() }),
};

/** By URL. A browser keeps large blobs on the disk. */
const blobs = new Map<string, Blob>();

/** All that a sandbox is given: what most programs use, and whatever else needs no download. */
async function libraryFor(
  index: LibraryIndex,
  lacking: string | undefined,
  receive: (message: FromWorker) => void,
): Promise<Map<string, Blob>> {
  const urlOf = (file: string): string => new URL(file, index.library).href;
  const extents = await Promise.all((['packages', 'modules', 'everything'] as const).map((it) => index.filesOf(it)));
  // A whole extent, so that the program begins again seldom, and cannot speak to the server by its choice of files.
  const needed = extents.find((files) => lacking === undefined || files.some(({ file }) => file === lacking));
  if (!needed || (lacking && blobs.has(urlOf(lacking)))) throw new Error('the sandbox asked for what it cannot lack');
  const all: LibraryFiles = [{ file: 'image.json', size: 0 }, ...extents[2]];
  const absent = (files: LibraryFiles): LibraryFiles => files.filter(({ file }) => !blobs.has(urlOf(file)));
  // A page without HTTPS has no cache.
  const kept = await keptUrls().catch(() => new Set());
  await eachAtOnce(
    absent(all)
      .map(({ file }) => urlOf(file))
      .filter((url) => kept.has(url)),
    async (url) => {
      const response = await caches.match(url);
      if (response) blobs.set(url, await response.blob());
    },
  );
  const missing = absent([all[0], ...needed]);
  const progress = { loaded: 0, total: missing.reduce((sum, { size }) => sum + size, 0) };
  await eachAtOnce(missing, async ({ file, size }) => {
    blobs.set(urlOf(file), await download(urlOf(file), size));
    progress.loaded += size;
    receive({ type: 'progress', ...progress });
  });
  return new Map(all.flatMap(({ file }) => (blobs.has(urlOf(file)) ? [[file, blobs.get(urlOf(file)) as Blob]] : [])));
}

export async function openSandbox(
  index: LibraryIndex,
  lacking: string | undefined,
  receive: (message: FromWorker) => void,
): Promise<Line> {
  const [code, files] = await Promise.all([blobs.get(script) ?? download(script), libraryFor(index, lacking, receive)]);
  blobs.set(script, code);
  const [inner, outer] = [new MessageChannel(), new MessageChannel()];
  relay(inner.port2, outer.port1);
  inner.port1.onmessage = ({ data }) => {
    const isSound = v.is(v.object({ type: v.string() }), data) && v.is(entryOf(SHAPES, data.type) ?? v.any(), data);
    receive(
      isSound ? (data as FromWorker) : { type: 'failed', message: 'the collector has tampered with its sandbox' },
    );
  };
  const end = runInFrame(code, outer.port2);
  outer.port1.postMessage({ type: 'open', library: index.library.href, groups: ['start'], files } satisfies ToWorker);
  return {
    postMessage: (message, ports) => inner.port1.postMessage(message, ports),
    terminate: () => (end(), inner.port1.close(), outer.port1.close()),
  };
}
