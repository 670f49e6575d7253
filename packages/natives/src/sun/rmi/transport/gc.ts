import { libraryClass } from '@tazza/runtime';

export const rmiMethods = libraryClass('sun/rmi/transport/GC', {
  'static maxObjectInspectionAge()J': {
    reads: (vm) => Math.floor(vm.scheduler.now() - vm.collector.lastFullCollection),
  },
});
