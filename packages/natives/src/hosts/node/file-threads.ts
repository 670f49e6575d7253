// Node's pool of threads, and how much it is used for file calls. Like the pool, this is shared by the VMs.
//
// A call there takes many times as long as a direct one, and a local disk gives no warning before it stalls. So local
// calls go there as long as there is credit for the time that they lose. Credit comes from time passing and from calls
// that did stall: occasional calls and those to a slow disk all go, and a dense run of quick ones hardly any.
import fs from 'node:fs';
import { attempt } from '../errors.ts';
import { Libc } from './libc.ts';

/** A call that takes this many milliseconds has waited for a disk. */
const STALL = 20;
/** What a stall has earned lasts this many times as long as it took. */
const STALL_MEMORY = 10;
/** The share of time that a process of the VM's own may lose, and the most milliseconds that it can save up. */
const SHARE = 0.02;
const SAVINGS = 20;
const MOST_CREDIT = 1000;
/** Libuv's default, and what a process of the VM's own gets. */
const USUAL_THREADS = 4;
const OWN_THREADS = 16;
/** Koffi refuses more than 256 calls at a time. */
const MOST_AT_ONCE = 64;

/** Not `performance.now`, whose first use loads a dozen of Node's modules. */
export const milliseconds = (): number => process.uptime() * 1000;

/** Lets a number of calls through at a time, and the rest in the order of their coming. */
class Gate {
  inside = 0;
  private first: Waiter | undefined;
  private last: Waiter | undefined;

  enter(room: number): Promise<void> | undefined {
    if (this.inside < room) return void this.inside++;
    return new Promise((admit) => {
      const waiter = { admit };
      if (this.first && this.last) this.last.next = waiter;
      else this.first = waiter;
      this.last = waiter;
    });
  }

  leave(): void {
    const { first } = this;
    this.first = first?.next;
    if (first) first.admit();
    else this.inside--;
  }
}

interface Waiter {
  readonly admit: () => void;
  next?: Waiter;
}

/** Remote calls get only half of the threads, so that a server that has gone silent holds up no local call. */
const gates = { local: new Gate(), remote: new Gate() };
let threads = Number(process.env.UV_THREADPOOL_SIZE) || USUAL_THREADS;
let isOwnProcess = false;
let hasStarted = false;
let credit = 0;
let creditTime = 0;
let stallsForgotten = 0;
let overdue = 0;

const room = (isRemote: boolean): number => Math.min(isRemote ? Math.max(threads >> 1, 1) : threads, MOST_AT_ONCE);
const countThreads = (): number => attempt(() => fs.statSync('/proc/self/task').nlink) ?? 0;

/** Says that the process is there for the VM alone, from now until it exits. */
export function dedicateThreads(): void {
  isOwnProcess = true;
  // A brief program then never starts the pool.
  credit = -1;
  creditTime = milliseconds();
}

/** Whether a local call that is likely to be quick can go to another thread all the same. */
export function canAffordThread(now: number): boolean {
  if (isOwnProcess) credit += (now - creditTime) * SHARE;
  creditTime = now;
  credit = Math.min(credit, now < stallsForgotten ? MOST_CREDIT : isOwnProcess ? SAVINGS : 0);
  return credit > 0 && gates.local.inside + gates.remote.inside < room(false);
}

/** Hears of the end of a direct call. */
export function noteCall(start: number): void {
  const now = milliseconds();
  if (now - start < STALL) return;
  credit = Math.max(credit, 0) + now - start;
  stallsForgotten = Math.max(stallsForgotten, now + (now - start) * STALL_MEMORY);
}

/** Node waits for its pool before it exits, however long a call there takes. */
function exitPastStuckCalls(status: number): void {
  const libc = new Libc();
  if (overdue + gates.remote.inside === 0 || !libc.isAvailable()) return;
  libc.call('fflush', null);
  libc.call('_exit', status);
}

/** Libuv sizes its pool at the first call, by a variable that Java and its children must not see. */
function startPool<T>(call: () => T): T {
  hasStarted = true;
  process.once('exit', exitPastStuckCalls);
  if (process.env.UV_THREADPOOL_SIZE !== undefined) return call();
  const before = countThreads();
  process.env.UV_THREADPOOL_SIZE = String(OWN_THREADS);
  try {
    return call();
  } finally {
    delete process.env.UV_THREADPOOL_SIZE;
    // Something else may have started it.
    if (countThreads() - before > OWN_THREADS / 2) threads = OWN_THREADS;
  }
}

/** Runs an asynchronous call of Node's or koffi's. `onOverdue` hears when it is found to wait, and again at its end. */
export async function onThread<T>(
  isRemote: boolean,
  call: () => Promise<T>,
  onOverdue?: (change: 1 | -1) => void,
): Promise<T> {
  const gate = isRemote ? gates.remote : gates.local;
  const admitted = gate.enter(room(isRemote));
  if (admitted) await admitted;
  const start = milliseconds();
  let state = 'running';
  // The time alone would also count what other Java threads have taken. After a poll, a call that has ended has said so.
  const timer = setTimeout(() => {
    setImmediate(() => {
      if (state !== 'running') return;
      state = 'overdue';
      overdue++;
      onOverdue?.(1);
    });
  }, STALL);
  try {
    return await (isOwnProcess && !hasStarted ? startPool(call) : call());
  } finally {
    clearTimeout(timer);
    if (state === 'overdue') {
      overdue--;
      onOverdue?.(-1);
      if (!isRemote) noteCall(start);
    } else if (!isRemote) {
      credit = Math.max(credit - (milliseconds() - start), -STALL);
    }
    state = 'ended';
    gate.leave();
  }
}
