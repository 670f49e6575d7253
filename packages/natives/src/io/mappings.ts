import { langError, type Task } from '@tazza/loader/internal';
import type { NativeTable, Runtime } from '@tazza/runtime/internal';
import { nothingToDo } from '../core/common.ts';
import { linearAddress, rawAddress, RawMemory } from '../core/raw-memory.ts';
import { attempt } from '../host/errors.ts';
import { type FileStatus, MAP_ALIGNMENT, type Mapping, type OpenFile } from '../host/index.ts';
import { fileOf } from './descriptors.ts';
import { asIoException, awaiting, type Methods, translated } from './failures.ts';
import { filesOf } from './file-system.ts';

const LARGEST_INDEX = 8 * 2 ** 20;
const MODES = ['read', 'write', 'private'] as const;

/** Where a file lies in linear memory. Only the first `size` bytes are sure to be in the file. */
export interface MappedRange {
  readonly start: number;
  readonly length: number;
  readonly size: number;
}

interface Region extends MappedRange {
  /** What was allocated, which starts before the mapping so that the mapping can be aligned. */
  readonly block: number;
  readonly mapping: Mapping;
}

/** The files that are mapped, by where each starts in linear memory. */
export class Mappings {
  readonly regions = new Map<number, Region>();
  /** The JDK's image, once the library is about to open it. */
  image: FileStatus | undefined;
}

function alignUp(value: number): number {
  return Math.ceil(value / MAP_ALIGNMENT) * MAP_ALIGNMENT;
}

/** The image never changes, so a copy of its index will do, and finding a resource needs no host that can map. */
function copyOfImage(vm: Runtime, file: OpenFile, memory: Uint8Array, position: number): Mapping | undefined {
  const { image } = vm.state(Mappings);
  const { dev, ino } = file.status();
  if (dev !== image?.dev || ino !== image.ino || memory.length > LARGEST_INDEX) return undefined;
  for (let done = 0, count = 1; count > 0 && done < memory.length; done += count) {
    count = file.read(memory.subarray(done), position + done);
  }
  return { force: nothingToDo, unmap: nothingToDo };
}

/** Null makes the library read the image as it does any file. */
function getNativeMap(vm: Runtime, path: number): number {
  vm.state(Mappings).image = attempt(() => filesOf(vm).status(vm.strings.read(path), true));
  return 0;
}

function map(vm: Runtime, descriptor: number, mode: number, position: bigint, size: bigint): bigint {
  const { native } = vm.area;
  const file = fileOf(vm, descriptor);
  const length = alignUp(Number(size));
  const block = length + MAP_ALIGNMENT < vm.memory.size ? native.allocate(length + MAP_ALIGNMENT) : 0;
  // The library answers this by collecting, and trying once more.
  if (block === 0) throw langError('OutOfMemoryError', 'Map failed');
  const start = alignUp(block);
  try {
    const memory = vm.memory.u8.subarray(start, start + length);
    const copy = MODES[mode] === 'read' ? copyOfImage(vm, file, memory, Number(position)) : undefined;
    const mapping = copy ?? file.map(memory, Number(position), MODES[mode]);
    vm.state(Mappings).regions.set(start, { start, length, size: Number(size), block, mapping });
    if (!copy) vm.state(RawMemory).foreign?.remapped(start, length, Number(size));
  } catch (error) {
    native.free(block);
    throw error;
  }
  return rawAddress(start);
}

function unmap(vm: Runtime, address: bigint): number {
  const { regions } = vm.state(Mappings);
  const start = linearAddress(vm, address, 0);
  const { block, length, mapping } = regions.get(start) as Region;
  regions.delete(start);
  mapping.unmap();
  vm.state(RawMemory).foreign?.remapped(start, length, 0);
  vm.area.native.free(block);
  return 0;
}

function* force(vm: Runtime, _descriptor: number, address: bigint): Task {
  const at = linearAddress(vm, address, 0);
  for (const [start, { length, mapping }] of vm.state(Mappings).regions) {
    if (at >= start && at < start + length) return yield* awaiting(Promise.resolve(mapping.force()));
  }
}

export const mappingMethods: Methods = { allocationGranularity0: () => MAP_ALIGNMENT, map0: map, unmap0: unmap };

export const mappingNatives: NativeTable = {
  'java/nio/MappedMemoryUtils': {
    registerNatives: nothingToDo,
    force0: translated(asIoException, force),
    // The specification makes all three hints. After `load0` the library touches every page itself.
    isLoaded0: () => true,
    load0: nothingToDo,
    unload0: nothingToDo,
  },
  'jdk/internal/jimage/NativeImageBuffer': { getNativeMap },
};
