import type { MemoryFileSystem } from '@tazza/natives/browser';
import { isSame, LARGEST_FILE } from '../project/contents.ts';
import { joined } from '../project/paths.ts';
import type { Contents } from '../project/project.ts';
import { type FileChanges, PROJECT_FOLDER, type RunSpec } from '../run/protocol.ts';

/** `S_IFMT`, `S_IFDIR` and `S_IFREG` */
const [TYPE, DIRECTORY, REGULAR] = [0o170000, 0o40000, 0o100000];
/** In milliseconds. Looking takes no more than a twentieth of the time, and the page saves 4 MB a second at most. */
const LEAST_INTERVAL = 1000;
const IDLE_FACTOR = 20;
const BYTES_PER_MILLISECOND = 4000;

interface Known {
  /** Undefined for what a project cannot hold. */
  contents: Contents | undefined;
  stamp?: string;
}

/** Tells the page what a program has done to the project's folder, while it runs and when it ends. */
export class FileReporter {
  private readonly disk: MemoryFileSystem;
  private readonly send: (changes: FileChanges) => void;
  /** What the page has. */
  private known: Map<string, Known>;
  private emptyFolders: string;

  /** Puts the project on the disk. */
  constructor(disk: MemoryFileSystem, { files, folders }: RunSpec, send: (changes: FileChanges) => void) {
    this.disk = disk;
    this.send = send;
    for (const [path, contents] of Object.entries(files)) disk.put(path, contents);
    for (const path of folders) disk.makeDirectories(path);
    const { stamps, emptyFolders } = this.survey();
    this.known = new Map(Array.from(stamps, ([path, stamp]) => [path, { contents: files[path], stamp }]));
    this.emptyFolders = JSON.stringify(emptyFolders);
    setTimeout(() => this.poll(), LEAST_INTERVAL);
  }

  /**
   * Returns the bytes that it has sent.
   * @param trustsStamps is quicker, but misses a write within the same millisecond, or one whose time was set back
   */
  report(trustsStamps = false): number {
    const { stamps, emptyFolders } = this.survey();
    const written: [string, Uint8Array | undefined][] = [];
    const removed = [...this.known.keys()].filter((path) => !stamps.has(path));
    for (const path of removed) this.known.delete(path);
    for (const [path, stamp] of stamps) {
      const old = this.known.get(path);
      if (trustsStamps && old?.stamp === stamp) continue;
      const contents = this.read(path);
      const isAsBefore =
        old && (old.contents !== undefined && contents ? isSame(old.contents, contents) : old.contents === contents);
      this.known.set(path, { contents: isAsBefore ? old.contents : contents, stamp });
      if (!isAsBefore) written.push([path, contents]);
    }
    const folders = JSON.stringify(emptyFolders);
    if (written.length + removed.length > 0 || folders !== this.emptyFolders)
      this.send({ written, removed, emptyFolders });
    this.emptyFolders = folders;
    return written.reduce((sum, [, bytes]) => sum + (bytes?.length ?? 0), 0);
  }

  private poll(): void {
    const start = performance.now();
    const size = this.report(true);
    const pause = Math.max(LEAST_INTERVAL, IDLE_FACTOR * (performance.now() - start), size / BYTES_PER_MILLISECOND);
    setTimeout(() => this.poll(), pause);
  }

  private survey(): { stamps: Map<string, string>; emptyFolders: string[] } {
    const stamps = new Map<string, string>();
    const emptyFolders: string[] = [];
    const visit = (path: string): void => {
      const place = joined(PROJECT_FOLDER, path);
      const status = this.disk.status(place, false);
      if (!status) return;
      if ((Number(status.mode) & TYPE) !== DIRECTORY)
        return void stamps.set(path, `${status.ino} ${status.size} ${status.mtimeNs}`);
      this.despiteMode(place, () => {
        const names = this.disk.list(place);
        if (names.length === 0 && path) emptyFolders.push(path);
        for (const name of names) visit(joined(path, name));
      });
    };
    this.despiteModesAbove(`${PROJECT_FOLDER}/`, () => visit(''));
    return { stamps, emptyFolders };
  }

  private read(path: string): Uint8Array | undefined {
    const place = `${PROJECT_FOLDER}/${path}`;
    return this.despiteModesAbove(place, () => {
      const status = this.disk.status(place, false);
      if (!status || (Number(status.mode) & TYPE) !== REGULAR || status.size > LARGEST_FILE) return undefined;
      return this.disk.readTree(place).get('');
    });
  }

  /** A program may have closed a folder to its owner. */
  private despiteMode<T>(folder: string, work: () => T): T {
    const status = this.disk.status(folder, false);
    const mode = Number(status?.mode);
    if (!status || (mode & 0o500) === 0o500) return work();
    this.disk.setMode(folder, mode | 0o500);
    try {
      return work();
    } finally {
      this.disk.setMode(folder, mode);
    }
  }

  private despiteModesAbove<T>(place: string, work: () => T, from = 1): T {
    const end = place.indexOf('/', from);
    return end < 0 ? work() : this.despiteMode(place.slice(0, end), () => this.despiteModesAbove(place, work, end + 1));
  }
}
