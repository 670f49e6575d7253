import { type Jdk, JniLibrary } from '@tazza/jdk-shim';
import type { Mode } from '@tazza/jni';
import { VmError } from '@tazza/loader';
import { type BridgeOpener, fromSystemDescriptor, Host, NativeLibraries, toSystemDescriptor } from '@tazza/natives';
import type { VmOptions } from '../options.ts';

const MODES: readonly string[] = ['auto', 'direct', 'thread'] satisfies Mode[];

export type JniPackage = typeof import('@tazza/jni') & typeof import('@tazza/jni/node');

export async function importJni(): Promise<JniPackage> {
  return { ...(await import('@tazza/jni')), ...(await import('@tazza/jni/node')) };
}

/** @param imported spares the first library a wait for the event loop */
export function bridgeOpener(jdk: Jdk, { flags }: VmOptions, imported?: JniPackage): BridgeOpener {
  const mode = flags.get('NativeMode') ?? 'auto';
  if (!MODES.includes(mode)) throw new VmError(`-XX:NativeMode must be one of ${MODES.join(', ')}, not '${mode}'`);
  return function* (vm, mappedFiles) {
    const { Bridge, koffiPlatform } = imported ?? ((yield importJni()) as JniPackage);
    // Another thread may have opened it meanwhile.
    return (
      vm.state(NativeLibraries).bridge ??
      new Bridge(vm, {
        platform: koffiPlatform(),
        mode: mode as Mode,
        isChecked: flags.get('CheckJNICalls') === 'true',
        isDeterministic: flags.get('Deterministic') === 'true',
        library: new JniLibrary(vm, jdk),
        mappedFiles: mappedFiles(),
        print: (text) => vm.provided(Host).writeLine(1, text),
        descriptors: { toSystem: (fd) => toSystemDescriptor(vm, fd), fromSystem: (fd) => fromSystemDescriptor(vm, fd) },
      })
    );
  };
}
