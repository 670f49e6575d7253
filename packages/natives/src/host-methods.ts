import type { LibraryClass, Runtime } from '@tazza/runtime';
import { unixSystemMethods } from './com/sun/security/auth/module/unix-system.ts';
import { consoleMethods } from './java/io/console.ts';
import { fileDescriptorMethods } from './java/io/file-descriptor.ts';
import { fileInputStreamMethods } from './java/io/file-input-stream.ts';
import { fileOutputStreamMethods } from './java/io/file-output-stream.ts';
import { randomAccessFileMethods } from './java/io/random-access-file.ts';
import { unixFileSystemMethods } from './java/io/unix-file-system.ts';
import { processEnvironmentMethods } from './java/lang/process-environment.ts';
import { processHandleMethods } from './java/lang/process-handle-impl.ts';
import { processImplMethods } from './java/lang/process-impl.ts';
import { inetAddressImplMethods } from './java/net/inet-address-impl.ts';
import { inetAddressMethods } from './java/net/inet-address.ts';
import { networkInterfaceMethods } from './java/net/network-interface.ts';
import { mappedMemoryMethods } from './java/nio/mapped-memory-utils.ts';
import { preferencesMethods } from './java/util/prefs/file-system-preferences.ts';
import { timeZoneMethods } from './java/util/time-zone.ts';
import { deflaterMethods } from './java/util/zip/deflater.ts';
import { inflaterMethods } from './java/util/zip/inflater.ts';
import { ZipStreams } from './java/util/zip/zip-streams.ts';
import { imageBufferMethods } from './jdk/internal/jimage/native-image-buffer.ts';
import { signalMethods, Signals } from './jdk/internal/misc/signal.ts';
import { socketOptionMethods } from './jdk/net/linux-socket-options.ts';
import { Descriptors } from './posix/descriptors.ts';
import { Mappings } from './posix/mappings.ts';
import { networkConfigurationMethods } from './sun/net/configuration.ts';
import { datagramMethods } from './sun/nio/ch/datagram-channel-impl.ts';
import { epollMethods } from './sun/nio/ch/epoll.ts';
import { eventFdMethods } from './sun/nio/ch/event-fd.ts';
import { fileDispatcherMethods } from './sun/nio/ch/file-dispatcher-impl.ts';
import { fileKeyMethods } from './sun/nio/ch/file-key.ts';
import { inheritedChannelMethods } from './sun/nio/ch/inherited-channel.ts';
import { ioUtilMethods } from './sun/nio/ch/io-util.ts';
import { multicastMethods } from './sun/nio/ch/multicast.ts';
import { socketAddressMethods } from './sun/nio/ch/native-socket-address.ts';
import { nativeThreadMethods } from './sun/nio/ch/native-thread.ts';
import { netMethods } from './sun/nio/ch/net.ts';
import { socketDispatcherMethods } from './sun/nio/ch/socket-dispatcher.ts';
import { unixDomainSocketMethods } from './sun/nio/ch/unix-domain-sockets.ts';
import { linuxDispatcherMethods } from './sun/nio/fs/linux-native-dispatcher.ts';
import { watchServiceMethods } from './sun/nio/fs/linux-watch-service.ts';
import { copyFileMethods } from './sun/nio/fs/unix-copy-file.ts';
import { unixDispatcherMethods } from './sun/nio/fs/unix-native-dispatcher.ts';
import { rmiMethods } from './sun/rmi/transport/gc.ts';

/** The methods that reach the world outside the VM, through its `Host`. */
export const hostMethods: readonly LibraryClass[] = [
  consoleMethods,
  copyFileMethods,
  datagramMethods,
  deflaterMethods,
  epollMethods,
  eventFdMethods,
  fileDescriptorMethods,
  fileDispatcherMethods,
  fileInputStreamMethods,
  fileKeyMethods,
  fileOutputStreamMethods,
  imageBufferMethods,
  inetAddressImplMethods,
  inetAddressMethods,
  inflaterMethods,
  inheritedChannelMethods,
  ioUtilMethods,
  linuxDispatcherMethods,
  mappedMemoryMethods,
  multicastMethods,
  nativeThreadMethods,
  netMethods,
  networkConfigurationMethods,
  networkInterfaceMethods,
  preferencesMethods,
  processEnvironmentMethods,
  processHandleMethods,
  processImplMethods,
  randomAccessFileMethods,
  rmiMethods,
  signalMethods,
  socketAddressMethods,
  socketDispatcherMethods,
  socketOptionMethods,
  timeZoneMethods,
  unixDispatcherMethods,
  unixDomainSocketMethods,
  unixFileSystemMethods,
  unixSystemMethods,
  watchServiceMethods,
].flat();

/** Whether Java holds an open file or the like, which a snapshot cannot keep. */
export function holdsHostResources(vm: Pick<Runtime, 'state'>): boolean {
  return vm.state(Descriptors).isInUse || vm.state(ZipStreams).size > 0 || vm.state(Mappings).isInUse;
}

/** Handles again the signals that the VM handled when its snapshot was taken. */
export function restoreIo(vm: Pick<Runtime, 'state'>): void {
  vm.state(Signals).restore();
}
