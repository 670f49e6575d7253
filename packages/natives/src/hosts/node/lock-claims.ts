// File locks where the system's own are out of reach. A lock is a file in a folder that all of a user's VMs look at, so
// it keeps out those, and no other program. A VM makes its claim first and looks for others second: of two that
// overlap, at least one sees the other.
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { attempt, codeOf } from '../errors.ts';
import { type LockKind, SystemError } from '../index.ts';
import { isRunning } from './process-table.ts';
import { IS_WINDOWS } from './system.ts';

/** The file's identity, the kind and range of the lock, and the process that holds the claim open. */
const CLAIM = /^(\d+-\d+)_(shared|exclusive)_(\d+)_(\d+)_(\d+)_\w+$/;
const NO_END = 2n ** 64n;
/** How often two that claim at the same moment give way and try again. */
const TRIES = 20;
const LONGEST_PAUSE = 5;

interface Range {
  readonly start: bigint;
  readonly end: bigint;
}

interface Claim extends Range {
  readonly path: string;
  readonly fd: number;
}

function claimsFolder(): string {
  const user = process.geteuid?.();
  // Not by TMPDIR, on which two processes need not agree.
  const folder = IS_WINDOWS ? join(os.tmpdir(), 'tazza-locks') : `/tmp/tazza-locks-${user}`;
  attempt(() => fs.mkdirSync(folder, 0o700));
  const status = fs.lstatSync(folder);
  const isOwn = IS_WINDOWS || (status.uid === user && (status.mode & 0o077) === 0);
  if (!status.isDirectory() || !isOwn) throw new SystemError('ENOLCK');
  return folder;
}

/** A process that was killed leaves its claims, and its id may be another's by now. */
function isAbandoned(path: string, pid: number, fd: string): boolean {
  const claim = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!claim || !isRunning(pid)) return true;
  if (fd === '') return false;
  const isClaim = (open: fs.BigIntStats | undefined): boolean => open?.ino === claim.ino && open.dev === claim.dev;
  if (pid === process.pid) return !isClaim(attempt(() => fs.fstatSync(Number(fd), { bigint: true })));
  if (attempt(() => fs.readdirSync(`/proc/${pid}/fd`))) {
    return !isClaim(attempt(() => fs.statSync(`/proc/${pid}/fd/${fd}`, { bigint: true })));
  }
  return Number(claim.mtimeMs) < Date.now() - os.uptime() * 1000;
}

function withdraw({ path, fd }: Claim): void {
  attempt(() => fs.unlinkSync(path));
  fs.closeSync(fd);
}

/** The locks of one open file. */
export class LockClaims {
  private readonly identity: string;
  private claims: Claim[] = [];

  /** @param identity the file's device and inode */
  constructor(identity: string) {
    this.identity = identity;
  }

  /** As `OpenFile.tryLock`. Java unlocks only whole locks, so none is ever split. */
  tryLock(kind: LockKind, start: bigint, length: bigint): boolean {
    const range = { start, end: length === 0n ? NO_END : start + length };
    if (kind === 'none') return (this.release(range), true);
    try {
      return this.claim(kind, range);
    } catch (error) {
      // What is wrong with the folder would be taken to be wrong with the file.
      codeOf(error);
      throw new SystemError('ENOLCK');
    }
  }

  release({ start, end }: Range = { start: 0n, end: NO_END }): void {
    const isWithin = (claim: Claim): boolean => claim.start >= start && claim.end <= end;
    this.claims.filter(isWithin).forEach(withdraw);
    this.claims = this.claims.filter((claim) => !isWithin(claim));
  }

  private claim(kind: LockKind, range: Range): boolean {
    const folder = claimsFolder();
    for (let tries = 0; tries < TRIES; tries++) {
      const name = [this.identity, kind, range.start, range.end, process.pid, Math.random().toString(36).slice(2)];
      const path = join(folder, name.join('_'));
      const claim = { ...range, path, fd: fs.openSync(path, 'wx', 0o600) };
      try {
        const rivals = this.rivals(folder, kind, claim);
        if (rivals.includes('granted')) return false;
        if (rivals.length === 0) {
          // A claim that names its descriptor has been granted.
          fs.writeSync(claim.fd, String(claim.fd));
          return (this.claims.push(claim), true);
        }
      } finally {
        if (!this.claims.includes(claim)) withdraw(claim);
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE);
    }
    return false;
  }

  private rivals(folder: string, kind: LockKind, wanted: Claim): ('granted' | 'asked')[] {
    return fs.readdirSync(folder).flatMap((name) => {
      const [, identity, otherKind, start, end, pid] = CLAIM.exec(name) ?? [];
      const path = join(folder, name);
      if (identity !== this.identity || [wanted, ...this.claims].some((own) => own.path === path)) return [];
      if (BigInt(start) >= wanted.end || BigInt(end) <= wanted.start) return [];
      if (kind === 'shared' && otherKind === 'shared') return [];
      const fd = attempt(() => fs.readFileSync(path, 'latin1')) ?? '';
      if (!isAbandoned(path, Number(pid), fd)) return fd === '' ? 'asked' : 'granted';
      attempt(() => fs.unlinkSync(path));
      return [];
    });
  }
}
