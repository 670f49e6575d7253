import { JavaError } from '@tazza/loader';
import { libraryClass } from '@tazza/runtime';
import { asIoException, failing, type Translation } from '../../../posix/failures.ts';
import { readRaw, readVectors, writeRaw, writeVectors } from './channel-transfers.ts';
import { withStatus } from './io-status.ts';

const asReadFailure: Translation = (code, vm) => {
  if (code === 'ECONNRESET') throw new JavaError('sun/net/ConnectionResetException', 'Connection reset');
  return asIoException(code, vm);
};

export const socketDispatcherMethods = [
  libraryClass(
    'sun/nio/ch/SocketDispatcher',
    {
      'static read0(Ljava/io/FileDescriptor;JI)I': { blocks: readRaw },
      'static readv0(Ljava/io/FileDescriptor;JI)J': { blocks: readVectors },
    },
    failing(withStatus(asReadFailure)),
  ),
  libraryClass(
    'sun/nio/ch/SocketDispatcher',
    {
      'static write0(Ljava/io/FileDescriptor;JI)I': { blocks: writeRaw },
      'static writev0(Ljava/io/FileDescriptor;JI)J': { blocks: writeVectors },
    },
    failing(withStatus(asIoException)),
  ),
];
