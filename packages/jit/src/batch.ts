import {
  type CompilerSupport,
  ENTRY_SIGNATURE,
  type Helper,
  HELPER_FUNCTIONS,
  HOST_FUNCTIONS,
  type Support,
} from '@tazza/semantics';
import type { Runtime } from '@tazza/runtime';
import { call, type DefinedFunction, type Expr, type FunctionRef, ModuleBuilder, type Signature } from '@tazza/wasm';
import { writeEntryAdapter, writeInterpreterAdapter } from './emit/adapters.ts';
import type { RelayTable } from './relays.ts';

const TABLE_GROWTH = 256;

/** The slots of the function table, and the adapters in it. */
export class CodeTable {
  readonly adapters = new Map<string, number>();
  private readonly table: WebAssembly.Table;
  private readonly free: number[] = [];

  constructor(table: WebAssembly.Table) {
    this.table = table;
  }

  reserve(): number {
    if (this.free.length === 0) {
      const first = this.table.grow(TABLE_GROWTH);
      for (let index = first + TABLE_GROWTH - 1; index >= first; index--) this.free.push(index);
    }
    return this.free.pop() as number;
  }

  release(index: number): void {
    this.table.set(index, null);
    this.free.push(index);
  }
}

/** One Wasm module in the making, for the methods that are compiled together. */
export class Batch {
  readonly support: Support;
  private readonly vm: Pick<Runtime, 'memory'>;
  private readonly table: CodeTable;
  private readonly relays: RelayTable | undefined;
  private readonly module = new ModuleBuilder();
  private readonly indices: number[] = [];
  private readonly undoings: (() => void)[] = [];

  /** With `relays`, the module does not import the function table. */
  constructor(vm: Pick<Runtime, 'memory' | 'heap'>, table: CodeTable, helpers: readonly Helper[], relays?: RelayTable) {
    const { module } = this;
    this.vm = vm;
    this.table = table;
    this.relays = relays;
    module.importMemory('memory', vm.memory.shared);
    module.importTable('table');
    const signatures = Object.entries({ ...HOST_FUNCTIONS, ...HELPER_FUNCTIONS });
    const functions = new Map(signatures.map(([name, signature]) => [name, module.importFunction(name, signature)]));
    for (const helper of helpers) functions.set(helper.name, module.importFunction(helper.name, helper));
    this.support = {
      heap: vm.heap.fastPaths,
      call: (callee, ...args) =>
        call(functions.get(typeof callee === 'string' ? callee : callee.name) as FunctionRef, ...args),
    };
  }

  /** A function that {@link install} puts in the table at `index`. */
  add(name: string, signature: Signature): { index: number; defined: DefinedFunction } {
    const index = this.table.reserve();
    const defined = this.module.addFunction(name, signature);
    this.module.exportFunction(String(index), defined);
    this.indices.push(index);
    return { index, defined };
  }

  /** Calls a function of the table. Its arguments and then its index are on the stack. */
  readonly callByIndex = (signature: Signature): Expr =>
    this.relays?.call(signature) ?? ((code) => code.callIndirect(signature));

  entryAdapter(signature: Signature): number {
    return this.adapter('enter', signature, ENTRY_SIGNATURE, ({ code }) =>
      writeEntryAdapter(code, signature, this.callByIndex(signature)),
    );
  }

  interpreterAdapter(signature: Signature): number {
    return this.adapter('interpret', signature, signature, ({ code }) =>
      writeInterpreterAdapter(code, signature, this.support),
    );
  }

  encode(): Uint8Array<ArrayBuffer> {
    return this.module.encode();
  }

  /** Returns the module's bytes. */
  install({ table, functions }: CompilerSupport): Uint8Array {
    const bytes = this.encode();
    const env = {
      ...functions,
      memory: this.vm.memory.wasm,
      table: this.relays?.finish() ?? table,
    } as WebAssembly.ModuleImports;
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env });
    for (const index of this.indices) table.set(index, exports[index]);
    return bytes;
  }

  ifAbandoned(undo: () => void): void {
    this.undoings.push(undo);
  }

  /** Gives back all that was taken for a module that will not be installed. */
  abandon(): void {
    const { table, indices } = this;
    for (const [name, index] of table.adapters) if (indices.includes(index)) table.adapters.delete(name);
    for (const index of indices) table.release(index);
    for (const undo of this.undoings) undo();
  }

  private adapter(
    direction: string,
    { params, result }: Signature,
    own: Signature,
    write: (defined: DefinedFunction) => void,
  ): number {
    const name = `${direction} ${params.join()}:${result}`;
    let known = this.table.adapters.get(name);
    if (known === undefined) {
      const { index, defined } = this.add(name, own);
      write(defined);
      this.table.adapters.set(name, (known = index));
    }
    return known;
  }
}
