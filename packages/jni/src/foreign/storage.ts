// The class library lowers each call to moves between primitives and `VMStorage`s. This reads those.
import type { ObjectReference } from '@tazza/heap-gc';
import type { HeapAccess } from '@tazza/runtime';
import { letterOf } from '../env/functions.ts';
import { rax } from '../machine/assembler.ts';
import { type Place, STACK } from '../machine/coroutine.ts';
import { Frame, CoroutineRecord } from '../machine/layout.ts';
import { ARGUMENT_REGISTERS } from '../machine/stubs.ts';

/** `X86_64Architecture.StorageType` */
const StorageType = { Integer: 0, Vector: 1, Stack: 3, Placeholder: 4 } as const;
/** `StubLocations`, in order. */
export const PLACEHOLDERS = ['target', 'returnBuffer', 'capturedState'] as const;

export interface Storage {
  readonly type: number;
  readonly index: number;
}

/** Null stands for the offset that follows an object, and is given as undefined. */
export function storagesOf({ objects }: HeapAccess, array: ObjectReference): (Storage | undefined)[] {
  return objects
    .elements(array)
    .map((storage) =>
      storage === 0 ? undefined : { type: objects.get(storage, 'type'), index: objects.get(storage, 'indexOrOffset') },
    );
}

/** The letters of a `MethodType`'s parameters, and of its result. */
export function signatureOf(
  { objects, mirrors }: HeapAccess,
  methodType: ObjectReference,
): { types: string[]; result: string } {
  const letter = (mirror: ObjectReference): string => letterOf(mirrors.classOf(mirror).descriptor);
  return {
    types: objects.elements(objects.getReference(methodType, 'ptypes')).map(letter),
    result: letter(objects.getReference(methodType, 'rtype')),
  };
}

type Placeholder = (typeof PLACEHOLDERS)[number];

/** Where an argument of a downcall goes. The count of vector registers goes nowhere: the stub always says eight. */
export function placeOfArgument({ type, index }: Storage): Place | Placeholder | undefined {
  if (type === StorageType.Placeholder) return PLACEHOLDERS[index];
  if (type === StorageType.Stack) return STACK + index;
  if (type === StorageType.Vector) return CoroutineRecord.floats + 8 * index;
  return index === rax ? undefined : CoroutineRecord.integers + 8 * ARGUMENT_REGISTERS.indexOf(index);
}

/** Where an argument of an upcall is in the entry's frame. Undefined for the return buffer. */
export function offsetOfArgument({ type, index }: Storage): number | undefined {
  if (type === StorageType.Placeholder) return undefined;
  if (type === StorageType.Stack) return Frame.stackArguments + index;
  return type === StorageType.Vector
    ? Frame.floats + 16 * index
    : Frame.integers + 8 * ARGUMENT_REGISTERS.indexOf(index);
}

/** A register that holds all or part of a result, and where it lies in a return buffer. */
export interface ResultPart {
  readonly place: Place;
  readonly offset: number;
}

/** Two vector registers, each at its full size. */
export const RETURN_BUFFER_BYTES = 32;

export function resultPartsOf(vm: HeapAccess, array: ObjectReference): ResultPart[] {
  let end = 0;
  return (storagesOf(vm, array) as Storage[]).map(({ type, index }) => {
    const isVector = type === StorageType.Vector;
    const offset = end;
    end += isVector ? 16 : 8;
    return { place: CoroutineRecord.results + (isVector ? 16 : 0) + (index === 0 ? 0 : 8), offset };
  });
}
