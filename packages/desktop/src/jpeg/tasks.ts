// How the work on an image runs in a VM: with its memory and time paid for, and its faults as exceptions.
import type { ObjectReference } from '@tazza/heap-gc';
import { JavaError, type Task } from '@tazza/loader';
import { Host } from '@tazza/natives';
import type { Handle, Runtime } from '@tazza/runtime';
import { assetsOf } from '../assets.ts';
import { Datastream, type Fill } from './datastream.ts';
import type { Decoding } from './decoding.ts';
import { JpegError, MOST_BYTES, OUT_OF_MEMORY } from './format.ts';
import { Turbo } from './turbo.ts';

/** One payment of fuel is capped, so more is paid in parts. */
const MOST_FUEL_AT_ONCE = 2 ** 26;

let compiled: WebAssembly.Module | undefined;

class Spare {
  turbo: Turbo | undefined;
}

/** Lends an instance of the library, which no other thread gets meanwhile. */
export function* withTurbo<T>(vm: Runtime, use: (turbo: Turbo) => Task<T>): Task<T> {
  const spare = vm.state(Spare);
  compiled ??= new WebAssembly.Module(assetsOf(vm).read('jpeg-turbo.wasm') as Uint8Array<ArrayBuffer>);
  const turbo = spare.turbo ?? new Turbo(compiled);
  spare.turbo = undefined;
  const result = yield* use(turbo);
  if (turbo.isWorthKeeping) spare.turbo = turbo;
  return result;
}

const roomOf = (vm: Runtime): number => Math.min(vm.provided(Host).memoryQuota.free, MOST_BYTES);

/** Charges the host's quota while a task runs. */
export function* holding<T>(vm: Runtime, bytes: number, task: Task<T>): Task<T> {
  const { memoryQuota } = vm.provided(Host);
  if (bytes > roomOf(vm)) throw new JpegError(OUT_OF_MEMORY);
  memoryQuota.take(bytes, 'ENOMEM');
  try {
    return yield* task;
  } finally {
    memoryQuota.give(bytes);
  }
}

export function newDatastream(vm: Runtime, ahead: Uint8Array = new Uint8Array()): Datastream {
  return new Datastream(ahead, roomOf(vm) / 2);
}

/** @param read calls a method such as `InputStream.read` */
export function filling(
  vm: Runtime,
  buffer: Handle,
  read: (buffer: ObjectReference, length: number) => Task<number>,
): Fill {
  const length = vm.objects.length(buffer.object);
  return function* () {
    const count = Math.min(Math.max(yield* read(buffer.object, length), 0), length);
    vm.fuel.spend(count);
    return vm.objects.bytes(buffer.object, 0, count);
  };
}

/** The library cannot be interrupted, so it is paid first. Gives its first warning. */
export function* decode(vm: Runtime, decoding: Decoding, turbo: Turbo, scans: number): Task<string | undefined> {
  for (let due = decoding.costOfScan * scans; due > 0; due -= MOST_FUEL_AT_ONCE) {
    vm.fuel.spend(Math.min(due, MOST_FUEL_AT_ONCE));
    yield* vm.fuel.pause();
  }
  return decoding.decode(turbo, scans);
}

/** Throws what is wrong with an image as an exception of that class. */
export function* reportingAs<T>(className: string, task: Task<T>): Task<T> {
  try {
    return yield* task;
  } catch (error) {
    throw error instanceof JpegError ? new JavaError(className, error.message) : error;
  }
}
