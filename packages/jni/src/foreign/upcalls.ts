import type { ObjectReference, RecordAddress } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Handle, Value } from '@tazza/runtime';
import { primitiveAt } from '../env/arguments.ts';
import type { Environment } from '../env/environment.ts';
import type { Coroutine } from '../machine/coroutine.ts';
import { Frame } from '../machine/layout.ts';
import { Misuse } from '../misuse.ts';
import type { Session } from '../session.ts';
import {
  offsetOfArgument,
  type ResultPart,
  resultPartsOf,
  RETURN_BUFFER_BYTES,
  signatureOf,
  type Storage,
  storagesOf,
} from './storage.ts';

interface Upcall {
  readonly target: Handle;
  readonly types: readonly string[];
  readonly result: string;
  readonly offsets: readonly (number | undefined)[];
  readonly parts: readonly ResultPart[];
}

function* serve({ target, types, result, offsets, parts }: Upcall, env: Environment, frame: number): Task {
  const { vm, memory } = env;
  const { area, objects } = vm;
  const coroutine = env.coroutine as Coroutine;
  const buffer = parts.length > 1 ? memory.allocate(RETURN_BUFFER_BYTES) : 0;
  const args = offsets.map((at, i) => (at === undefined ? BigInt(buffer) : primitiveAt(memory, frame + at, types[i])));
  const entry = objects.getReference(objects.getReference(target.object, 'form'), 'vmentry');
  const method = area.methodAt(objects.get(entry, 'vmTarget') as RecordAddress);
  let value: Value;
  try {
    value = yield* vm.call<Value>(method, target.object, ...args);
  } catch (error) {
    // The library itself ends the VM for what the target throws. This is for what never reaches it.
    if (!vm.throwables.is(error, 'java/lang/Throwable')) throw error;
    throw new Misuse(`Unrecoverable uncaught exception encountered: ${vm.throwables.describe(error).className}`);
  }
  // A function that returns a large structure gives back the address that it was passed first.
  coroutine.answer('J', memory.int64(frame + Frame.integers));
  if (result !== 'V') coroutine.write(parts[0].place, result, value);
  if (buffer === 0) return;
  for (const { place, offset } of parts) coroutine.write(place, 'J', memory.int64(buffer + offset));
  memory.deallocate(buffer);
}

/** Function pointers that call method handles. */
export class Upcalls {
  private readonly session: Session;
  private readonly targets = new Map<number, Handle>();

  constructor(session: Session) {
    this.session = session;
  }

  /** @param registers an `UpcallLinker.CallRegs` */
  add(methodHandle: ObjectReference, registers: ObjectReference): bigint {
    const { vm } = this.session;
    const { objects } = vm;
    const upcall = {
      ...signatureOf(vm, objects.getReference(methodHandle, 'type')),
      target: vm.handles.global(methodHandle),
      offsets: (storagesOf(vm, objects.getReference(registers, 'argRegs')) as Storage[]).map(offsetOfArgument),
      parts: resultPartsOf(vm, objects.getReference(registers, 'retRegs')),
    };
    const address = this.session.entries.add({
      name: 'an upcall',
      kind: 'upcall',
      function: ['V', (env, { frame }) => serve(upcall, env, frame)],
    });
    if (address === 0) vm.handles.free(upcall.target.slot);
    else this.targets.set(address, upcall.target);
    return BigInt(address);
  }

  remove(address: number): boolean {
    const target = this.targets.get(address);
    if (!target) return false;
    this.session.vm.handles.free(target.slot);
    this.session.entries.remove(address);
    return this.targets.delete(address);
  }
}
