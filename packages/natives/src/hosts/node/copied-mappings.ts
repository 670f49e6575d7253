// Mapped files where `mmap` is out of reach. A mapping is a copy, kept in step with the reads and writes of its own VM.
// Two copies agree because the VM gives them the same memory. Other processes see what was stored in one once it is
// forced or unmapped, or the VM ends.
import fs from 'node:fs';
import { attempt, codeOf } from '../errors.ts';
import type { MapMode, Mapping, Transfer } from '../index.ts';
import { hasWin32 } from './win32.ts';
import { transferPastLocks } from './windows-locks.ts';

/** Changes are looked for in blocks of this many bytes. */
const BLOCK = 16384;

/** What a mapping needs of its file. */
export interface CopiedFile {
  readonly fd: number;
  /** The same for every opening of one file. */
  readonly identity: string;
  /** Keeps the descriptor open until the returned function is called. */
  hold(): () => void;
}

interface Copy {
  readonly fd: number;
  readonly position: number;
  readonly memory: Buffer;
  /** If it is writable: what the file last had. Where the memory differs, Java has stored. */
  readonly clean: Buffer | undefined;
}

/** No lock keeps out a mapping, though those of Windows keep out reads and writes. */
function transfer(fd: number, kind: Transfer, bytes: Uint8Array, position: number): number {
  try {
    if (kind === 'read') return fs.readSync(fd, bytes, 0, bytes.length, position);
    return fs.writeSync(fd, bytes, 0, bytes.length, position);
  } catch (error) {
    if (codeOf(error) !== 'EBUSY' || !hasWin32()) throw error;
    return transferPastLocks(fd, kind, bytes, position);
  }
}

function readFully(fd: number, into: Uint8Array, position: number): void {
  let done = 0;
  for (let count = 1; count > 0 && done < into.length; done += count) {
    count = transfer(fd, 'read', into.subarray(done), position + done);
  }
  into.fill(0, done);
}

/** Gives each copy its part of what has been written to the file. */
function spread(copies: Iterable<Copy>, bytes: Uint8Array, at: number): void {
  for (const { position, memory, clean } of copies) {
    const [start, end] = [Math.max(at, position), Math.min(at + bytes.length, position + memory.length)];
    if (start >= end) continue;
    for (const target of [clean, memory]) target?.set(bytes.subarray(start - at, end - at), start - position);
  }
}

/** Writes what Java has stored in a range of the file, and nothing else: another may have written the bytes beside. */
function writeBack({ fd, position, memory, clean }: Copy, all: Iterable<Copy>, from: number, to: number): void {
  if (!clean || to <= position || from >= position + memory.length) return;
  const end = Math.min(Math.min(to, fs.fstatSync(fd).size) - position, memory.length);
  for (let start = Math.max(from - position, 0); start < end; start += BLOCK) {
    const [now, before] = [memory, clean].map((bytes) => bytes.subarray(start, Math.min(start + BLOCK, end)));
    if (now.equals(before)) continue;
    let [first, last] = [0, now.length];
    while (now[first] === before[first]) first++;
    while (now[last - 1] === before[last - 1]) last--;
    const at = position + start + first;
    const merged = Buffer.allocUnsafe(last - first);
    readFully(fd, merged, at);
    for (let i = first; i < last; i++) if (now[i] !== before[i]) merged[i - first] = now[i];
    for (let done = 0, count = 1; count > 0 && done < merged.length; done += count) {
      count = transfer(fd, 'write', merged.subarray(done), at + done);
    }
    for (const other of all) takeIn(other, merged, at);
  }
}

/** As `spread`, but what Java has stored in the copy and is yet to be written stays. */
function takeIn({ position, memory, clean }: Copy, bytes: Uint8Array, at: number): void {
  const end = Math.min(at + bytes.length - position, memory.length);
  for (let i = Math.max(at - position, 0); i < end; i++) {
    const byte = bytes[position + i - at];
    if (!clean || memory[i] === clean[i]) memory[i] = byte;
    if (clean) clean[i] = byte;
  }
}

