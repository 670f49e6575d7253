import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { fdOf } from '../../../java/io/file-descriptor.ts';
import { DESCRIPTOR_LIMIT, Descriptors, fileAt, transferred } from '../../../posix/descriptors.ts';
import { asIoException, failing } from '../../../posix/failures.ts';
import { newPipe } from '../../../posix/pipes.ts';
import { LARGEST_INT } from '../../../posix/transfers.ts';
import { IoStatus } from './io-status.ts';

const MOST_IOVECS = 1024;

/** Empties a pipe that is used for waking, or takes one byte from it. */
function drain(vm: Pick<Runtime, 'state'>, fd: number, most: number): number {
  const buffer = new Uint8Array(Math.min(most, 256));
  let total = 0;
  for (let count; total < most && (count = fileAt(vm, fd).read(buffer)) > 0;) total += count;
  return total;
}

function makePipe(vm: Pick<Runtime, 'state'>, isBlocking: number): bigint {
  vm.state(Descriptors).checkRoom(2);
  const [source, sink] = newPipe().map((end) => vm.state(Descriptors).add(end, isBlocking !== 0));
  return (BigInt(source) << 32n) | BigInt(sink);
}

export const ioUtilMethods = libraryClass(
  'sun/nio/ch/IOUtil',
  {
    'static initIDs()V': NOTHING_TO_DO,
    'static fdVal(Ljava/io/FileDescriptor;)I': { throws: fdOf },
    'static setfdVal(Ljava/io/FileDescriptor;I)V': {
      writes: (vm, descriptor, fd) => vm.objects.set(descriptor, 'fd', fd),
    },
    'static configureBlocking(Ljava/io/FileDescriptor;Z)V': {
      throws: (vm, descriptor, isBlocking) =>
        void (vm.state(Descriptors).get(fdOf(vm, descriptor)).isBlocking = isBlocking !== 0),
    },
    'static fdLimit()I': { pure: () => DESCRIPTOR_LIMIT },
    'static iovMax()I': { pure: () => MOST_IOVECS },
    'static writevMax()J': { pure: () => LARGEST_INT },
    'static makePipe(Z)J': { throws: makePipe },
    'static write1(IB)I': {
      throws: (vm, fd, byte) => transferred(fileAt(vm, fd).write(Uint8Array.of(byte))) ?? IoStatus.Unavailable,
    },
    'static drain(I)Z': { throws: (vm, fd) => drain(vm, fd, Infinity) > 0 },
    'static drain1(I)I': { throws: (vm, fd) => drain(vm, fd, 1) },
  },
  failing(asIoException),
);
