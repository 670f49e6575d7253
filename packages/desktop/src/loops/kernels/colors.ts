// Colours as fractions of a greatest value, rounded as Java 2D rounds them.
import { add, load, Op, op, shl } from '@tazza/wasm';
import { componentsOf, type Format, FORMATS, grayOf, pack, type Tables } from './formats.ts';
import type { Lanes, Value } from './lanes.ts';
import { Table } from './scratch.ts';

export interface Color {
  readonly alpha: Value;
  /** Red, green and blue, or one gray. */
  readonly components: readonly Value[];
}

/** The arithmetic in which a format is blended: on RGB or on gray, in 8 bits or in 16. */
export class Colors {
  readonly max: number;
  private readonly l: Lanes;
  private readonly format: Format;
  private readonly scratch: number;

  constructor(l: Lanes, scratch: number, format: Format = FORMATS.IntArgb) {
    this.l = l;
    this.format = format;
    this.scratch = scratch;
    this.max = format.gray?.max ?? 255;
  }

  /** From a fraction of 255. */
  widen(byte: Value): Value {
    return this.max === 255 ? byte : this.l.mul(byte, 257);
  }

  complement(a: Value): Value {
    return this.l.sub(this.max, a);
  }

  times(a: Value, b: Value): Value {
    const { l, max } = this;
    if (a === 0 || b === 0) return 0;
    if (a === max || b === max) return a === max ? b : a;
    if (max !== 255) return l.keep(op(Op.I32DivU, l.mul(a, b), max));
    const product = l.add(l.mulSmall(a, b), 128);
    return l.shr(l.add(product, l.shr(product, 8)), 8);
  }

  scale(factor: Value, components: readonly Value[]): Value[] {
    return components.map((value) => this.times(factor, value));
  }

  /** f·a + g·b, with each product rounded. */
  sum(f: Value, a: readonly Value[], g: Value, b: readonly Value[]): Value[] {
    return a.map((_, i) => this.l.add(this.times(f, a[i]), this.times(g, b[i])));
  }

  /** The same, but in 16 bits it is rounded only once. */
  mix(f: Value, a: readonly Value[], g: Value, b: readonly Value[]): Value[] {
    const { l, max } = this;
    if (max === 255) return this.sum(f, a, g, b);
    return [l.keep(op(Op.I32DivU, l.add(l.mul(f, a[0]), l.mul(g, b[0])), max))];
  }

  premultiplied({ alpha, components }: Color): Color {
    return { alpha, components: this.scale(alpha, components) };
  }

  /** A clear colour stays as it is. */
  unpremultiplied({ alpha, components }: Color): Color {
    const { l, max } = this;
    const divide = (): Value[] => {
      if (max !== 255) return [l.keep(op(Op.I32DivU, l.mul(components[0], max), alpha))];
      const reciprocal = l.each(l.and(alpha, 255), (at) => load(add(this.scratch + Table.reciprocals, shl(at, 2))));
      return components.map((value) => l.shr(l.add(l.mul(l.min(value, alpha), reciprocal), 2 ** 23), 24));
    };
    const isPartial = l.and(l.less(0, alpha), l.less(alpha, max));
    return { alpha, components: l.replaceWhere(isPartial, components, divide) };
  }

  fromArgb(argb: Value, hasAlpha = true): Color {
    const { l, max } = this;
    const components = this.format.gray ? [grayOf(l, argb, max)] : componentsOf(l, argb);
    return { alpha: hasAlpha ? this.widen(l.shr(argb, 24)) : max, components };
  }

  /** A pixel of any format, as premultiplied as that is. */
  read(format: Format, pixel: Value, tables: Tables): Color {
    const { l } = this;
    if (format === this.format && format.gray)
      return { alpha: this.max, components: [format.gray.read(l, pixel, tables)] };
    return this.fromArgb(format.decode(l, pixel, tables), format.alpha !== 'none');
  }

  /** To a pixel of this format. The colour must be as premultiplied as that is. */
  write({ alpha, components }: Color, tables: Tables): Value {
    const { l, format } = this;
    if (format.gray) return format.gray.write(l, components[0], tables);
    if (format === FORMATS.IntArgbBm) return pack(l, l.shr(alpha, 7), components);
    if (format === FORMATS.IntBgr) return pack(l, 0, components.toReversed());
    return format.encode(l, pack(l, format.alpha === 'none' ? 0 : alpha, components), tables);
  }

  /** Premultiplies an ARGB value, or undoes that. */
  convertArgb(argb: Value, to: 'premultiplied' | 'unpremultiplied'): Value {
    const { l } = this;
    const convert = (): Value[] => {
      const { alpha, components } = this[to](this.fromArgb(argb));
      return [pack(l, alpha, components)];
    };
    return l.replaceWhere(l.less(l.shr(argb, 24), 255), [argb], convert)[0];
  }
}
