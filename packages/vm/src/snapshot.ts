// The start-up snapshot: the memory below the heap, and an image of the heap that any collector can load.
import { builtInCollectors, DEFAULT_COLLECTOR, determinismFlags } from '@tazza/heap-gc';
import {
  bootCore,
  bootModules,
  holdsSurroundings,
  lateProperties,
  planSnapshots,
  portablePlan,
  propertiesRead,
  type PropertySources,
  type SnapshotPlan,
  warmCompiler,
  warmUp,
} from '@tazza/jdk-shim';
import { JImage, VmError } from '@tazza/loader';
import { attempt, holdsHostResources, Host, OpenFile, Quota, restoreIo, SystemError } from '@tazza/natives';
import type { JavaThread, Runtime } from '@tazza/runtime';
import { assemble, type Cache, layoutOf, processorsOf, type VmParts } from './assemble.ts';
import { programFlags } from './flags/machine-flags.ts';
import { omitClassFiles } from './omitted-class-files.ts';
import { defaultOptions, type VmOptions } from './options.ts';
import { decodeSnapshot, encodeSnapshot, type SnapshotContents } from './snapshot-format.ts';
import { step } from './steps.ts';

/** All that a snapshot depends on, besides the class library. */
interface Recipe {
  plan: SnapshotPlan;
  isPortable: boolean;
  /** The plan, or as much of it as lasts. */
  key: unknown;
}

export interface Snapshot extends SnapshotContents, Recipe {}

/** The two entries of the cache that a snapshot has. Few runs need the names, so they are kept apart. */
type Entries = Record<'snapshot' | 'properties read', Uint8Array>;

const NO_SNAPSHOT: Entries = { snapshot: new Uint8Array(), 'properties read': new Uint8Array() };
const BUILDER_HEAP = 64 * 2 ** 20;
/** A snapshot holds more objects than a cold boot leaves, and a heap below this has no room to spare for them. */
const SMALLEST_HEAP = 8 * 2 ** 20;
const SMALLEST_HEAP_FOR_COMPILER = 32 * 2 ** 20;

/** The options that leave a mark on the class library as it starts. */
function bootOptions(parts: VmParts, { isPortable }: Recipe): Partial<VmOptions> & Pick<VmOptions, 'flags'> {
  const { verify, enablePreview, assertions, flags } = parts.options;
  const directives = assertions.directives.filter(({ name }) => /^(javax?|jdk|sun)(\.|$)/.test(name));
  const { CompactStrings, hashCode, Finalization } = programFlags.read(flags);
  const { Deterministic } = determinismFlags.read(flags);
  const lasting = {
    ActiveProcessorCount: isPortable ? 1 : processorsOf(parts),
    Deterministic,
    CompactStrings,
    hashCode,
    Finalization,
  };
  return {
    verify,
    enablePreview,
    assertions: { user: false, system: assertions.system, directives },
    flags: new Map(Object.entries(lasting).map(([name, value]) => [name, String(value)])),
  };
}

/** Standard streams that only count what they are given. */
class Sink extends OpenFile {
  written = 0;

  override write({ length }: Uint8Array): number {
    this.written += length;
    return length;
  }

  close(): void {}
}

/** A VM that is about to be dropped must neither print nor take a signal, and one that is saved must see no secret. */
function confine({ host, cacheFiles }: VmParts, sink: Sink): Host {
  const own: Partial<Host> = {
    onSignal: Host.prototype.onSignal,
    openStandardStream: () => sink,
    environment: () => ({}),
    files: cacheFiles ?? host.files,
    descriptorLimit: Infinity,
    memoryQuota: new Quota(),
  };
  return Object.assign(Object.create(host) as Host, own);
}

/**
 * Boots a VM of its own, so that the snapshot owes nothing to the collector, the mode or the flags of this run.
 * The result is empty if the library fails or warns: every run must then see that for itself.
 */
