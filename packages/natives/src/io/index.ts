import type { NativeTable, Runtime } from '@tazza/runtime';
import { channelNatives } from './channels.ts';
import { checksumNatives } from './checksums.ts';
import { Descriptors } from './descriptors.ts';
import { environmentNatives } from './environment.ts';
import { fileSystemNatives } from './file-system.ts';
import { managementNatives } from './management/index.ts';
import { mappingNatives, Mappings } from './mappings.ts';
import { datagramNatives } from './net/datagrams.ts';
import { interfaceNatives } from './net/interfaces.ts';
import { nameNatives } from './net/names.ts';
import { socketNatives } from './net/sockets.ts';
import { otherModuleNatives } from './other-modules.ts';
import { processNatives } from './processes.ts';
import { selectorNatives } from './selectors.ts';
import { signalNatives, Signals } from './signals.ts';
import { streamNatives } from './streams.ts';
import { unixCallNatives } from './unix-calls.ts';
import { watchNatives } from './watch.ts';
import { zipNatives, ZipStreams } from './zip.ts';

export { describeCommandLine, describeHeap } from './management/commands.ts';
export { Diagnostics } from './management/diagnostics.ts';
export { formatChosenFlags, formatFlagTable } from './management/flags.ts';
export { handleQuitSignal } from './management/quit-signal.ts';
export { ContainerMetrics } from './management/system.ts';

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
  ...managementNatives,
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
