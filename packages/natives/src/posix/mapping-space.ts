import { type Address, offsetBy } from '@tazza/heap-gc';
import type { NativeMemory } from '@tazza/loader';

/** Mappings of up to this many bytes share a block with others of their length. */
const LARGEST_PACKED = 64 * 1024;
const SLOTS_PER_BLOCK = 32;

interface Block {
  readonly address: Address;
  readonly slots: number;
  readonly free: Address[];
}

/** Where a mapping lies. */
export interface Placement {
  readonly start: Address;
  readonly length: number;
  readonly block: Block;
  /** The blocks of its kind that have room. */
  readonly open: Set<Block>;
}

/**
 * Aligned room for mappings. Small ones lie side by side, since each gap between two would count against the system's
 * limit as one more mapping.
 */
export class MappingSpace {
  private readonly native: NativeMemory;
  private readonly kinds = new Map<string, Set<Block>>();

  constructor(native: NativeMemory) {
    this.native = native;
  }

  /** `length` is a multiple of `alignment`. Undefined if there is no room. */
  allocate(length: number, alignment: number): Placement | undefined {
    const isPacked = length <= LARGEST_PACKED;
    const kind = `${length} ${alignment}`;
    const open = this.kinds.get(kind) ?? new Set();
    if (isPacked) this.kinds.set(kind, open);
    const [block = this.newBlock(length, alignment, isPacked ? SLOTS_PER_BLOCK : 1)] = open;
    if (!block) return undefined;
    const start = block.free.pop() as Address;
    open[block.free.length > 0 ? 'add' : 'delete'](block);
    return { start, length, block, open };
  }

  free({ start, block, open }: Placement): void {
    const isEmpty = block.free.push(start) === block.slots;
    open[isEmpty ? 'delete' : 'add'](block);
    if (isEmpty) this.native.free(block.address);
  }

  private newBlock(length: number, alignment: number, slots: number): Block | undefined {
    const bytes = length * slots + alignment;
    const address = bytes < this.native.memory.size ? this.native.allocate(bytes) : 0;
    if (address === 0) return undefined;
    const last = Math.ceil(address / alignment) * alignment - address + (slots - 1) * length;
    return { address, slots, free: Array.from({ length: slots }, (_, i) => offsetBy(address, last - i * length)) };
  }
}
