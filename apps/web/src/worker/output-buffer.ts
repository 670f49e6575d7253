import { KEPT_CHARACTERS, type Output, type Stream } from '../run/protocol.ts';

/** In milliseconds. */
const INTERVAL = 50;

/** Sends a program's output a few times a second, and no more than the terminal keeps, however much it prints. */
export class OutputBuffer {
  private readonly send: (output: Output[]) => void;
  private pending: Output[] = [];
  private length = 0;
  private sentAt = -Infinity;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (output: Output[]) => void) {
    this.send = send;
  }

  /** A character may be split between two writes. */
  writerFor(stream: Stream): (bytes: Uint8Array) => void {
    const decoder = new TextDecoder();
    return (bytes) => this.write(stream, decoder.decode(bytes, { stream: true }));
  }

  write(stream: Stream, text: string): void {
    const last = this.pending.at(-1);
    if (last?.[0] === stream) last[1] += text;
    else this.pending.push([stream, text]);
    this.length += text.length;
    if (performance.now() - this.sentAt >= INTERVAL) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), INTERVAL);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    // One character too many tells the terminal that some are gone.
    let excess = this.length - KEPT_CHARACTERS - 1;
    const output = this.pending.flatMap(([stream, text]): Output[] => {
      const kept = text.slice(Math.max(excess, 0));
      excess -= text.length;
      return kept ? [[stream, kept]] : [];
    });
    if (output.length > 0) this.send(output);
    [this.pending, this.length, this.sentAt] = [[], 0, performance.now()];
  }
}
