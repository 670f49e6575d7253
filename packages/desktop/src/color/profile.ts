// The container of ICC.1: a header, and a table of tags. Little CMS's build for Wasm can neither edit nor save one.

const HEADER_BYTES = 128;
const ENTRY_BYTES = 12;
/** As in Little CMS. */
const MOST_TAGS = 100;
const NEWEST_VERSION = 0x05000000;

/** Where the header's fields start. */
const Field = {
  version: 8,
  deviceClass: 12,
  connection: 20,
  date: 24,
  magic: 36,
  flags: 44,
  illuminant: 68,
  id: 84,
} as const;
const RESERVED = 100;
/** What a program may change: from the version to the date, from the flags to the illuminant, and the id. */
const EDITABLE = [
  [Field.version, Field.date],
  [Field.flags, Field.illuminant],
  [Field.id, RESERVED],
] as const;
const D50 = [0xf6d6, 0x10000, 0xd32d];

export const signature = (name: string): number => [...name].reduce((sum, it) => sum * 256 + it.charCodeAt(0), 0);

const DEVICE_CLASSES = new Set(
  ['', 'scnr', 'mntr', 'prtr', 'link', 'abst', 'spac', 'nmcl', 'cenc', 'mid ', 'mlnk', 'mvis'].map(signature),
);

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const aligned = (bytes: number): number => Math.ceil(bytes / 4) * 4;

/** A profile that does not change. */
export class Profile {
  /** Tags that share their data in the file share one array. */
  readonly tags: ReadonlyMap<number, Uint8Array>;
  /** Of the file that `save` gives. Tags may overlap, so that can be far longer than the one that was read. */
  readonly size: number;
  readonly header: Uint8Array;

  private constructor(header: Uint8Array, tags: ReadonlyMap<number, Uint8Array>) {
    this.tags = tags;
    const table = HEADER_BYTES + 4 + ENTRY_BYTES * tags.size;
    this.size = [...new Set(tags.values())].reduce((sum, { length }) => sum + aligned(length), table);
    const fields = (this.header = header.slice(0, HEADER_BYTES).fill(0, RESERVED));
    const view = viewOf(fields);
    view.setUint32(0, this.size);
    // The version is three decimal digits.
    const [major, minor] = fields.subarray(Field.version);
    fields.set([Math.min(major, 9), Math.min(minor & 0xf0, 0x90) | Math.min(minor & 15, 9), 0, 0], Field.version);
    for (const [index, value] of D50.entries()) view.setUint32(Field.illuminant + 4 * index, value);
  }

  /** Undefined where Little CMS would refuse it. It keeps `bytes`. */
  static read(bytes: Uint8Array): Profile | undefined {
    const view = viewOf(bytes);
    if (bytes.length < HEADER_BYTES + 4 || view.getUint32(Field.magic) !== signature('acsp')) return undefined;
    const count = view.getUint32(HEADER_BYTES);
    if (count > MOST_TAGS || HEADER_BYTES + 4 + ENTRY_BYTES * count > bytes.length) return undefined;
    const end = Math.min(view.getUint32(0), bytes.length);
    const tags = new Map<number, Uint8Array>();
    for (let index = 0, at = HEADER_BYTES + 4; index < count; index++, at += ENTRY_BYTES) {
      const [name, offset, size] = [0, 4, 8].map((field) => view.getUint32(at + field));
      if (size === 0 || offset === 0 || offset + size > end) continue;
      if (tags.has(name)) return undefined;
      const data = bytes.subarray(offset, offset + size);
      tags.set(name, [...tags.values()].find((it) => it.byteOffset === data.byteOffset && it.length === size) ?? data);
    }
    tags.delete(0);
    const profile = new Profile(bytes, tags);
    const isKnown =
      profile.field(Field.version) <= NEWEST_VERSION && DEVICE_CLASSES.has(profile.field(Field.deviceClass));
    return isKnown ? profile : undefined;
  }

  /** The memory that it keeps alive. */
  get heldBytes(): number {
    const buffers = new Set([this.header, ...this.tags.values()].map(({ buffer }) => buffer));
    return [...buffers].reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  /** Whether it leads from the connection space back to that. */
  get isAbstract(): boolean {
    return this.field(Field.deviceClass) === signature('abst');
  }

  get connectsByLab(): boolean {
    return this.field(Field.connection) === signature('Lab ');
  }

  withHeader(given: Uint8Array): Profile | undefined {
    if (given.length < HEADER_BYTES) return undefined;
    const header = this.header.slice();
    for (const [start, end] of EDITABLE) header.set(given.subarray(start, end), start);
    return new Profile(header, this.tags);
  }

  /** It keeps `data`. */
  withTag(name: number, data: Uint8Array): Profile | undefined {
    const others = [...this.tags].filter(([other]) => other !== name);
    return others.length < MOST_TAGS ? new Profile(this.header, new Map([[name, data], ...others])) : undefined;
  }

  /** @param file `size` bytes */
  save(file: Uint8Array): void {
    const view = viewOf(file.fill(0));
    file.set(this.header);
    view.setUint32(HEADER_BYTES, this.tags.size);
    const offsets = new Map<Uint8Array, number>();
    let entry = HEADER_BYTES + 4;
    let free = entry + ENTRY_BYTES * this.tags.size;
    for (const [name, data] of this.tags) {
      if (!offsets.has(data)) {
        offsets.set(data, free);
        file.set(data, free);
        free += aligned(data.length);
      }
      for (const value of [name, offsets.get(data) as number, data.length]) view.setUint32((entry += 4) - 4, value);
    }
  }

  private field(offset: number): number {
    return viewOf(this.header).getUint32(offset);
  }
}
