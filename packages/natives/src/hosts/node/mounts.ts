// Tells the paths on which any call may wait for a server or for another process.
import fs from 'node:fs';
import { attempt } from '../errors.ts';
import { decodeName } from '../names.ts';
import { milliseconds } from './file-threads.ts';
import { AS_BYTES, spell } from './file-arguments.ts';
import { IS_LINUX } from './system.ts';

/** A line of the table, as in fstab(5). The root is left out: a sandbox's is such a mount, and yet local. */
const REMOTE =
  /^\S+ (\/\S+) (?:nfs4?|cifs|smb3|fuse(?:blk|\.\S+)?|9p|virtiofs|ceph|afs|coda|autofs|lustre|gpfs|beegfs|pvfs2|gfs2|ocfs2|vboxsf|prl_fs|drvfs|fakeowner) /gm;
/** The table is believed for this many milliseconds, or for a hundred times what it took to read. */
const SHORTEST_LIFE = 50;
const MOST_LINKS = 40;

let points = new Set<string>();
/** Local folders that are no links. */
const folders = new Set<string>();
const devices = new Map<number, boolean>();
let expiry = 0;

function refresh(start: number): void {
  if (start < expiry) return;
  const table = attempt(() => fs.readFileSync('/proc/self/mounts', 'latin1')) ?? '';
  const unescape = (_: string, octal: string): string => String.fromCharCode(parseInt(octal, 8));
  const pointOf = ([, field]: string[]): string =>
    decodeName(Buffer.from(field.replace(/\\([0-7]{3})/g, unescape), 'latin1'));
  points = new Set(Array.from(table.matchAll(REMOTE), pointOf));
  folders.clear();
  devices.clear();
  expiry = start + Math.min(Math.max(SHORTEST_LIFE, 100 * (milliseconds() - start)), 1000);
}

/** Follows links as the system does, but never looks at or below a remote mount. */
function reachesMount(path: string): boolean {
  const rest = (path.startsWith('/') ? path : `${process.cwd()}/${path}`).split('/').reverse();
  let real = '';
  for (let name, links = 0; (name = rest.pop()) !== undefined && links < MOST_LINKS;) {
    if (name === '..') real = real.slice(0, real.lastIndexOf('/'));
    if (name === '' || name === '.' || name === '..') continue;
    const next = `${real}/${name}`;
    if (points.has(next)) return true;
    const status = folders.has(next) || fs.lstatSync(spell(next), { throwIfNoEntry: false });
    if (status === true || status?.isDirectory()) {
      folders.add((real = next));
    } else if (status?.isSymbolicLink()) {
      const target = decodeName(fs.readlinkSync(spell(next), AS_BYTES));
      if (target.startsWith('/')) real = '';
      rest.push(...target.split('/').reverse());
      links++;
    } else {
      return false;
    }
  }
  return false;
}

/** Whether a path leads to a network or FUSE file system. Only Linux tells. */
export function isRemote(path: string, now: number): boolean {
  if (!IS_LINUX) return false;
  refresh(now);
  return points.size > 0 && attempt(() => reachesMount(path)) === true;
}

/** The same for an open file. Its device, if that is known, spares most files the search. */
export function isRemoteFile(fd: number, device: number | undefined): boolean {
  const now = milliseconds();
  const known = device === undefined || now >= expiry ? undefined : devices.get(device);
  const answer = known ?? isRemote(`/proc/self/fd/${fd}`, now);
  if (device !== undefined) devices.set(device, answer);
  return answer;
}
