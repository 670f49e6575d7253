import { langError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../support/common.ts';
import { linearAddress, rawAddress, RawMemory } from '../support/raw-memory.ts';
import { attempt, codeOf } from '../hosts/errors.ts';
import { type FileStatus, type Mapping, type OpenFile } from '../hosts/index.ts';
import { fileOf } from './descriptors.ts';
import { asIoException, awaiting, type Methods, translated } from './failures.ts';
import { filesOf } from '../java/io/unix-file-system.ts';
import { faultReporter, type MappingGuard } from './mapping-faults.ts';
import { MappingSpace, type Slot } from './mapping-space.ts';
import { onFile } from './slow-calls.ts';

const LARGEST_INDEX = 8 * 2 ** 20;
/** The smallest page of any host. Positions are aligned further here, where one needs that. */
const PAGE = 4096;
const MODES = ['read', 'write', 'private'] as const;

/** Where a file lies in linear memory. Only the first `size` bytes are sure to be in the file. */
export interface MappedRange {
  readonly start: number;
  readonly length: number;
  readonly size: number;
}

interface Region extends MappedRange {
  readonly slot: Slot;
  readonly alignment: number;
  readonly mapping: Mapping;
}

/** Makes the guard, when a file is first mapped. Undefined where there can be none. */
export type GuardOpener = (vm: Runtime) => Task<MappingGuard | undefined>;

export class Mappings {
  /** The files that are mapped, by where each starts in linear memory. */
  readonly regions = new Map<number, Region>();
  /** The JDK's image, once the library is about to open it. */
  image: FileStatus | undefined;
  guardOpener: GuardOpener | undefined;
  guard: MappingGuard | undefined;
  readonly space: MappingSpace;
  private readonly vm: Runtime;
  /** For each page, the start of the region that it was last in. */
  private starts: Uint32Array | undefined;

  constructor(vm: Runtime) {
    this.vm = vm;
    this.space = new MappingSpace(vm.area.native);
  }

  add(region: Region): void {
    const { start, length } = region;
    this.starts ??= new Uint32Array(Math.ceil(this.vm.memory.size / PAGE));
    this.starts.fill(start, start / PAGE, (start + length) / PAGE);
    this.regions.set(start, region);
  }

  at(address: bigint): Region | undefined {
    const at = linearAddress(this.vm, address, 0);
    const region = this.regions.get(this.starts?.[Math.floor(at / PAGE)] ?? 0);
    return region && at < region.start + region.length ? region : undefined;
  }
}

function* openGuard(vm: Runtime, mappings: Mappings, opener: GuardOpener): Task {
  const guard = yield* opener(vm);
  // Another thread may have been here meanwhile.
  if (!mappings.guardOpener) return;
  mappings.guardOpener = undefined;
  mappings.guard = guard;
  if (guard) vm.scheduler.observers.push(faultReporter(vm, guard));
}

function* isImage(vm: Runtime, file: OpenFile): Task<boolean> {
  const { image } = vm.state(Mappings);
  const status = image && (yield* onFile(vm, file, 'status'));
  return status !== undefined && status.dev === image?.dev && status.ino === image.ino;
}

/** The image never changes, so a copy of its index will do, and finding a resource needs no host that can map. */
export function copyOfImage(file: OpenFile, memory: Uint8Array, position: number): Mapping {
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

function* map(vm: Runtime, descriptor: number, mode: number, position: bigint, wanted: bigint): Task<bigint> {
  const mappings = vm.state(Mappings);
  const file = fileOf(vm, descriptor);
  const isCopy = MODES[mode] === 'read' && wanted <= LARGEST_INDEX && (yield* isImage(vm, file));
  if (!isCopy && mappings.guardOpener) yield* openGuard(vm, mappings, mappings.guardOpener);
  const alignment = isCopy ? PAGE : file.mapAlignment();
  const lead = Number(position) % alignment;
  const [from, size] = [Number(position) - lead, Number(wanted) + lead];
  const slot = mappings.space.allocate(Math.ceil(size / alignment) * alignment, alignment);
  // The library answers this by collecting, and trying once more.
  if (!slot) throw langError('OutOfMemoryError', 'Map failed');
  const { start, length } = slot;
  const memory = vm.memory.u8.subarray(start, start + length);
  try {
    const mapping = isCopy ? copyOfImage(file, memory, from) : file.map(memory, from, MODES[mode]);
    mappings.add({ start, length, size, slot, alignment, mapping });
  } catch (error) {
    mappings.space.free(slot);
    throw codeOf(error) === 'ENOMEM' ? langError('OutOfMemoryError', 'Map failed') : error;
  }
  if (!isCopy) mappings.guard?.add(start, length);
  if (!isCopy) vm.state(RawMemory).foreign?.remapped(start, length, size);
  return rawAddress(start + lead);
}

function unmap(vm: Runtime, address: bigint): number {
  const mappings = vm.state(Mappings);
  const { start, length, slot, mapping } = mappings.at(address) as Region;
  mappings.regions.delete(start);
  mappings.guard?.remove(start);
  mapping.unmap();
  vm.state(RawMemory).foreign?.remapped(start, length, 0);
  mappings.space.free(slot);
  return 0;
}

function* force(vm: Runtime, _descriptor: number, address: bigint, count: bigint): Task {
  const region = vm.state(Mappings).at(address);
  if (!region) return;
  const offset = linearAddress(vm, address, 0) - region.start;
  const end = Math.min(offset + Number(count), region.length);
  const atOnce = vm.options.eventLoop.advance !== undefined;
  yield* awaiting(Promise.resolve(region.mapping.force(offset - (offset % region.alignment), end, atOnce)));
}

export const mappingMethods: Methods = { allocationGranularity0: () => PAGE, map0: map, unmap0: unmap };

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
