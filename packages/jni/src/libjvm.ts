// The JDK's own libraries link to `libjvm.so`, and so do some others. This stands in for it, so HotSpot is never loaded.
import { langError } from '@tazza/loader';
import { INVOCATION_FUNCTIONS } from './invocation.ts';
import { writeSharedObject } from './machine/elf.ts';
import { Misuse } from './misuse.ts';
import { OpenFlag } from './platform.ts';
import type { Session } from './session.ts';

const SONAME = 'libjvm.so';
const VERSION = 'SUNWprivate_1.1';
const MFD_CLOEXEC = 1;
const FROM_LIBC = { jio_vsnprintf: 'vsnprintf', jio_vfprintf: 'vfprintf' };

/**
 * `libjava.so` has helpers that the other libraries use. It cannot be loaded without every function that it imports for
 * its native methods, which never run here.
 */
function importsOfLibjava({ platform, options: { library } }: Session): string[] {
  const file = library && platform.readFile(`${library.home}/lib/libjava.so`);
  return new TextDecoder('latin1').decode(file).match(/(?<=\0)JVM_\w+(?=\0)/g) ?? [];
}

export function provideLibjvm(session: Session): void {
  const { platform, memory } = session;
  const symbols = new Map(Object.entries(FROM_LIBC).map(([name, own]) => [name, platform.libc('dlsym', 0, own)]));
  const refuse = (): never => {
    throw new Misuse('A library has called a private function of HotSpot, which this VM does not have');
  };
  const exported = Object.keys(INVOCATION_FUNCTIONS).filter((name) => name.includes('_'));
  for (const name of new Set([...exported, ...importsOfLibjava(session)])) {
    symbols.set(
      name,
      session.entries.add({ name, kind: 'invocation', function: INVOCATION_FUNCTIONS[name] ?? ['V', refuse] }),
    );
  }
  // An earlier VM has left it, and gave its entries the same numbers.
  if (platform.libc('dlopen', SONAME, OpenFlag.Lazy | OpenFlag.NoLoad) !== 0) return;

  const bytes = writeSharedObject(SONAME, VERSION, symbols);
  const copy = memory.allocate(bytes.length);
  memory.buffer(copy, bytes.length).set(bytes);
  // It stays open, since the loader would take a later file of the same path for this one.
  const descriptor = platform.libc('memfd_create', SONAME, MFD_CLOEXEC) | 0;
  platform.libc('write', descriptor, copy, bytes.length);
  memory.deallocate(copy);
  if (platform.libc('dlopen', `/proc/self/fd/${descriptor}`, OpenFlag.Lazy | OpenFlag.Global) === 0) {
    throw langError('UnsatisfiedLinkError', `could not provide ${SONAME} from /proc/self/fd`);
  }
}
