import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { attempt } from '../../hosts/errors.ts';
import { FileType } from '../../hosts/index.ts';
import { asIoException, failing } from '../../posix/failures.ts';
import { availableAt } from '../../posix/transfers.ts';
import { fileOf } from './file-descriptor.ts';
import { openStream, readByte, readBytes, streamFd, streamFile, streamLength } from './file-streams.ts';

function skip(vm: Runtime, stream: ObjectReference, count: bigint): bigint {
  const file = streamFile(vm, stream);
  file.seek(file.position() + Number(count));
  return count;
}

export const fileInputStreamMethods = libraryClass(
  'java/io/FileInputStream',
  {
    'static initIDs()V': NOTHING_TO_DO,
    'open0(Ljava/lang/String;)V': { blocks: (vm, stream, name) => openStream(vm, stream, name, { read: true }) },
    'read0()I': { blocks: readByte },
    'readBytes([BII)I': { blocks: readBytes },
    'available0()I': { blocks: (vm, stream) => availableAt(vm, streamFd(vm, stream)) },
    'skip0(J)J': { throws: skip },
    'length0()J': { blocks: streamLength },
    'position0()J': { throws: (vm, stream) => streamFile(vm, stream).position() },
    'isRegularFile0(Ljava/io/FileDescriptor;)Z': {
      throws: (vm, _, descriptor) => attempt(() => fileOf(vm, descriptor).type) === FileType.Regular,
    },
  },
  failing(asIoException),
);
