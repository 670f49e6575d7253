import type { NativeTable, Runtime } from '@tazza/runtime';
import { channelNatives } from './sun/nio/ch/file-dispatcher-impl.ts';
import { checksumNatives } from './java/util/zip/checksums.ts';
import { Descriptors } from './posix/descriptors.ts';
import { environmentNatives } from './java/util/time-zone.ts';
import { fileSystemNatives } from './java/io/unix-file-system.ts';
import { mappingNatives, Mappings } from './posix/mappings.ts';
import { datagramNatives } from './sun/nio/ch/datagram-channel-impl.ts';
import { interfaceNatives } from './java/net/network-interface.ts';
import { nameNatives } from './java/net/inet-address-impl.ts';
import { socketNatives } from './sun/nio/ch/net.ts';
import { otherModuleNatives } from './java/util/prefs/file-system-preferences.ts';
import { processNatives } from './java/lang/process-handle-impl.ts';
import { selectorNatives } from './sun/nio/ch/epoll.ts';
import { signalNatives, Signals } from './jdk/internal/misc/signal.ts';
import { streamNatives } from './java/io/streams.ts';
import { unixCallNatives } from './sun/nio/fs/unix-native-dispatcher.ts';
import { watchNatives } from './sun/nio/fs/linux-watch-service.ts';
import { zipNatives, ZipStreams } from './java/util/zip/zip-streams.ts';

/** The natives that reach the world outside the VM, through its `Host`. */
export const ioNatives: readonly NativeTable[] = [
  streamNatives,
  fileSystemNatives,
  unixCallNatives,
  channelNatives,
  mappingNatives,
  zipNatives,
  checksumNatives,
  signalNatives,
  processNatives,
  selectorNatives,
  watchNatives,
  socketNatives,
  datagramNatives,
  nameNatives,
  interfaceNatives,
  environmentNatives,
  otherModuleNatives,
];

/** Whether Java holds an open file or the like, which a snapshot cannot keep. */
export function holdsHostResources(vm: Runtime): boolean {
  return vm.state(Descriptors).isInUse || vm.state(ZipStreams).size > 0 || vm.state(Mappings).regions.size > 0;
}

/** Handles again the signals that the VM handled when its snapshot was taken. */
export function restoreIo(vm: Runtime): void {
  vm.state(Signals).restore();
}
