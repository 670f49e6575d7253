// A project as it is stored, and as a link has it. Each keeps the bytes of a file that is not text in its own way.
import * as v from 'valibot';
import { checkPath, Refusal } from './files.ts';
import type { Project } from './project.ts';

export const FORMAT_VERSION = 1;

const size = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

const Written = v.object({
  version: v.literal(FORMAT_VERSION),
  name: v.string(),
  main: v.optional(v.string()),
  files: v.array(v.tuple([v.string(), v.union([v.string(), v.object({ bytes: v.string() })])])),
  settings: v.object({
    collector: v.string(),
    heapSize: size(2 ** 20, 2 ** 31),
    stackSize: size(2 ** 15, 2 ** 28),
    jit: v.boolean(),
    args: v.string(),
  }),
});

export type Written = v.InferOutput<typeof Written>;

export function write({ name, main, files, settings }: Project, keep: (bytes: Uint8Array) => string): Written {
  return {
    version: FORMAT_VERSION,
    name,
    main,
    files: Object.entries(files).map(([path, data]) => [path, typeof data === 'string' ? data : { bytes: keep(data) }]),
    settings,
  };
}

/** @param what starts a sentence, such as "This link" */
export async function read(
  what: string,
  value: unknown,
  recall: (kept: string) => Uint8Array | Promise<Uint8Array>,
): Promise<Omit<Project, 'id'>> {
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(FORMAT_VERSION)) }), value)) {
    throw new Refusal(`${what} is from a newer version of this site.`);
  }
  const parsed = v.safeParse(Written, value);
  if (!parsed.success) throw new Refusal(`${what} is damaged.`);
  const { name, main, settings } = parsed.output;
  const files: Record<string, string | Uint8Array> = {};
  for (const [path, data] of parsed.output.files) {
    checkPath(path, Object.keys(files));
    files[path] = typeof data === 'string' ? data : await recall(data.bytes);
  }
  return { name, main, settings, files };
}
