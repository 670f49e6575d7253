import { libraryClass } from '@tazza/runtime';
import { OpenFile, Ready, WOULD_BLOCK } from '../../../hosts/index.ts';
import { Descriptors, fileAs } from '../../../posix/descriptors.ts';
import { asIoException, failing } from '../../../posix/failures.ts';

/** Linux's `eventfd`, as far as the library uses it: to wake a selector. */
class EventCounter extends OpenFile {
  private count = 0n;

  override read(into: Uint8Array): number {
    if (this.count === 0n) return WOULD_BLOCK;
    new DataView(into.buffer, into.byteOffset).setBigInt64(0, this.count, true);
    this.count = 0n;
    return 8;
  }

  increment(): number {
    this.count++;
    this.notify();
    return 8;
  }

  override poll(): number {
    return Ready.Out | (this.count > 0n ? Ready.In : 0);
  }

  close(): void {}
}

export const eventFdMethods = libraryClass(
  'sun/nio/ch/EventFD',
  {
    'static eventfd0()I': { throws: (vm) => vm.state(Descriptors).add(new EventCounter()) },
    'static set0(I)I': { throws: (vm, fd) => fileAs(vm, fd, EventCounter).increment() },
  },
  failing(asIoException),
);
