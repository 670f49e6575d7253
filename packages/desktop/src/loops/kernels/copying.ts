// Shaders that put pixels in place without blending them.
import { Colors } from './colors.ts';
import { type Format, FORMATS, type Tables } from './formats.ts';
import type { Value } from './lanes.ts';
import type { Context, Pixels, Shader } from './rectangle.ts';

const OPAQUE = 0xff000000 | 0;

/** From ARGB that is not premultiplied. */
export function encodeArgb({ l, scratch, target }: Context, argb: Value, tables: Tables): Value {
  const isPremultiplied = target.alpha === 'premultiplied';
  return target.encode(l, isPremultiplied ? new Colors(l, scratch).convertArgb(argb, 'premultiplied') : argb, tables);
}

function converted(context: Context, pixel: Value, { tables, sourceTables }: Pixels): Value {
  const { l, scratch, target } = context;
  const source = context.source as Format;
  const argb = source.decode(l, pixel, sourceTables);
  if (source.alpha === 'none') return target.encode(l, target.alpha === 'none' ? argb : l.or(argb, OPAQUE), tables);
  const isPremultiplied = source.alpha === 'premultiplied';
  return encodeArgb(
    context,
    isPremultiplied ? new Colors(l, scratch).convertArgb(argb, 'unpremultiplied') : argb,
    tables,
  );
}

export const copy: Shader = () => (pixels) => pixels.source();

export const convert: Shader = (context) => (pixels) => converted(context, pixels.source(), pixels);

/** For a source whose pixels are either opaque or clear. A clear one gives `background`, or leaves the destination. */
function masked(context: Context, background?: Value): ReturnType<Shader> {
  const { l, target } = context;
  const source = context.source as Format;
  return (pixels) => {
    const pixel = pixels.source();
    const argb = source.decode(l, pixel, pixels.sourceTables);
    pixels.settle(source === FORMATS.IntArgbBm ? l.equal(l.shr(pixel, 24), 0) : l.less(-1, argb), background);
    return target.encode(l, l.or(argb, OPAQUE), pixels.tables);
  };
}

export const convertOpaque: Shader = (context) => masked(context);

export const convertOnBackground: Shader = (context) =>
  masked(context, encodeArgb(context, context.setting('color'), context.tables));

/** With a mask, any coverage counts as full. */
export const solid: Shader = ({ l, setting }) => {
  const pixel = setting('pixel');
  return (pixels) => {
    pixels.settle(l.equal(pixels.coverage(), 0));
    return pixel;
  };
};

/** Gives the bits that XOR mode flips for a pixel. */
function flipper({ l, setting, target }: Context): (pixel: Value) => Value {
  const [xorPixel, open] = [setting('xorPixel'), target.bits < 8 ? -1 : l.xor(setting('keptBits'), -1)];
  return (pixel) => l.and(l.xor(pixel, xorPixel), open);
}

export const xorSolid: Shader = (context) => {
  const { l } = context;
  const flipped = flipper(context)(context.setting('pixel'));
  return (pixels) => {
    pixels.settle(l.equal(pixels.coverage(), 0));
    return l.xor(pixels.destination(), flipped);
  };
};

export const xorCopy: Shader = ({ l, setting }) => {
  const xorPixel = setting('xorPixel');
  return (pixels) => l.xor(pixels.destination(), l.xor(pixels.source(), xorPixel));
};

/** From ARGB, of which what is at least half opaque counts. */
export const xorConvert: Shader = (context) => {
  const { l, tables } = context;
  const flip = flipper(context);
  return (pixels) => {
    const argb = pixels.source();
    pixels.settle(l.less(-1, argb));
    return l.xor(pixels.destination(), flip(encodeArgb(context, argb, tables)));
  };
};
