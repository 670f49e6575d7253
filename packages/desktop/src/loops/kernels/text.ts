// Shaders for the images of antialiased glyphs.
import { add, load, Op } from '@tazza/wasm';
import { Blender } from './blending.ts';
import type { Value } from './lanes.ts';
import type { Shader } from './rectangle.ts';
import { Table } from './scratch.ts';

export const grayText: Shader = (context) => {
  const { l, target } = context;
  const blender = new Blender(context);
  const { colors } = blender;
  const [paint, pixel] = [blender.paint(), context.setting('pixel')];
  const keepsAlpha = target.alpha !== 'none' && target.paletteSize === undefined;
  return (pixels) => {
    const coverage = blender.coverage(pixels);
    const alpha = keepsAlpha ? colors.times(coverage, paint.alpha) : coverage;
    pixels.settle(l.equal(alpha, colors.max), pixel);
    if (keepsAlpha) return blender.over({ alpha, components: paint.components }, alpha, pixels);
    const below = blender.destination(pixels).components;
    const components = colors.mix(alpha, paint.components, colors.complement(alpha), below);
    return colors.write({ alpha: colors.max, components }, pixels.tables);
  };
};

/** Each colour has a coverage of its own, and is blended through a curve that sets the contrast. */
export const lcdText: Shader = (context) => {
  const { l, target, scratch } = context;
  const blender = new Blender(context);
  const { colors } = blender;
  const through = (table: number, values: readonly Value[]): Value[] =>
    values.map((value) => l.each(l.and(value, 255), (at) => load(add(scratch + table, at), 0, Op.I32Load8U)));
  const [paint, pixel, isRedFirst] = [blender.paint(), context.setting('pixel'), context.setting('isRedFirst')];
  const linearPaint = through(Table.gamma + 256, paint.components);
  const blend = (share: Value, top: Value, below: Value): Value =>
    l.add(colors.times(share, top), colors.times(colors.complement(share), below));
  return (pixels) => {
    const [first, green, last] = [0, 1, 2].map((third) => pixels.coverage(third));
    const shares = [l.pick(isRedFirst, first, last), green, l.pick(isRedFirst, last, first)];
    const total = l.add(l.add(first, green), last);
    pixels.settle(l.equal(total, 0));
    pixels.settle(l.equal(total, 3 * 255), pixel);
    let below = blender.destination(pixels);
    if (target.alpha === 'premultiplied') below = colors.unpremultiplied(below);
    const linear = through(Table.gamma + 256, below.components).map((value, i) =>
      blend(shares[i], linearPaint[i], value),
    );
    // A little over a third, so that full coverage stays full.
    const alpha = target.alpha === 'none' ? 255 : blend(l.shr(l.mul(total, 21931), 16), paint.alpha, below.alpha);
    return blender.pixelOf({ alpha, components: through(Table.gamma, linear) }, pixels);
  };
};
