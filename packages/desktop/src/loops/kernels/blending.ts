// Shaders for the rules of Porter and Duff. Java 2D rounds at other steps for a colour than for an image, and for
// SRC_OVER and SRC than for any rule, so each has its own.
import { type Color, Colors } from './colors.ts';
import { encodeArgb } from './copying.ts';
import { type Format, FORMATS } from './formats.ts';
import type { Value } from './lanes.ts';
import type { Context, Pixels, Shader } from './rectangle.ts';

/** The share of one side: none, all, the other side's alpha, or the rest of that. */
type Factor = 'none' | 'all' | 'alpha' | 'rest';

/** The factors of the source and of the destination, by the rule of an `AlphaComposite`, which starts at 1. */
export const RULES: readonly (readonly [Factor, Factor])[] = [
  ['none', 'none'],
  ['all', 'none'],
  ['all', 'rest'],
  ['rest', 'all'],
  ['alpha', 'none'],
  ['none', 'alpha'],
  ['rest', 'none'],
  ['none', 'rest'],
  ['none', 'all'],
  ['alpha', 'rest'],
  ['rest', 'alpha'],
  ['rest', 'rest'],
];

/** The steps that blending shaders share. */
export class Blender {
  readonly colors: Colors;
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
    this.colors = new Colors(context.l, context.scratch, context.target);
  }

  /** The colour of the `Graphics2D`, which is not premultiplied. */
  paint(): Color {
    return this.colors.fromArgb(this.context.setting('color'));
  }

  /** Leaves alone the pixels that have none. */
  coverage(pixels: Pixels): Value {
    const coverage = pixels.coverage();
    pixels.settle(this.context.l.equal(coverage, 0));
    return this.colors.widen(coverage);
  }

  destination(pixels: Pixels): Color {
    return this.colors.read(this.context.target, pixels.destination(), pixels.tables);
  }

  /** What is left of a colour of that format at a share: its alpha, and the factor that premultiplies its components. */
  share(format: Format, { alpha }: Color, share: Value): { alpha: Value; factor: Value } {
    const left = this.colors.times(share, alpha);
    return { alpha: left, factor: format.alpha === 'premultiplied' ? share : left };
  }

  /** From a premultiplied colour. */
  pixelOf(color: Color, { tables }: Pick<Pixels, 'tables'>): Value {
    const { colors } = this;
    return colors.write(this.context.target.alpha === 'premultiplied' ? color : colors.unpremultiplied(color), tables);
  }

  /** Lays a colour, whose components `factor` premultiplies, over the destination. */
  over(top: Color, factor: Value, pixels: Pixels, combine: 'sum' | 'mix' = 'sum'): Value {
    const { colors, context } = this;
    const { l, target } = context;
    const below = this.destination(pixels);
    const left = this.share(target, below, colors.complement(top.alpha));
    const components = colors[combine](factor, top.components, left.factor, below.components);
    // HotSpot's loop for this format adds the destination's whole alpha.
    const added = target === FORMATS.Ushort4444Argb ? l.pick(l.less(top.alpha, 255), below.alpha, 0) : left.alpha;
    return this.pixelOf({ alpha: target.alpha === 'none' ? colors.max : l.add(top.alpha, added), components }, pixels);
  }

  /** Blends by the recipe's rule. `weigh` gives the factor of the source's components, from its share and alpha. */
  byRule(top: Color, coverage: Value, pixels: Pixels, weigh: (share: Value, alpha: Value) => Value): Value {
    const { colors, context } = this;
    const { l, target, source, rule } = context;
    const below = this.destination(pixels);
    const [topShare, belowShare] = [below.alpha, top.alpha].map((alpha, side) => {
      const factor = RULES[rule - 1][side];
      const share = factor === 'rest' ? colors.complement(alpha) : { none: 0, all: colors.max, alpha }[factor];
      return colors.times(coverage, share);
    });
    const kept = l.add(colors.complement(coverage), belowShare);
    const alpha = colors.times(topShare, top.alpha);
    const factor = weigh(topShare, alpha);
    // Storing a colour again can change it, so it matters which pixels are passed over.
    const isPacked = Math.min(target.bits, source?.bits ?? 8) < 8;
    pixels.settle(l.and(l.equal(isPacked ? topShare : factor, 0), l.equal(kept, colors.max)));
    const left = this.share(target, below, kept);
    const components = colors.sum(factor, top.components, left.factor, below.components);
    return this.pixelOf({ alpha: l.add(alpha, left.alpha), components }, pixels);
  }
}

