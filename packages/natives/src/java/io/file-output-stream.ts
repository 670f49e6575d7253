import { libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { asIoException, failing } from '../../posix/failures.ts';
import { openStream, writeByte, writeBytes } from './file-streams.ts';

export const fileOutputStreamMethods = libraryClass(
  'java/io/FileOutputStream',
  {
    'static initIDs()V': NOTHING_TO_DO,
    'open0(Ljava/lang/String;Z)V': {
      blocks: (vm, stream, name, append) =>
        openStream(vm, stream, name, { write: true, create: true, append: append !== 0, truncate: !append }),
    },
    'write(IZ)V': { blocks: writeByte },
    'writeBytes([BIIZ)V': { blocks: writeBytes },
  },
  failing(asIoException),
);
