import { check, FUNCTION, refuse } from '../arguments.ts';
import { ByteQueue } from '../byte-queue.ts';
import { OpenFile, Ready, WOULD_BLOCK } from '../index.ts';

/** Standard input that JavaScript supplies as it goes. */
export class InputPipe extends OpenFile {
  private readonly queue = new ByteQueue();
  private readonly onEmpty: (isRead: boolean) => void;
  private hasEnded = false;

  /** @param onEmpty is called when Java reads, or only asks how much there is, and there is none. It may supply some. */
  constructor(onEmpty: (isRead: boolean) => void = () => {}) {
    super();
    check('onEmpty', onEmpty, FUNCTION);
    this.onEmpty = onEmpty;
  }

  push(data: string | Uint8Array): void {
    if (typeof data !== 'string' && !(data instanceof Uint8Array)) refuse('the data', 'a string or a Uint8Array', data);
    this.queue.push(typeof data === 'string' ? new TextEncoder().encode(data) : new Uint8Array(data));
    this.notify();
  }

  end(): void {
    this.hasEnded = true;
    this.notify();
  }

  override read(into: Uint8Array): number {
    if (!this.poll()) this.onEmpty(true);
    return this.poll() ? this.queue.take(into) : WOULD_BLOCK;
  }

  override available(): number {
    if (!this.poll()) this.onEmpty(false);
    return this.queue.size;
  }

  override poll(): number {
    return this.queue.size > 0 || this.hasEnded ? Ready.In : 0;
  }

  close(): void {}
}
