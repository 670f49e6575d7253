// HarfBuzz, as harfbuzzjs builds it for WebAssembly. That package's own wrapper has one instance for a whole process and
// loads it with `await`, so this calls the C functions itself.

import type { Quota } from '@tazza/natives';
import { ModuleBuilder, Type } from '@tazza/wasm';
import { FontError, unlessBroken } from './font-error.ts';
import type { Pen } from './outline.ts';
import { tagNumber } from './sfnt.ts';

/** One run of text, all in one font, script and direction. */
export interface Run {
  /** The run, with the characters about it on which its ends may depend. */
  text: Uint16Array;
  start: number;
  length: number;
  /** An ISO 15924 code, or nothing. */
  script: string;
  isRightToLeft: boolean;
  features: Record<'kern' | 'liga', boolean>;
  /** The em, in the units of advances and offsets. */
  scale: number;
  /** 0 if the font has none. */
  glyphOf(character: number, variationSelector: number): number;
  advanceOf(glyph: number): number;
}

export interface ShapedGlyph {
  glyph: number;
  /** The index in the text of its first character. */
  cluster: number;
  xAdvance: number;
  yAdvance: number;
  xOffset: number;
  yOffset: number;
}

type CFunction = (...args: number[]) => number;

const PAGE = 65536;
const MEMORY_MODE_WRITABLE = 2;
const DIRECTION_LTR = 4;
const DIRECTION_RTL = 5;
const CLUSTER_LEVEL_MONOTONE_CHARACTERS = 1;

let compiled: WebAssembly.Module | undefined;

/** One VM's HarfBuzz. A font is named by its file's bytes, which are copied in when first used. */
export class HarfBuzz {
  readonly #readCode: () => Uint8Array;
  readonly #quota: Quota;
  #instance: Instance | undefined;

  constructor(readCode: () => Uint8Array, quota: Quota) {
    this.#readCode = readCode;
    this.#quota = quota;
  }

  shape(file: Uint8Array, run: Run): ShapedGlyph[] {
    return this.#call((instance) => instance.shape(file, run));
  }

