// What the natives of `@tazza/management` are built on.
export { nothingToDo } from './support/common.ts';
export { getThreads, stackTraceOf } from './java/lang/thread.ts';
export { containerLimits } from './hosts/container.ts';
export { describeError } from './hosts/errors.ts';
export { readSome, writeFully } from './java/io/streams.ts';
export { filesOf, readLines, readPath } from './java/io/unix-file-system.ts';
export { networkOf } from './java/net/addresses.ts';
export { Descriptors } from './posix/descriptors.ts';
export { asIoException, awaiting, ioError, translated, translatedAll, type Translation } from './posix/failures.ts';
export { connect } from './sun/nio/ch/net.ts';
export { longsOf, newArrayFrom, newInts } from './support/arrays.ts';
export { ServiceThread } from './support/service-thread.ts';
