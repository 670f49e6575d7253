// The native methods under the class library's linker for the System V ABI.
import type { Method } from '@tazza/loader';
import { type LibraryClass, libraryClass, MethodTable, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import type { NativeBody } from '../native-body.ts';
import { Session } from '../session.ts';
import { Downcalls } from './downcalls.ts';
import { Upcalls } from './upcalls.ts';

const PACKAGE = 'jdk/internal/foreign/abi';

class Stubs {
  readonly downcalls: Downcalls;
  readonly upcalls: Upcalls;

  constructor(vm: Runtime) {
    this.downcalls = new Downcalls(vm.provided(Session));
    this.upcalls = new Upcalls(vm.provided(Session));
  }
}

/** What a bridge links for `java.lang.foreign`. */
export const FOREIGN_NATIVES: readonly LibraryClass[] = [
  libraryClass(`${PACKAGE}/NativeEntryPoint`, {
    'static registerNatives()V': NOTHING_TO_DO,
    'static makeDowncallStub(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J':
      {
        // The moves say what the other arguments do. A critical function needs no transition.
        allocates: (vm, type, _abi, args, results, _needsBuffer, _capturedState, needsTransition) =>
          vm.state(Stubs).downcalls.add(type, args, results, needsTransition === 0),
      },
    'static freeDowncallStub0(J)Z': { writes: (vm, id) => vm.state(Stubs).downcalls.remove(Number(id)) },
  }),
  libraryClass(`${PACKAGE}/UpcallLinker`, {
    'static registerNatives()V': NOTHING_TO_DO,
    'static makeUpcallStub(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J':
      {
        throws: (vm, target, _abi, registers) => vm.state(Stubs).upcalls.add(target, registers),
      },
  }),
  libraryClass(`${PACKAGE}/UpcallStubs`, {
    'static registerNatives()V': NOTHING_TO_DO,
    'static freeUpcallStub0(J)Z': { writes: (vm, address) => vm.state(Stubs).upcalls.remove(Number(address)) },
  }),
];

const declared = new MethodTable(FOREIGN_NATIVES);

/** The VM writes a hidden class of this name for each descriptor of `MethodHandle.linkToNative`. */
const DOWNCALL = `${PACKAGE}/Downcall`;

/** Undefined unless the method is one of the linker's. */
export function foreignNative(method: Method): NativeBody | undefined {
  const { loader, file } = method.holder;
  if (loader.isBoot && file.name === DOWNCALL) return (vm, ...args) => vm.state(Stubs).downcalls.call(args);
  return declared.bodyOf(method)?.run as NativeBody | undefined;
}
