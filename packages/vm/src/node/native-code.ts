import { determinismFlags } from '@tazza/heap-gc';
import { type Jdk, JniLibrary } from '@tazza/jdk-shim';
import { type BridgeOpener, fromSystemDescriptor, Host, NativeLibraries, toSystemDescriptor } from '@tazza/natives';
import { nativeCodeFlags } from '../flags/process-flags.ts';
import type { VmOptions } from '../options.ts';

export type JniPackage = typeof import('@tazza/jni') & typeof import('@tazza/jni/node');

export async function importJni(): Promise<JniPackage> {
  return { ...(await import('@tazza/jni')), ...(await import('@tazza/jni/node')) };
}

/** @param imported spares the first library a wait for the event loop */
export function bridgeOpener(jdk: Jdk, { flags }: VmOptions, imported?: JniPackage): BridgeOpener {
  const { NativeMode: mode, CheckJNICalls: isChecked } = nativeCodeFlags.read(flags);
  return function* (vm, mappedFiles) {
    const { Bridge, koffiPlatform } = imported ?? ((yield importJni()) as JniPackage);
    // Another thread may have opened it meanwhile.
    return (
      vm.state(NativeLibraries).bridge ??
      new Bridge(vm, {
        platform: koffiPlatform(),
        mode,
        isChecked,
        isDeterministic: determinismFlags.read(flags).Deterministic,
        library: new JniLibrary(vm, jdk),
        mappedFiles: mappedFiles(),
        print: (text) => vm.provided(Host).writeLine(1, text),
        descriptors: { toSystem: (fd) => toSystemDescriptor(vm, fd), fromSystem: (fd) => fromSystemDescriptor(vm, fd) },
      })
    );
  };
}
