import { Memory } from '@tazza/heap-gc';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Arena, hashOf, NativeMemory, readSymbol, readWords, SymbolTable } from '../src/index.ts';
import { errorOf } from './fake-vm.js';

const RANGE = 2 ** 20;

describe('NativeMemory', () => {
  const memory = new Memory(2 ** 32);
  const fresh = (start) => {
    memory.u8.fill(0, start, start + RANGE);
    return new NativeMemory(memory, start, start + RANGE);
  };

  it('clears what is free, and can still give it out', () => {
    const native = fresh(1024);
    const blocks = [100, 24, 5000, 40, 100, 8].map((size) => native.allocate(size));
    const contents = (address) => memory.u8.subarray(address, address + native.capacityOf(address));
    const views = blocks.map(contents);
    for (const view of views) view.fill(0xaa);
    for (const index of [0, 2, 4]) native.free(blocks[index]);
    native.clearFree();
    // The first eight bytes of a free block are its links.
    expect(views.map((view) => [...new Set(view.subarray(8))])).toEqual([[0], [0xaa], [0], [0xaa], [0], []]);
    expect([100, 5000, 100].map((size) => native.allocate(size))).toEqual([blocks[4], blocks[2], blocks[0]]);
  });

  it('takes back what a lender can spare before it fails', () => {
    const native = fresh(1024);
    const emptyTop = native.top;
    let block = native.allocate(RANGE - 1024);
    const kept = block + 4096;
    memory.u8.fill(7, kept, kept + 32);
    native.lender = { reclaim: () => (block = native.trim(block, kept, 32)) };
    expect(native.hasFree(4000)).toBe(false);
    const others = [native.allocateZeroed(4000), native.allocateZeroed(RANGE - 8192)];
    expect([block, others[0] < kept, others[1] > kept]).toEqual([kept, true, true]);
    expect([...new Set(memory.u8.subarray(kept, kept + 32))]).toEqual([7]);
    for (const address of [block, ...others]) native.free(address);
    expect(native.top).toBe(emptyTop);
  });

  it.each([1024, 2 ** 31 - 4096, 2 ** 32 - 2 * RANGE])(
    'keeps blocks apart and gets all of them back, from %i',
    (start) => {
      const size = fc.oneof(fc.nat(64), fc.nat(5000), fc.nat(RANGE / 4));
      const steps = fc.array(fc.oneof(fc.record({ size }), fc.record({ free: fc.nat() })), {
        maxLength: 200,
        size: 'max',
      });
      const property = fc.property(steps, (script) => {
        const native = fresh(start);
        const emptyTop = native.top;
        const live = [];
        const free = (index) => {
          const [{ address, length, mark }] = live.splice(index, 1);
          expect(Buffer.alloc(length, mark).equals(memory.u8.subarray(address, address + length))).toBe(true);
          native.free(address);
        };
        script.forEach((step, number) => {
          if ('free' in step) return live.length > 0 && free(step.free % live.length);
          const address = native.allocate(step.size);
          if (address === 0) return expect(native.top + step.size + 32).toBeGreaterThan(start + RANGE);
          const length = native.capacityOf(address);
          expect(
            address % 16 === 0 && length >= step.size && address > start && address + length <= start + RANGE,
          ).toBe(true);
          memory.u8.fill(number + 1, address, address + length);
          live.push({ address, length, mark: number + 1 });
        });
        while (live.length > 0) free(live.length >> 1);
        expect(native.top).toBe(emptyTop);
      });
      fc.assert(property, { seed: 1, numRuns: 60 });
    },
  );

  it('joins free neighbours, and zeroes on request', () => {
    const native = fresh(1024);
    const [a, b, c] = [1000, 1000, 1000, 1].map((size) => native.allocate(size));
    memory.u8.fill(7, a, a + 1000);
    for (const address of [a, c, b]) native.free(address);
    expect(native.allocateZeroed(3000)).toBe(a);
    expect(memory.u8.subarray(a, a + 3000).some(Boolean)).toBe(false);
  });

  it('gives 0 for more than it has', () => {
    expect([RANGE, 2 ** 32, 2 ** 62].map((size) => fresh(1024).allocate(size))).toEqual([0, 0, 0]);
  });

  it('goes on from the state that it finds in memory', () => {
    const native = fresh(1024);
    const [freed] = [100, 100].map((size) => native.allocate(size));
    native.free(freed);
    expect(new NativeMemory(memory, 1024, 1024 + RANGE).allocate(100)).toBe(freed);
  });
});

function newArena() {
  const memory = new Memory(4 * RANGE);
  const native = new NativeMemory(memory, 1024, memory.size);
  const total = { committed: 0 };
  return { memory, native, total, arena: new Arena(native, 64, (bytes) => (total.committed += bytes)) };
}

describe('Arena', () => {
  it('holds words, text and roots, and frees them at once', () => {
    const { memory, native, total, arena } = newArena();
    const emptyTop = native.top;
    const text = `\ud800 é\0${'x'.repeat(70_000)}`;
    const [symbol, words] = [arena.newSymbol(text), arena.newWords([1, 2 ** 32 - 1])];
    const slots = Array.from({ length: 2000 }, (_, i) => arena.newRoot(i));
    expect(readSymbol(memory, symbol)).toBe(text);
    expect([...readWords(memory, words)]).toEqual([1, 2 ** 32 - 1]);
    const visited = [];
    arena.visitRoots((slot) => (visited[memory.u32[slot >>> 2]] = slot));
    expect(visited).toEqual(slots);
    expect(total.committed).toBeGreaterThan(148_000);
    arena.free();
    expect([native.top, total.committed]).toEqual([emptyTop, 0]);
  });

  it('throws OutOfMemoryError when memory runs out', () => {
    expect(errorOf(() => newArena().arena.allocate(8 * RANGE))).toBe('OutOfMemoryError: Metaspace');
  });
});

describe('SymbolTable', () => {
  it('acts as a Map, also for names with one hash', () => {
    expect([hashOf('AaBB'), hashOf('BBAa')]).toEqual([2031744, 2031744]);
    const name = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom('Aa', 'BB'), maxLength: 5 }));
    const entries = fc.array(fc.tuple(name, fc.integer({ min: 1, max: 2 ** 32 - 1 })), { maxLength: 300, size: 'max' });
    const property = fc.property(entries, name, (pairs, probe) => {
      const { arena } = newArena();
      const slot = arena.allocate(4);
      const table = new SymbolTable(arena, slot);
      for (const [key, value] of pairs) table.set(key, value);
      const model = new Map(pairs);
      const reopened = new SymbolTable(arena, slot);
      expect(new Map(reopened.entries())).toEqual(model);
      for (const key of [probe, ...model.keys()]) expect(reopened.get(key)).toBe(model.get(key) ?? 0);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