  /** Draws a glyph in the font's units. */
  draw(file: Uint8Array, glyph: number, pen: Pen): void {
    if (!this.#call((instance) => instance.draw(file, glyph, pen))) throw new FontError('A glyph cannot be drawn');
  }

  forget(file: Uint8Array): void {
    this.#instance?.forget(file);
  }

  #call<T>(work: (instance: Instance) => T): T {
    compiled ??= new WebAssembly.Module(this.#readCode() as Uint8Array<ArrayBuffer>);
    const instance = (this.#instance ??= new Instance(compiled, this.#quota));
    try {
      return work(instance);
    } catch (error) {
      // C has been left halfway, so the next call starts afresh.
      this.#quota.give(instance.grownBy);
      this.#instance = undefined;
      throw error instanceof WebAssembly.RuntimeError ? new FontError(`HarfBuzz failed: ${error.message}`) : error;
    }
  }
}

class Instance {
  grownBy = 0;
  readonly #c: Record<string, CFunction>;
  readonly #memory: WebAssembly.Memory;
  readonly #faces = new Map<Uint8Array, { data: number; face: number }>();
  readonly #fontFunctions: number;
  readonly #drawFunctions: number;
  /** What the callbacks serve. */
  #run!: Run;
  #pen!: Pen;
  #isPenBroken = false;

  constructor(code: WebAssembly.Module, quota: Quota) {
    const abort = (): never => {
      throw new FontError('HarfBuzz gave up');
    };
    const grow = (wanted: number): boolean => {
      const bytes = Math.ceil(((wanted >>> 0) - this.#memory.buffer.byteLength) / PAGE) * PAGE;
      if (wanted < 0 || bytes > quota.free || unlessBroken(() => this.#memory.grow(bytes / PAGE), -1) < 0) return false;
      quota.take(bytes, 'ENOMEM');
      this.grownBy += bytes;
      return true;
    };
    const imports: Record<string, WebAssembly.ModuleImports> = {};
    for (const { module, name } of WebAssembly.Module.imports(code)) {
      (imports[module] ??= {})[name] = name === 'emscripten_resize_heap' ? grow : abort;
    }
    const { exports } = new WebAssembly.Instance(code, imports);
    const c = (this.#c = exports as Record<string, CFunction>);
    this.#memory = exports.memory as WebAssembly.Memory;
    c.__wasm_call_ctors();

    const table = exports.__indirect_function_table as WebAssembly.Table;
    const ints = (count: number): Type[] => new Array<Type>(count).fill(Type.I32);
    const found = (glyph: number, at: number): number => (this.#words(at, 1)[0] = glyph) && 1;
    const fontFunctions = (this.#fontFunctions = c.hb_font_funcs_create());
    const answer = (name: string, count: number, callback: CFunction): number =>
      c[`hb_font_funcs_set_${name}_func`](fontFunctions, pointerTo(callback, ints(count), Type.I32, table), 0, 0);
    answer('nominal_glyph', 5, (_font, _data, character, at) => found(this.#run.glyphOf(character, 0), at));
    answer('variation_glyph', 6, (_font, _data, base, selector, at) => found(this.#run.glyphOf(base, selector), at));
    answer('glyph_h_advance', 4, (_font, _data, glyph) => this.#run.advanceOf(glyph));

    this.#drawFunctions = c.hb_draw_funcs_create();
    const segments = [
      ['move', 'moveTo', 2],
      ['line', 'lineTo', 2],
      ['quadratic', 'quadTo', 4],
      ['cubic', 'cubicTo', 6],
    ] as const;
    for (const [name, method, count] of segments) {
      const draw: CFunction = (_functions, _data, _state, a, b, c, d, e, f) => {
        this.#isPenBroken ||= unlessBroken(() => this.#pen[method](a, b, c, d, e, f), true) === true;
        return 0;
      };
      const params = [...ints(3), ...new Array<Type>(count).fill(Type.F32), Type.I32];
      c[`hb_draw_funcs_set_${name}_to_func`](this.#drawFunctions, pointerTo(draw, params, undefined, table), 0, 0);
    }
  }

  shape(file: Uint8Array, run: Run): ShapedGlyph[] {
    const c = this.#c;
    this.#run = run;
    const font = c.hb_font_create(this.#face(file));
    c.hb_font_set_funcs(font, this.#fontFunctions, 0, 0);
    c.hb_font_set_scale(font, run.scale, run.scale);
    const buffer = c.hb_buffer_create();
    c.hb_buffer_set_script(buffer, tagNumber(run.script));
    c.hb_buffer_set_direction(buffer, run.isRightToLeft ? DIRECTION_RTL : DIRECTION_LTR);
    c.hb_buffer_set_cluster_level(buffer, CLUSTER_LEVEL_MONOTONE_CHARACTERS);
    const text = this.#copy(run.text);
    c.hb_buffer_add_utf16(buffer, text, run.text.length, run.start, run.length);
    const settings = Object.entries(run.features).map(([tag, isOn]) => [tagNumber(tag), Number(isOn), 0, -1]);
    const features = this.#copy(new Int32Array(settings.flat()));
    c.hb_shape(font, buffer, features, settings.length);

    const count = c.hb_buffer_get_length(buffer);
    const starts = [c.hb_buffer_get_glyph_infos(buffer, 0), c.hb_buffer_get_glyph_positions(buffer, 0)];
    const [infos, positions] = starts.map((start) => this.#words(start, 5 * count));
    const glyphs = Array.from({ length: count }, (_, i) => ({
      glyph: infos[5 * i],
      cluster: infos[5 * i + 2],
      xAdvance: positions[5 * i],
      yAdvance: positions[5 * i + 1],
      xOffset: positions[5 * i + 2],
      yOffset: positions[5 * i + 3],
    }));
    c.free(features);
    c.free(text);
    c.hb_buffer_destroy(buffer);
    c.hb_font_destroy(font);
    return glyphs;
  }

  draw(file: Uint8Array, glyph: number, pen: Pen): boolean {
    this.#pen = pen;
    this.#isPenBroken = false;
    const font = this.#c.hb_font_create(this.#face(file));
    const isDrawn = this.#c.hb_font_draw_glyph_or_fail(font, glyph, this.#drawFunctions, 0);
    this.#c.hb_font_destroy(font);
    return isDrawn !== 0 && !this.#isPenBroken;
  }

  forget(file: Uint8Array): void {
    const known = this.#faces.get(file);
    if (!known) return;
    this.#faces.delete(file);
    this.#c.hb_face_destroy(known.face);
    this.#c.free(known.data);
  }

  #face(file: Uint8Array): number {
    let known = this.#faces.get(file);
    if (!known) {
      const data = this.#copy(file);
      const blob = this.#c.hb_blob_create(data, file.length, MEMORY_MODE_WRITABLE, 0, 0);
      this.#faces.set(file, (known = { data, face: this.#c.hb_face_create(blob, 0) }));
      this.#c.hb_blob_destroy(blob);
    }
    return known.face;
  }

  #copy({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const at = this.#c.malloc(byteLength || 1);
    if (at === 0) throw new FontError('HarfBuzz has no memory left');
    new Uint8Array(this.#memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), at);
    return at;
  }

  #words(at: number, count: number): Int32Array {
    return new Int32Array(this.#memory.buffer, at, count);
  }
}

/** A pointer through which C can call JavaScript. A table takes only functions that some module has exported. */
function pointerTo(callback: CFunction, params: Type[], result: Type | undefined, table: WebAssembly.Table): number {
  const module = new ModuleBuilder();
  module.exportFunction('callback', module.importFunction('callback', { params, result }));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { env: { callback } });
  return table.grow(1, exports.callback);
}