async function build(parts: VmParts, recipe: Recipe, folder: string): Promise<Entries> {
  const { hasModules, hasCompiler, properties } = recipe.plan;
  const options: VmOptions = {
    ...defaultOptions(),
    ...bootOptions(parts, recipe),
    mode: 'interpreted',
    maxHeapSize: BUILDER_HEAP,
  };
  const sink = new Sink();
  const own = {
    ...parts,
    options,
    host: confine(parts, sink),
    collector: await builtInCollectors[DEFAULT_COLLECTOR](),
  };
  const vm = assemble(own, layoutOf(own), properties);
  const main = vm.threads.create();
  try {
    await step(vm, main, bootCore(vm));
    if (hasModules) await step(vm, main, bootModules(vm));
    if (hasModules) await step(vm, main, warmUp(vm, folder));
    if (hasCompiler) await step(vm, main, warmCompiler(vm, parts.jdk.feature, folder));
    await step(vm, main, vm.collector.collectFully('Snapshot'));
    await vm.scheduler.idle();
  } catch (error) {
    if (error instanceof VmError) return NO_SNAPSHOT;
    throw error;
  } finally {
    vm.scheduler.halt(0);
  }
  if (sink.written > 0 || holdsHostResources(vm) || holdsSurroundings(vm)) return NO_SNAPSHOT;

  const names = new TextEncoder().encode(propertiesRead(vm).join('\n'));
  vm.threads.save();
  const heap = vm.heap.exportImage();
  const [image] = parts.bootSources;
  if (image instanceof JImage) omitClassFiles(vm.area, image);
  vm.area.native.clearFree();
  return { snapshot: encodeSnapshot(vm.memory.u8.subarray(0, vm.area.native.top), heap), 'properties read': names };
}

async function entryFor(
  parts: VmParts,
  cache: Cache,
  recipe: Recipe,
  entry: keyof Entries,
): Promise<Uint8Array | undefined> {
  const keyOf = (name: string): string =>
    JSON.stringify([name, parts.jdk.fingerprint, recipe.key, bootOptions(parts, recipe)], (_, value: unknown) =>
      value instanceof Map ? [...value].sort() : value,
    );
  const known = cache.get(keyOf(entry));
  if (known) return known;
  try {
    const entries = await cache.withScratchFolder((folder) => build(parts, recipe, folder));
    for (const [name, bytes] of Object.entries(entries ?? {})) cache.set(keyOf(name), bytes);
    return entries?.[entry];
  } catch (error) {
    // The disk is full, say.
    if (error instanceof SystemError) return undefined;
    throw error;
  }
}

/** The snapshot for this run, built first if the cache has none. Undefined if the run must boot cold. */
export async function findSnapshot(
  parts: VmParts,
  properties: PropertySources,
  maxHeapSize: number,
): Promise<Snapshot | undefined> {
  const { options, jdk, cache } = parts;
  // The fingerprint says nothing of classes from elsewhere.
  const hasOtherClasses = parts.bootSources.length > 1 || options.bootClassPath.length > 0;
  if (!options.share || !cache || jdk.fingerprint === undefined || hasOtherClasses) return undefined;
  if (maxHeapSize < SMALLEST_HEAP) return undefined;

  const exists = (path: string): boolean => attempt(() => parts.host.files.status(path, true)) !== undefined;
  const suitsCompiler = options.agents.length === 0 && maxHeapSize >= SMALLEST_HEAP_FOR_COMPILER;
  for (const plan of planSnapshots(properties, exists)) {
    if (plan.hasCompiler && !suitsCompiler) continue;
    const portable = jdk.hasPortableSnapshots ? portablePlan(plan) : undefined;
    const recipe = { plan, key: plan, ...portable, isPortable: portable !== undefined };
    const late = lateProperties(properties, plan);
    if (late.length > 0) {
      const names = await entryFor(parts, cache, recipe, 'properties read');
      const read = names && new TextDecoder().decode(names).split('\n');
      if (!read || late.some((name) => read.includes(name))) continue;
    }
    const bytes = await entryFor(parts, cache, recipe, 'snapshot');
    if (bytes?.length) return { ...recipe, ...decodeSnapshot(bytes) };
  }
  return undefined;
}

/** Completes a VM that was assembled on the snapshot's memory, and returns its main thread. */
export function restore(vm: Runtime, { heap }: Snapshot): JavaThread {
  vm.heap.importImage(heap);
  vm.threads.restore();
  restoreIo(vm);
  for (const thread of vm.threads.all.values()) thread.stack.setLimit(vm.options.stackSize);
  const [main] = vm.threads.all.values();
  return main;
}
