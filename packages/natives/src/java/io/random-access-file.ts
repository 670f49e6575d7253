import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import type { OpenOptions } from '../../hosts/index.ts';
import { asIoException, failing } from '../../posix/failures.ts';
import { onFile } from '../../posix/slow-calls.ts';
import { openStream, readByte, readBytes, streamFile, streamLength, writeByte, writeBytes } from './file-streams.ts';

const RandomAccessMode = { ReadWrite: 2, Sync: 4, DataSync: 8 } as const;

export function randomAccessOptions(mode: number): OpenOptions {
  const write = (mode & RandomAccessMode.ReadWrite) !== 0;
  const sync = mode & RandomAccessMode.Sync ? 'all' : mode & RandomAccessMode.DataSync ? 'data' : undefined;
  return { read: true, write, create: write, sync };
}

function* setLength(vm: Runtime, stream: ObjectReference, length: bigint): Task {
  const file = streamFile(vm, stream);
  yield* onFile(vm, file, 'truncate', Number(length));
  if (file.position() > length) file.seek(Number(length));
}

export const randomAccessFileMethods = libraryClass(
  'java/io/RandomAccessFile',
  {
    'static initIDs()V': NOTHING_TO_DO,
    'open0(Ljava/lang/String;I)V': {
      blocks: (vm, stream, name, mode) => openStream(vm, stream, name, randomAccessOptions(mode)),
    },
    'read0()I': { blocks: readByte },
    'readBytes|readBytes0([BII)I': { blocks: readBytes },
    'write0(I)V': { blocks: writeByte },
    'writeBytes|writeBytes0([BII)V': { blocks: writeBytes },
    'getFilePointer()J': { throws: (vm, stream) => streamFile(vm, stream).position() },
    'seek0(J)V': { throws: (vm, stream, to) => streamFile(vm, stream).seek(Number(to)) },
    'length|length0()J': { blocks: streamLength },
    'setLength|setLength0(J)V': { blocks: setLength },
  },
  failing(asIoException),
);
