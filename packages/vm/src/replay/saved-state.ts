import { ClassFile, CodeAttribute, ConstantPool, FieldInfo, MethodInfo } from '@tazza/classfile';
import { Memory } from '@tazza/heap-gc';
import { Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { SavedBytes } from './saved-bytes.ts';
import { SavedObjects } from './saved-objects.ts';

/** What never changes, or belongs to the world outside. */
const LEFT_ALONE = [ClassFile, ConstantPool, MethodInfo, FieldInfo, CodeAttribute, Memory, Host];

/**
 * All of an interpreted VM between two slices, to be put back into that same VM. A task cannot be saved, so the state
 * is of use only until one that was in progress goes on.
 */
export class SavedState {
  private readonly objects: SavedObjects;
  private readonly buffers = new Map<Uint8Array, SavedBytes>();

  /** @param others are the roots of what goes back with the VM, such as a file system in memory */
  constructor(vm: Runtime, others: readonly object[], earlier: SavedState | undefined) {
    const { memory, options, heap, area } = vm;
    const isLeftAlone = (object: object): boolean =>
      ArrayBuffer.isView(object)
        ? object.buffer === memory.u8.buffer
        : object === options || LEFT_ALONE.some((type) => object instanceof type);
    this.objects = new SavedObjects([vm, ...others], isLeftAlone);
    const save = (bytes: Uint8Array, ranges = [{ from: 0, to: bytes.length }]): void =>
      void this.buffers.set(bytes, new SavedBytes(bytes, ranges, earlier?.buffers.get(bytes)));
    save(memory.u8, [{ from: 0, to: area.native.top }, ...heap.extents()]);
    for (const bytes of this.objects.buffers) save(bytes);
  }

  /** The bytes that some states take together. */
  static sizeOf(states: readonly SavedState[]): number {
    const pages = new Set<Uint8Array>();
    for (const { buffers } of states)
      for (const saved of buffers.values()) for (const page of saved.pages.values()) pages.add(page);
    return [...pages].reduce((sum, { length }) => sum + length, 0);
  }

  restore(): void {
    this.objects.restore();
    for (const saved of this.buffers.values()) saved.restore();
  }
}
