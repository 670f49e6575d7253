import type { RecordAddress } from '@tazza/heap-gc';

const RECENT = 1024;

/** Views by the addresses of their records. Every slow path looks some up, so recent ones are found without hashing. */
export class ViewMap<View> {
  private readonly all = new Map<RecordAddress, View>();
  private readonly recentAddresses = new Int32Array(RECENT).fill(-1);
  private readonly recent = new Array<View | undefined>(RECENT).fill(undefined);

  get(address: RecordAddress): View | undefined {
    const index = (address >>> 2) % RECENT;
    if (this.recentAddresses[index] === address) return this.recent[index];
    this.recentAddresses[index] = address;
    return (this.recent[index] = this.all.get(address));
  }

  set(address: RecordAddress, view: View): void {
    this.forget(address);
    this.all.set(address, view);
  }

  delete(address: RecordAddress): void {
    this.forget(address);
    this.all.delete(address);
  }

  [Symbol.iterator](): IterableIterator<[RecordAddress, View]> {
    return this.all.entries();
  }

  private forget(address: RecordAddress): void {
    const index = (address >>> 2) % RECENT;
    this.recentAddresses[index] = -1;
    this.recent[index] = undefined;
  }
}
