import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { Registry } from './registry.ts';
import { closeDescriptor } from './slow-calls.ts';

/** About the bytes that the host holds for a listing, and for each name besides its text. */
const [LISTING_COST, NAME_COST] = [256, 32];

/** The `DIR` and `FILE` streams that are open, read whole. */
export class Listings extends Registry<{ readonly all: readonly string[]; next: number; readonly fd?: number }> {
  open(all: readonly string[], fd?: number): bigint {
    return this.add(
      { all, next: 0, fd },
      all.reduce((bytes, name) => bytes + NAME_COST + 2 * name.length, LISTING_COST),
    );
  }

  /** Undefined at the end. */
  next(id: bigint): string | undefined {
    const listing = this.get(id);
    return listing.all[listing.next++];
  }
}

export function closeListing(vm: Runtime, id: bigint): Task | void {
  const { fd } = vm.state(Listings).remove(id);
  if (fd !== undefined) return closeDescriptor(vm, fd);
}
