import { expectName, wrongArgument } from './arguments.ts';
import { ByteWriter } from './bytes.ts';
import { Code, type FunctionRef, type Signature } from './code.ts';
import { Type } from './opcodes.ts';

/** A function whose body is written through `code`. */
export interface DefinedFunction extends FunctionRef {
  readonly name: string;
  readonly code: Code;
}

const Section = { Custom: 0, Type: 1, Import: 2, Function: 3, Export: 7, Code: 10 } as const;
const Kind = { Function: 0, Table: 1, Memory: 2 } as const;
const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const FUNCTION_TYPE = 0x60;
const FUNCREF = 0x70;
const FUNCTION_NAMES = 1;
const MAX_PAGES = 65536;
const TYPES: readonly unknown[] = Object.values(Type);

/** A module whose imports all come from the namespace `env`. */
export class ModuleBuilder {
  private readonly types: Signature[] = [];
  private readonly typeIndices = new Map<string, number>();
  private readonly imports: { name: string; description: Uint8Array | number[] }[] = [];
  private readonly functions: (DefinedFunction & { type: number })[] = [];
  private readonly exports: { name: string; index: number }[] = [];
  private importedFunctions = 0;

  /** Imports the memory, of any size. */
  importMemory(name: string, shared = false): void {
    expectName(name);
    // A shared memory must state a maximum.
    const limits = shared ? new ByteWriter().byte(3).u32(0).u32(MAX_PAGES).view() : [0, 0];
    this.imports.push({ name, description: [Kind.Memory, ...limits] });
  }

  /** Imports the table of functions, of any size. */
  importTable(name: string): void {
    expectName(name);
    this.imports.push({ name, description: [Kind.Table, FUNCREF, 0, 0] });
  }

  /** Imports a function. All imports come before the first `addFunction`. */
  importFunction(name: string, signature: Signature): FunctionRef {
    expectName(name);
    if (this.functions.length > 0)
      throw new Error(`import ${name} before defining a function: imports are numbered first`);
    const description = new ByteWriter().byte(Kind.Function).u32(this.typeIndexOf(signature)).view();
    this.imports.push({ name, description });
    return { index: this.importedFunctions++ };
  }

  /** Adds a function with an empty body. Profilers and stack traces show its name. */
  addFunction(name: string, signature: Signature): DefinedFunction {
    expectName(name);
    const defined = {
      name,
      index: this.importedFunctions + this.functions.length,
      type: this.typeIndexOf(signature),
      code: new Code(signature, (other) => this.typeIndexOf(other)),
    };
    this.functions.push(defined);
    return defined;
  }

  /** Exports a function that was added or imported. */
  exportFunction(name: string, exported: FunctionRef): void {
    expectName(name);
    if (typeof exported?.index !== 'number') throw wrongArgument('The function', 'what `addFunction` gives', exported);
    this.exports.push({ name, index: exported.index });
  }

  /** The module in the binary format, for `WebAssembly.instantiate`. */
  encode(): Uint8Array<ArrayBuffer> {
    const module = new ByteWriter().bytes(PREAMBLE);
    const section = <T>(id: number, items: readonly T[], write: (out: ByteWriter, item: T) => unknown): void => {
      const out = new ByteWriter();
      module.byte(id).sized(out.vector(items, (item) => write(out, item)).view());
    };
    section(Section.Type, this.types, (out, { params, result }) =>
      out
        .byte(FUNCTION_TYPE)
        .u32(params.length)
        .bytes(params)
        .bytes(result === undefined ? [0] : [1, result]),
    );
    section(Section.Import, this.imports, (out, { name, description }) =>
      out.name('env').name(name).bytes(description),
    );
    section(Section.Function, this.functions, (out, { type }) => out.u32(type));
    section(Section.Export, this.exports, (out, { name, index }) => out.name(name).byte(Kind.Function).u32(index));
    // An engine that does not know branch hints skips them.
    const hints = new ByteWriter().name('metadata.code.branch_hint');
    hints.vector(this.functions, ({ index, code }) =>
      hints
        .u32(index)
        .vector(code.branchHints(), ([offset, isLikely]) => hints.u32(offset).byte(1).byte(Number(isLikely))),
    );
    module.byte(Section.Custom).sized(hints.view());
    section(Section.Code, this.functions, (out, { code }) => out.sized(code.encode()));

    const names = new ByteWriter();
    names.vector(this.functions, ({ index, name }) => names.u32(index).name(name));
    const nameSection = new ByteWriter().name('name').byte(FUNCTION_NAMES).sized(names.view());
    return module.byte(Section.Custom).sized(nameSection.view()).view();
  }

  private typeIndexOf(signature: Signature): number {
    if (!Array.isArray(signature?.params)) throw wrongSignature(signature);
    const key = String.fromCharCode(signature.result ?? 0, ...signature.params);
    let index = this.typeIndices.get(key);
    if (index === undefined) {
      const { params, result = Type.I32 } = signature;
      if (![result, ...params].every((type) => TYPES.includes(type))) throw wrongSignature(signature);
      index = this.types.push(signature) - 1;
      this.typeIndices.set(key, index);
    }
    return index;
  }
}

function wrongSignature(value: unknown): TypeError {
  return wrongArgument('A signature', 'such as { params: [Type.I32], result: Type.I32 }', value);
}
