// Before Node 24, V8 gives each module that imports a table a copy of it, and the table keeps the module for ever. So
// the code of classes that come and go imports a small table of its own, of functions that pass its calls on.
import { type Expr, ModuleBuilder, type Signature, Type } from '@tazza/wasm';

const { process } = globalThis as { process?: { versions?: { node?: string } } };
export const TABLES_KEEP_MODULES = parseInt(process?.versions?.node ?? '') < 24;

/** A relay takes the callee's arguments, and then its index. */
function relayOf({ params, result }: Signature): Signature {
  return { params: [...params, Type.I32], result };
}

/** One for each signature. */
export class Relays {
  private readonly table: WebAssembly.Table;
  private readonly known = new Map<string, unknown>();

  constructor(table: WebAssembly.Table) {
    this.table = table;
  }

  of(signature: Signature): unknown {
    const key = `${signature.params.join()}:${signature.result}`;
    if (!this.known.has(key)) this.known.set(key, this.compile(signature));
    return this.known.get(key);
  }

  private compile(signature: Signature): unknown {
    const builder = new ModuleBuilder();
    builder.importTable('table');
    const relay = builder.addFunction('relay', relayOf(signature));
    // A tail call, so that it takes nothing from the budget of the host's stack.
    relay.code.emitAll(relay.code.params).returnCallIndirect(signature);
    builder.exportFunction('relay', relay);
    const module = new WebAssembly.Module(builder.encode());
    return new WebAssembly.Instance(module, { env: { table: this.table } }).exports.relay;
  }
}

/** The relays that one module calls. */
export class RelayTable {
  private readonly relays: Relays;
  private readonly used: unknown[] = [];

  constructor(relays: Relays) {
    this.relays = relays;
  }

  /** In place of `call_indirect`. */
  call(signature: Signature): Expr {
    const relay = this.relays.of(signature);
    if (!this.used.includes(relay)) this.used.push(relay);
    const slot = this.used.indexOf(relay);
    return (code) => code.emit(slot).callIndirect(relayOf(signature));
  }

  finish(): WebAssembly.Table {
    const table = new WebAssembly.Table({ element: 'anyfunc', initial: this.used.length });
    this.used.forEach((relay, slot) => table.set(slot, relay));
    return table;
  }
}
