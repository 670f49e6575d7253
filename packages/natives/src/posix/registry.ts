import type { Runtime } from '@tazza/runtime';
import { Host, SystemError } from '../hosts/index.ts';

/** Objects that Java names by a `long`, as it would a C pointer. */
export class Registry<T> {
  private readonly entries = new Map<bigint, T>();
  private readonly costs = new Map<bigint, number>();
  private readonly host: Host;
  private last = 0n;

  constructor(vm: Pick<Runtime, 'provided'>) {
    this.host = vm.provided(Host);
  }

  get size(): number {
    return this.entries.size;
  }

  /** @param cost the bytes of the host's memory that the entry holds */
  add(entry: T, cost = 0): bigint {
    this.host.memoryQuota.take(cost, 'ENOMEM');
    this.entries.set(++this.last, entry);
    this.costs.set(this.last, cost);
    return this.last;
  }

  get(id: bigint): T {
    const entry = this.entries.get(id);
    if (entry === undefined) throw new SystemError('EBADF');
    return entry;
  }

  remove(id: bigint): T {
    const entry = this.get(id);
    this.entries.delete(id);
    this.host.memoryQuota.give(this.costs.get(id) as number);
    this.costs.delete(id);
    return entry;
  }
}
