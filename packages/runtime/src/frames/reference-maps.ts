import type { Address } from '@tazza/heap-gc';
import { isReferenceType, type Method, MethodRecord } from '@tazza/loader';
import { argumentTypes, FrameTypes, SlotType } from './frame-types.ts';
import { CODE_SCALE, MethodKind } from './prepared-code.ts';

interface ReferenceMap {
  /** Byte offsets from the frame pointer, ascending. */
  readonly references: readonly number[];
  /** Offsets and values of the return addresses that tell this map from others at the same instruction. */
  readonly returnAddresses: readonly (readonly [number, number])[];
}

/** Which slots of a frame hold references. Computed when a collection first meets a method. */
export class ReferenceMaps {
  private readonly types = new WeakMap<Method, FrameTypes>();
  private readonly maps = new WeakMap<Method, Map<number, ReferenceMap[]>>();

  typesOf(method: Method): FrameTypes {
    let types = this.types.get(method);
    if (!types) this.types.set(method, (types = new FrameTypes(method)));
    return types;
  }

  /** The byte offsets from `fp` of the references in a frame that is about to run the instruction at `bci`. */
  referencesAt(method: Method, bci: number, fp: Address): readonly number[] {
    const maps = this.mapsAt(method, bci);
    return maps.length === 1
      ? maps[0].references
      : this.referencesIn(method, bci, method.memory.i32.subarray(fp >>> 2));
  }

  /** The same for a frame whose slots are the first of these. */
  referencesIn(method: Method, bci: number, slots: Int32Array): readonly number[] {
    const map = this.mapsAt(method, bci).find(
      ({ returnAddresses }, _, { length }) =>
        length === 1 || returnAddresses.every(([at, pc]) => slots[at >>> 2] === pc),
    );
    if (!map) throw new Error(`no reference map for ${method} at ${bci}`);
    return map.references;
  }

  /** Whether that instruction is in a subroutine whose callers differ. */
  dependsOnCaller(method: Method, bci: number): boolean {
    return this.mapsAt(method, bci).length > 1;
  }

  private mapsAt(method: Method, bci: number): ReferenceMap[] {
    let byIndex = this.maps.get(method);
    if (!byIndex) this.maps.set(method, (byIndex = new Map()));
    let maps = byIndex.get(bci);
    if (!maps) byIndex.set(bci, (maps = this.compute(method, bci)));
    return maps;
  }

  private compute(method: Method, bci: number): ReferenceMap[] {
    const isNative = (method.word(MethodRecord.kind) & MethodKind.Native) !== 0;
    const states = isNative || bci < 0 ? [argumentTypes(method)] : this.typesOf(method).at(bci);
    if (isNative && bci > 0 && isReferenceType(method.returnType)) {
      states[0][method.word(MethodRecord.localBytes) / 4] = SlotType.A;
    }
    const code = method.word(MethodRecord.code);
    const maps = states.map((slots) => ({
      references: slots.flatMap((type, slot) => (type === SlotType.A ? [slot * 4] : [])),
      returnAddresses: slots.flatMap((type, slot) => (type < 0 ? [[slot * 4, code - type * CODE_SCALE] as const] : [])),
    }));
    return maps.sort((a, b) => b.returnAddresses.length - a.returnAddresses.length);
  }
}
