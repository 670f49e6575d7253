import { instructionLength } from '@tazza/classfile';
import { type Address, defineRecord, type Memory, offsetBy, type RecordAddress } from '@tazza/heap-gc';
import { type MethodArea, MethodRecord } from '@tazza/loader';
import { bciAt, CODE_SCALE } from '../frames/prepared-code.ts';
import type { ReferenceMaps } from '../frames/reference-maps.ts';
import { Trailer } from '../frames/unwinder.ts';

/**
 * What all frames that stand at one instruction share, so that a frozen one needs only its slots and this record. The
 * index of each slot that holds a reference follows.
 */
export const FrameLayout = defineRecord([
  'method',
  'pc',
  'resume', // where it goes on when its callee returns
  'slots',
  'frameBytes', // the most that it may come to take
  'mirrorSlot', // 0 unless its class can be unloaded, which the frame must then prevent
  'referenceCount',
]);

interface Parts {
  readonly memory: Memory;
  readonly area: MethodArea;
  readonly collector: { readonly referenceMaps: ReferenceMaps };
}

/** Makes the {@link FrameLayout}s. Each lies in the arena of its class, and goes with that. */
export class FrameLayouts {
  private readonly vm: Parts;
  /** By pc. In a subroutine a layout depends on the caller too, and has a longer key. */
  private readonly known = new Map<number | string, Address>();

  constructor(vm: Parts) {
    this.vm = vm;
  }

  /** For the frame in an unwinder's `words` whose {@link Trailer} is at that index, and has that `pc`. */
  of(words: Int32Array, trailer: number, pc: number): Address {
    return this.known.get(pc) ?? this.find(words, trailer, pc);
  }

  /** Frozen frames finish in the code that they began with. `standIns` has its methods, by those that were redefined. */
  keepOldCode(standIns: ReadonlyMap<RecordAddress, RecordAddress>): void {
    const { memory } = this.vm;
    for (const layout of this.known.values()) {
      const standIn = standIns.get(memory.recordAt(layout, FrameLayout.method));
      if (standIn !== undefined) memory.setWord(layout, FrameLayout.method, standIn);
    }
  }

  /** Call it before the classes of the methods that match are freed. */
  forget(matches: (method: RecordAddress) => boolean): void {
    const { memory } = this.vm;
    for (const [key, layout] of this.known)
      if (matches(memory.recordAt(layout, FrameLayout.method))) this.known.delete(key);
  }

  private find(words: Int32Array, trailer: number, pc: number): Address {
    const { memory, area, collector } = this.vm;
    const method = area.methodAt(words[trailer + Trailer.method] as RecordAddress);
    const slots = words[trailer + Trailer.size];
    const bci = bciAt(method.word(MethodRecord.code), pc);
    const length = method.code && bci >= 0 ? instructionLength(method.code.bytecode, bci) : 0;
    const offsets = collector.referenceMaps.referencesIn(method, bci, words.subarray(trailer - slots));
    const references = offsets.map((offset) => offset / 4).filter((slot) => slot < slots);
    const key = collector.referenceMaps.dependsOnCaller(method, bci) ? `${pc} ${slots} ${references}` : pc;
    let layout = this.known.get(key);
    if (layout !== undefined) return layout;
    const { data, mirrorSlot } = method.holder;
    layout = data.arena.allocate(FrameLayout.SIZE + 4 * references.length);
    memory.setWord(layout, FrameLayout.method, method.address);
    memory.setWord(layout, FrameLayout.pc, pc);
    memory.setWord(layout, FrameLayout.resume, pc + length * CODE_SCALE);
    memory.setWord(layout, FrameLayout.slots, slots);
    memory.setWord(layout, FrameLayout.frameBytes, method.word(MethodRecord.frameBytes));
    memory.setWord(layout, FrameLayout.mirrorSlot, data.isPermanent ? 0 : mirrorSlot);
    memory.setWord(layout, FrameLayout.referenceCount, references.length);
    memory.u32.set(references, offsetBy(layout, FrameLayout.SIZE) >>> 2);
    this.known.set(key, layout);
    return layout;
  }
}
