const RECENT = 1024;

/** Views by the addresses of their records. Every slow path looks some up, so recent ones are found without hashing. */
export class ViewMap<View> {
  private readonly all = new Map<number, View>();
  private readonly recentAddresses = new Int32Array(RECENT).fill(-1);
  private readonly recent = new Array<View | undefined>(RECENT).fill(undefined);

  get(address: number): View | undefined {
    const index = (address >>> 2) % RECENT;
    if (this.recentAddresses[index] === address) return this.recent[index];
    this.recentAddresses[index] = address;
    return (this.recent[index] = this.all.get(address));
  }

  set(address: number, view: View): void {
    this.forget(address);
    this.all.set(address, view);
  }

  delete(address: number): void {
    this.forget(address);
    this.all.delete(address);
  }

  [Symbol.iterator](): IterableIterator<[number, View]> {
    return this.all.entries();
  }

  private forget(address: number): void {
    const index = (address >>> 2) % RECENT;
    this.recentAddresses[index] = -1;
    this.recent[index] = undefined;
  }
}
