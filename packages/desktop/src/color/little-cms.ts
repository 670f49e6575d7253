// Little CMS, as `lcms-wasm` builds it. That package's own wrapper starts only asynchronously.
import type { Quota } from '@tazza/natives';
import type { Profile } from './profile.ts';

export interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly __indirect_function_table: WebAssembly.Table;
  __wasm_call_ctors(): void;
  emscripten_stack_init(): void;
  malloc(bytes: number): number;
  free(address: number): void;
  cmsOpenProfileFromMem(address: number, size: number): number;
  cmsCreateXYZProfile(): number;
  cmsCreateLab4Profile(whitePoint: number): number;
  cmsCloseProfile(profile: number): void;
  cmsReadTag(profile: number, name: number): number;
  cmsFormatterForColorspaceOfProfile(profile: number, bytes: number, isFloat: number): number;
  cmsCreateTransform(from: number, input: number, to: number, output: number, intent: number, flags: number): number;
  cmsCreateProofingTransform(from: number, input: number, to: number, output: number, ...proofing: number[]): number;
  cmsDeleteTransform(transform: number): void;
  cmsDoTransform(transform: number, input: number, output: number, pixels: number): void;
}

const PAGE = 2 ** 16;
/** A broken profile may ask for tables of any size. */
const MOST_GROWTH = 256 * 2 ** 20;
const LEAST_GROWTH = 2 ** 20;

/** The library has stopped in the middle of a call, and the instance must not be used again. */
export function isTrap(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError;
}

export class LittleCms {
  readonly exports: Exports;
  private readonly quota: Quota;
  private growth = 0;

  constructor(module: WebAssembly.Module, quota: Quota) {
    this.quota = quota;
    const nothing = (): number => 0;
    const known: Record<string, (...args: number[]) => unknown> = {
      emscripten_memcpy_js: (to, from, count) => void this.bytes.copyWithin(to, from, from + count),
      emscripten_resize_heap: (size) => this.growTo(size >>> 0),
      // These only date the profiles that it makes.
      emscripten_date_now: nothing,
      _gmtime_js: nothing,
      _tzset_js: nothing,
    };
    const invoke = (index: number, ...args: number[]): unknown =>
      this.exports.__indirect_function_table.get(index)(...args);
    const imports: WebAssembly.Imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      const trap = (): never => {
        throw new WebAssembly.RuntimeError(`Little CMS has called ${name}`);
      };
      (imports[from] ??= {})[name] = known[name] ?? (name.startsWith('invoke_') ? invoke : trap);
    }
    this.exports = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.exports.emscripten_stack_init();
    this.exports.__wasm_call_ctors();
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer);
  }

  /** Gives 0 if the library refuses it. */
  open(profile: Profile): number {
    const address = profile.size < MOST_GROWTH ? this.exports.malloc(profile.size) : 0;
    if (address === 0) return 0;
    profile.save(this.bytes.subarray(address, address + profile.size));
    const handle = this.exports.cmsOpenProfileFromMem(address, profile.size);
    this.exports.free(address);
    return handle;
  }

  dispose(): void {
    this.quota.give(this.growth);
  }

  private growTo(size: number): boolean {
    const { memory } = this.exports;
    const more = Math.ceil((size - memory.buffer.byteLength) / LEAST_GROWTH) * LEAST_GROWTH;
    if (more > Math.min(MOST_GROWTH - this.growth, this.quota.free)) return false;
    memory.grow(more / PAGE);
    this.quota.take(more, 'ENOMEM');
    this.growth += more;
    return true;
  }
}
