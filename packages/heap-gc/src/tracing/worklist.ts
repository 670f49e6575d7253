/** A stack of addresses that grows as needed, so that no trace recurses. */
export class Worklist<T extends number = number> {
  items = new Uint32Array(256);
  length = 0;

  push(address: T): void {
    if (this.length === this.items.length) this.grow();
    this.items[this.length++] = address;
  }

  pop(): T {
    return this.items[--this.length] as T;
  }

  view(): Uint32Array {
    return this.items.subarray(0, this.length);
  }

  private grow(): void {
    const larger = new Uint32Array(this.length * 2);
    larger.set(this.items);
    this.items = larger;
  }
}
