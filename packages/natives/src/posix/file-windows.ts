// Where a host's mappings are copies, two mappings of one byte agree only if they have it at one address. So each is
// put in a window: a block of memory that stands for a range of its file, with room for the mappings that may follow.
import { type Address, offsetBy } from '@tazza/heap-gc';
import type { NativeMemory } from '@tazza/loader';
import type { Mapping, OpenFile } from '../hosts/index.ts';

/** The smallest page of any host. Positions are aligned further where one needs that. */
export const PAGE = 4096;
const MiB = 2 ** 20;
/** The share of native memory that all windows together may hold unused, for as long as nothing else needs it. */
const MOST_SPARE = 3 / 8;

/** Positions in a file. */
interface Range {
  from: number;
  to: number;
}

interface View extends Range {
  readonly window: Window;
  readonly isWritable: boolean;
  readonly mapping: Mapping;
}

interface Window extends Range {
  readonly file: unknown;
  /** The address that the start of the file would have. */
  readonly origin: number;
  readonly views: Set<View>;
  block: Address;
  spare: number;
}

const pageBelow = (size: number): number => size - (size % PAGE);
const pageAbove = (size: number): number => pageBelow(size + PAGE - 1);
const overlap = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;

/** The shared mappings of one VM that are copies. */
export class FileWindows {
  private readonly native: NativeMemory;
  /** By `OpenFile.copyIdentity`, the newest first. */
  private readonly windows = new Map<unknown, Window[]>();
  /** By where they start in memory. Several may start at one address, and be alike in all but their mode. */
  private readonly views = new Map<number, View[]>();
  private spare = 0;

  constructor(native: NativeMemory) {
    this.native = native;
  }

  get isEmpty(): boolean {
    return this.views.size === 0;
  }

  /** `from` is a multiple of a page. Undefined if there is no room. */
  map(file: OpenFile, from: number, size: number, mode: 'read' | 'write'): Address | undefined {
    const range = { from, to: from + pageAbove(size) };
    const window = this.find(file.copyIdentity(), range) ?? this.open(file, range, mode === 'write');
    if (!window) return undefined;
    const start = window.origin + from;
    try {
      const mapping = file.map(this.native.memory.u8.subarray(start, window.origin + range.to), from, mode);
      const view = { ...range, window, isWritable: mode === 'write', mapping };
      window.views.add(view);
      this.views.set(start, [...(this.views.get(start) ?? []), view]);
      return start as Address;
    } finally {
      this.closeIfEmpty(window);
    }
  }

  /** False if there is no such mapping. Of two that are alike the writable one stays, since it serves for both. */
  unmap(start: Address, size: number): boolean {
    const views = this.views.get(start) ?? [];
    const alike = views.filter(({ from, to }) => to - from === pageAbove(size));
    const view = alike.find(({ isWritable }) => !isWritable) ?? alike.at(0);
    if (!view) return false;
    views.splice(views.indexOf(view), 1);
    if (views.length === 0) this.views.delete(start);
    view.window.views.delete(view);
    view.mapping.unmap();
    this.closeIfEmpty(view.window);
    return true;
  }

  /** Forces a range of memory through one mapping that has all of it. */
  force(start: Address, size: number, atOnce: boolean): void | Promise<void> {
    for (const [address, views] of this.views) {
      const offset = start - address;
      const view = offset >= 0 && views.find(({ from, to, isWritable }) => isWritable && from + offset + size <= to);
      if (view) return view.mapping.force(pageBelow(offset), offset + size, atOnce);
    }
  }

  /** Cuts each window down to its mappings. */
  reclaim(): void {
    const { native } = this;
    for (const window of [...this.windows.values()].flat()) {
      if (window.spare === 0 || window.views.size === 0) continue;
      const views = [...window.views];
      window.from = views.reduce((least, { from }) => Math.min(least, from), Infinity);
      window.to = views.reduce((most, { to }) => Math.max(most, to), 0);
      window.block = native.trim(window.block, (window.origin + window.from) as Address, window.to - window.from);
      window.spare = 0;
    }
    this.spare = 0;
  }

  private find(file: unknown, range: Range): Window | undefined {
    const fitting = this.windows.get(file)?.filter(({ from, to }) => from <= range.from && range.to <= to) ?? [];
    if (fitting.length < 2) return fitting.at(0);
    return fitting.find(({ views }) => [...views].some((view) => overlap(view, range))) ?? fitting[0];
  }

  /** It has room for the rest of the file and for its growth, or for as much of that as can be spared. */
  private open(file: OpenFile, range: Range, isWritable: boolean): Window | undefined {
    const { native } = this;
    const left = Math.max(MOST_SPARE * native.limit - this.spare, 0);
    const rest = range.from + Math.max(Number(file.status().size) - range.to, 0);
    const growth = isWritable ? left / 3 : Math.min(left / 256, MiB);
    const sizeWith = (spare: number): number => range.to - range.from + spare + PAGE;
    let spare = pageAbove(Math.floor(Math.min(rest + growth, Math.max(left, Math.min(rest, MiB)))));
    while (spare > 0 && !native.hasFree(sizeWith(spare))) spare = pageBelow(spare / 2);
    const block = native.allocate(sizeWith(spare));
    if (block === 0) return undefined;

    const before = spare >= rest ? range.from : Math.min(range.from, pageBelow(spare / 4));
    const [from, to] = [range.from - before, range.to + spare - before];
    const origin = offsetBy(block, pageAbove(block) - block) - from;
    const window = { file: file.copyIdentity(), from, to, origin, views: new Set<View>(), block, spare };
    this.windows.set(window.file, [window, ...(this.windows.get(window.file) ?? [])]);
    this.spare += spare;
    native.lender = this;
    return window;
  }

  private closeIfEmpty(window: Window): void {
    if (window.views.size > 0) return;
    const windows = this.windows.get(window.file) as Window[];
    windows.splice(windows.indexOf(window), 1);
    if (windows.length === 0) this.windows.delete(window.file);
    this.spare -= window.spare;
    this.native.free(window.block);
  }
}