export const fillByRule: Shader = (context) => {
  const blender = new Blender(context);
  const paint = blender.colors.premultiplied(blender.paint());
  return (pixels) => blender.byRule(paint, blender.coverage(pixels), pixels, (share) => share);
};

export const fillOver: Shader = (context) => {
  const { l } = context;
  const blender = new Blender(context);
  const { colors } = blender;
  const paint = colors.premultiplied(blender.paint());
  const opaque = colors.write(paint, context.tables);
  return (pixels) => {
    const coverage = blender.coverage(pixels);
    const alpha = colors.times(coverage, paint.alpha);
    pixels.settle(l.equal(alpha, colors.max), opaque);
    return blender.over({ alpha, components: paint.components }, coverage, pixels);
  };
};

export const fillInstead: Shader = (context) => {
  const { l, target, tables } = context;
  const blender = new Blender(context);
  const { colors } = blender;
  const given = context.setting('color');
  const argb = l.pick(l.equal(l.shr(given, 24), 0), 0, given);
  const straight = colors.fromArgb(argb);
  const paint = colors.premultiplied(straight);
  const isPremultiplied = target.alpha === 'premultiplied';
  const full =
    target === FORMATS.IntRgb
      ? encodeArgb(context, argb, tables)
      : colors.write(isPremultiplied ? paint : straight, tables);
  return (pixels) => {
    const coverage = blender.coverage(pixels);
    if (coverage === colors.max) return full;
    pixels.settle(l.equal(coverage, colors.max), full);
    const below = blender.destination(pixels);
    const left = blender.share(target, below, colors.complement(coverage));
    const components = colors.mix(coverage, paint.components, left.factor, below.components);
    return blender.pixelOf({ alpha: l.add(left.alpha, colors.times(coverage, paint.alpha)), components }, pixels);
  };
};

export const blitByRule: Shader = (context) => {
  const source = context.source as Format;
  const blender = new Blender(context);
  const { colors } = blender;
  const extraAlpha = context.setting('extraAlpha');
  const weigh = (share: Value, alpha: Value): Value =>
    source.alpha === 'premultiplied' ? colors.times(share, extraAlpha) : alpha;
  return (pixels) => {
    const coverage = blender.coverage(pixels);
    const { alpha, components } = colors.read(source, pixels.source(), pixels.sourceTables);
    return blender.byRule({ alpha: colors.times(extraAlpha, alpha), components }, coverage, pixels, weigh);
  };
};

export const blitOver: Shader = (context) => {
  const { l } = context;
  const source = context.source as Format;
  const blender = new Blender(context);
  const { colors } = blender;
  const extraAlpha = context.setting('extraAlpha');
  return (pixels) => {
    const share = colors.times(blender.coverage(pixels), extraAlpha);
    const top = colors.read(source, pixels.source(), pixels.sourceTables);
    const { alpha, factor } = blender.share(source, top, share);
    pixels.settle(l.equal(alpha, 0));
    pixels.settle(l.equal(alpha, colors.max), colors.write(top, pixels.tables));
    // HotSpot's loop for this format leaves the destination as much as it would with no mask or extra alpha.
    const hiding = source === FORMATS.Ushort4444Argb ? top.alpha : alpha;
    return blender.over({ alpha: hiding, components: top.components }, factor, pixels, 'mix');
  };
};
