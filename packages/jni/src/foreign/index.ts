// The native methods under the class library's linker for the System V ABI.
import type { Method } from '@tazza/loader';
import type { Native, NativeTable, Runtime, Value } from '@tazza/runtime';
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

function registerNatives(): void {}

/** What a bridge links for `java.lang.foreign`. */
export const FOREIGN_NATIVES: NativeTable = {
  [`${PACKAGE}/NativeEntryPoint`]: {
    registerNatives,
    // The moves say the rest. The last flag is off for a critical function.
    makeDowncallStub: (vm, type: number, _abi: number, args: number, results: number, ...flags: number[]) =>
      vm.state(Stubs).downcalls.add(type, args, results, flags.at(-1) === 0),
    freeDowncallStub0: (vm, id: bigint) => vm.state(Stubs).downcalls.remove(Number(id)),
  },
  // The VM writes a hidden class of this name for each descriptor of `MethodHandle.linkToNative`.
  [`${PACKAGE}/Downcall`]: { call: (vm, ...args: Value[]) => vm.state(Stubs).downcalls.call(args) },
  [`${PACKAGE}/UpcallLinker`]: {
    registerNatives,
    makeUpcallStub: (vm, target: number, _abi: number, registers: number) =>
      vm.state(Stubs).upcalls.add(target, registers),
  },
  [`${PACKAGE}/UpcallStubs`]: {
    registerNatives,
    freeUpcallStub0: (vm, address: bigint) => vm.state(Stubs).upcalls.remove(Number(address)),
  },
};

export function foreignNative({ holder, name }: Method): Native | undefined {
  return holder.loader.isBoot ? FOREIGN_NATIVES[holder.file.name]?.[name] : undefined;
}
