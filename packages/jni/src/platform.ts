/** What the bridge needs of the JavaScript engine's host. Addresses are numbers, which hold all of user space. */
export interface Platform {
  /** Calls a function of the C library whose arguments and result are integers or pointers. */
  libc(name: string, ...args: (number | string)[]): number;
  /** The machine code at an address, as a function that takes no argument or one pointer, and gives an `int`. */
  bind(address: number, takesPointer: boolean): (...pointer: number[]) => number;
  /** The process's memory itself, not a copy. */
  view(address: number, length: number): ArrayBuffer;
  addressOf(bytes: Uint8Array): number;
  /** Takes over the reading end of a pipe, without keeping the process alive. Returns a function that closes it. */
  listen(descriptor: number, onData: (bytes: Uint8Array) => void): () => void;
  /** Undefined if the file cannot be read. */
  readFile(path: string): Uint8Array | undefined;
}

/** Of `dlopen`. */
export const OpenFlag = { Lazy: 0x1, NoLoad: 0x4, Global: 0x100 } as const;
