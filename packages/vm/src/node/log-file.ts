import { closeSync, ftruncateSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs';

/** A file of `-Xlog`, rotated as HotSpot does: a full one, and one that an earlier run left, move to `NAME.0` and so on. */
export class LogFile {
  private readonly path: string;
  /** How many are kept beside the one in use. With none, the file is never moved. */
  private readonly count: number;
  private readonly limit: number;
  private fd: number;
  private size = 0;
  private next = 0;

  /** @param limit the size at which a file is full, or 0 for none */
  constructor(path: string, count: number, limit: number) {
    const found = statSync(path, { throwIfNoEntry: false });
    // `/dev/stdout` looks like a regular file when that is where the output goes.
    const isStream = /^\/(dev\/(std|fd\/)|proc\/)/.test(path) || found?.isFile() === false;
    this.path = path;
    this.count = isStream ? 0 : count;
    this.limit = limit;
    if (found && this.count > 0) {
      // A free number, or else the oldest.
      const times = Array.from(
        { length: count },
        (_, number) => statSync(this.archivePath(number), { throwIfNoEntry: false })?.mtimeMs ?? -1,
      );
      this.next = times.indexOf(Math.min(...times));
      this.archive();
    }
    this.fd = openSync(path, 'a');
    if (!isStream && this.count === 0) ftruncateSync(this.fd);
  }

  write(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    writeFileSync(this.fd, bytes);
    this.size += bytes.length;
    if (this.count === 0 || this.limit === 0 || this.size < this.limit) return;
    this.size = 0;
    // Someone may have deleted it, or moved it away.
    if (statSync(this.path, { throwIfNoEntry: false })) this.archive();
    const full = this.fd;
    this.fd = openSync(this.path, 'a');
    closeSync(full);
  }

  private archivePath(number: number): string {
    return `${this.path}.${String(number).padStart(String(this.count - 1).length, '0')}`;
  }

  private archive(): void {
    renameSync(this.path, this.archivePath(this.next));
    this.next = (this.next + 1) % this.count;
  }
}
