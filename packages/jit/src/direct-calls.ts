import type { Memory } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { type Runtime, typeLetter } from '@tazza/runtime';
import { type CompilerSupport, HELPER_FUNCTIONS, WASM_TYPES } from '@tazza/semantics';
import { call, ModuleBuilder, Op, op, type Signature, Type } from '@tazza/wasm';
import type { CodeTable } from './batch.ts';
import { signatureOf, writeDirectAdapter } from './emit/adapters.ts';

type Bodies = Pick<Runtime['natives'], 'directCallOf'>;

/** With any receiver. */
function lettersOf({ isStatic, parameters }: Method): string[] {
  return [...(isStatic ? [] : ['A']), ...parameters.map(typeLetter)];
}

/**
 * Adapters through which compiled code calls the declared bodies of library methods, with no frame. Each is an instance of
 * a module for its signature: V8 compiles a wrapper for every JavaScript function that a new module imports.
 */
export class DirectCalls {
  private readonly bodies: Bodies;
  private readonly memory: Memory;
  private readonly support: CompilerSupport;
  private readonly table: CodeTable;
  private readonly modules = new Map<string, WebAssembly.Module>();
  private entries = new WeakMap<Method, number | undefined>();

  constructor(bodies: Bodies, memory: Memory, support: CompilerSupport, table: CodeTable) {
    this.bodies = bodies;
    this.memory = memory;
    this.support = support;
    this.table = table;
  }

  /** The table index of the method's adapter, if it can have one. */
  entryOf(method: Method): number | undefined {
    if (!this.entries.has(method)) this.entries.set(method, this.install(method));
    return this.entries.get(method);
  }

  /** For when the interpreter, which the adapters call, is replaced. */
  clear(): void {
    this.entries = new WeakMap();
  }

  private install(method: Method): number | undefined {
    const body = this.bodies.directCallOf(method);
    if (!body) return undefined;
    const { callInterpreted, finishInFrame } = this.support.functions;
    const env = { memory: this.memory.wasm, body, callInterpreted, finishInFrame } as WebAssembly.ModuleImports;
    const { exports } = new WebAssembly.Instance(this.moduleFor(method), { env });
    const index = this.table.reserve();
    this.support.table.set(index, exports.adapter);
    return index;
  }

  private moduleFor(method: Method): WebAssembly.Module {
    const letters = lettersOf(method);
    const signature = signatureOf(method);
    const key = `${letters.join('')}:${signature.result}`;
    let module = this.modules.get(key);
    if (!module) this.modules.set(key, (module = new WebAssembly.Module(this.write(letters, signature))));
    return module;
  }

  private write(letters: readonly string[], signature: Signature): Uint8Array<ArrayBuffer> {
    const module = new ModuleBuilder();
    module.importMemory('memory', this.memory.shared);
    // JavaScript takes an `i32` to be signed, and an address is not.
    const params = letters.map((letter) => (letter === 'A' ? Type.F64 : WASM_TYPES[letter]));
    const body = module.importFunction('body', { params, result: signature.result });
    const callInterpreted = module.importFunction('callInterpreted', HELPER_FUNCTIONS.callInterpreted);
    const finishInFrame = module.importFunction('finishInFrame', HELPER_FUNCTIONS.finishInFrame);
    const adapter = module.addFunction('direct call', signature);
    const { code } = adapter;
    const args = letters.map((letter, i) => (letter === 'A' ? op(Op.F64ConvertI32U, code.params[i]) : code.params[i]));
    writeDirectAdapter(code, signature, call(body, ...args), callInterpreted, finishInFrame);
    module.exportFunction('adapter', adapter);
    return module.encode();
  }
}
