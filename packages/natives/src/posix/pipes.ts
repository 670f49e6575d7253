import { ByteQueue } from '../hosts/byte-queue.ts';
import { OpenFile, Ready, SystemError, WOULD_BLOCK } from '../hosts/index.ts';

/** As on Linux. */
const CAPACITY = 65536;

/** One end of a pipe that never leaves the VM. Either end can be read and written. */
class PipeEnd extends OpenFile {
  peer!: PipeEnd;
  private readonly arrived = new ByteQueue();
  private isClosed = false;

  override read(into: Uint8Array): number {
    if (this.arrived.size === 0) return this.peer.isClosed ? 0 : WOULD_BLOCK;
    const count = this.arrived.take(into);
    this.peer.notify();
    return count;
  }

  override write(bytes: Uint8Array): number {
    const { peer } = this;
    if (peer.isClosed) throw new SystemError('EPIPE');
    const count = Math.min(bytes.length, CAPACITY - peer.arrived.size);
    if (count === 0) return bytes.length === 0 ? 0 : WOULD_BLOCK;
    peer.arrived.push(bytes.slice(0, count));
    peer.notify();
    return count;
  }

  override available(): number {
    return this.arrived.size;
  }

  override poll(): number {
    const { arrived, peer } = this;
    return (
      (arrived.size > 0 ? Ready.In : 0) |
      (peer.arrived.size < CAPACITY ? Ready.Out : 0) |
      (peer.isClosed ? Ready.HangUp : 0)
    );
  }

  close(): void {
    this.isClosed = true;
    this.peer.notify();
  }
}

export function newPipe(): [OpenFile, OpenFile] {
  const [first, second] = [new PipeEnd(), new PipeEnd()];
  first.peer = second;
  second.peer = first;
  return [first, second];
}
