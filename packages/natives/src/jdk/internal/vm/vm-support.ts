// The classes through which the library asks what the VM supports.
import { libraryClass } from '@tazza/runtime';
import { Host } from '../../../hosts/index.ts';
import { canRunNativeCode } from '../../../support/libraries.ts';

export const vmSupportMethods = [
  libraryClass('jdk/internal/vm/VMSupport', {
    'static getVMTemporaryDirectory()Ljava/lang/String;': {
      allocates: (vm) => vm.strings.create(vm.provided(Host).platform().temporaryDirectory),
    },
  }),
  libraryClass('jdk/internal/vm/ContinuationSupport', { 'static isSupported0()Z': { pure: () => true } }),
  libraryClass('jdk/internal/vm/ForeignLinkerSupport', {
    'static isSupported0()Z': { blocks: canRunNativeCode },
  }),
  // As on HotSpot without C2.
  libraryClass('jdk/internal/vm/vector/VectorSupport', {
    'static registerNatives()I': { pure: () => 0 },
    'static getMaxLaneCount(Ljava/lang/Class;)I': { pure: () => -1 },
    'static getCPUFeatures()Ljava/lang/String;': { allocates: (vm) => vm.strings.create('') },
  }),
];
