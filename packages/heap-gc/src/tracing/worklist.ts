/** A stack of addresses that grows as needed, so that no trace recurses. */
export class Worklist {
  items = new Uint32Array(256);
  length = 0;

  push(address: number): void {
    if (this.length === this.items.length) this.grow();
    this.items[this.length++] = address;
  }

  pop(): number {
    return this.items[--this.length];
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