/** Takes in what other processes have written to a range of the file. */
function reread(copy: Copy, from: number, to: number): void {
  const { fd, position, memory, clean } = copy;
  if (!clean) return;
  const block = Buffer.allocUnsafe(BLOCK);
  const end = Math.min(to - position, memory.length);
  for (let start = Math.max(from - position, 0); start < end; start += BLOCK) {
    const now = block.subarray(0, end - start);
    readFully(fd, now, position + start);
    if (!now.equals(clean.subarray(start, start + now.length))) takeIn(copy, now, position + start);
  }
}

/** The mappings of one host. */
export class CopiedMappings {
  private readonly byFile = new Map<string, Set<Copy>>();
  /** A mapped file stays open. Were it deleted and closed, a new file could take its identity. */
  private readonly holds = new Map<string, () => void>();
  private readonly open: Set<{ close(): void }>;

  constructor(open: Set<{ close(): void }>) {
    this.open = open;
  }

  has(file: CopiedFile): boolean {
    return this.byFile.size > 0 && this.byFile.has(file.identity);
  }

  /** Before that range of the file is read. */
  flush(file: CopiedFile, start: number, end: number): void {
    const copies = this.byFile.get(file.identity) ?? [];
    for (const copy of copies) writeBack(copy, copies, start, end);
  }

  /** Before another process starts, which may read any of the files. */
  flushAll(): void {
    for (const copies of this.byFile.values()) for (const copy of copies) writeBack(copy, copies, 0, Infinity);
  }

  /** Once that range has been locked. */
  refresh(file: CopiedFile, start: number, end: number): void {
    for (const copy of this.byFile.get(file.identity) ?? []) reread(copy, start, end);
  }

  /** Once a child has ended, which may have written any of the files. */
  refreshAll(): void {
    for (const copies of this.byFile.values()) for (const copy of copies) reread(copy, 0, Infinity);
  }

  /** After these bytes have been written to the file. */
  update(file: CopiedFile, bytes: Uint8Array, position: number): void {
    const copies = this.byFile.get(file.identity) ?? new Set();
    // The bytes may lie in a copy that they change.
    spread(copies, copies.size > 1 ? Buffer.from(bytes) : bytes, position);
  }

  /** After the file has been cut to this size. */
  truncate(file: CopiedFile, size: number): void {
    for (const { position, memory, clean } of this.byFile.get(file.identity) ?? []) {
      for (const bytes of [memory, clean]) bytes?.subarray(Math.max(size - position, 0)).fill(0);
    }
  }

  map(file: CopiedFile, view: Uint8Array, position: number, mode: MapMode): Mapping {
    const { fd, identity } = file;
    const memory = Buffer.from(view.buffer, view.byteOffset, view.length);
    this.flush(file, position, position + memory.length);
    readFully(fd, memory, position);
    if (mode === 'private') return { force() {}, unmap() {} };

    const copy = { fd, position, memory, clean: mode === 'write' ? Buffer.from(view) : undefined };
    const copies = this.byFile.get(identity) ?? new Set();
    if (copies.size === 0) this.holds.set(identity, file.hold());
    this.byFile.set(identity, copies.add(copy));
    const release = copy.clean && file.hold();
    const mapping = {
      force(start = 0, end = memory.length): void {
        writeBack(copy, copies, position + start, position + end);
        if (copy.clean) fs.fdatasyncSync(fd);
      },
      unmap: () => mapping.close(),
      close: (): void => {
        if (!this.open.delete(mapping)) return;
        // As with `munmap`, only `force` can tell of a failure.
        attempt(() => writeBack(copy, copies, 0, Infinity));
        release?.();
        if (copies.delete(copy) && copies.size > 0) return;
        this.holds.get(identity)?.();
        for (const table of [this.byFile, this.holds]) table.delete(identity);
      },
    };
    this.open.add(mapping);
    return mapping;
  }
}
