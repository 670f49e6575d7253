// The primitives that are native on HotSpot. Java 2D builds every other from these, through temporary images, and that
// rounds otherwise. So the same pixels need the same list.
import { type Format, type FormatName, FORMATS } from './kernels/formats.ts';
import type { ShaderName } from './kernels/kernels.ts';

/** One instance of a subclass of `GraphicsPrimitive`. */
export interface Primitive {
  readonly className: string;
  /** Without it the source is a colour. */
  readonly source?: Format;
  /** A field of `CompositeType`. */
  readonly composite: string;
  readonly target: Format;
  readonly shader: ShaderName;
}

type Names = readonly FormatName[];

const PACKED: Names = ['ByteBinary1Bit', 'ByteBinary2Bit', 'ByteBinary4Bit'];
const SIZES: Names = ['AnyByte', 'AnyShort', 'Any3Byte', 'Any4Byte', 'AnyInt'];
const WITH_ALPHA: Names = ['IntArgb', 'IntArgbPre', 'FourByteAbgr', 'FourByteAbgrPre'];
const OPAQUE_RGB: Names = ['IntRgb', 'IntBgr', 'IntRgbx', 'ThreeByteBgr'];
const SHORT_RGB: Names = ['Ushort565Rgb', 'Ushort555Rgb'];
const GRAYS: Names = ['ByteGray', 'UshortGray'];
const INDEXED: Names = ['ByteIndexed', 'UshortIndexed'];
const INDEXED_GRAYS: Names = ['Index8Gray', 'Index12Gray'];
const DIRECT: Names = [...WITH_ALPHA, ...OPAQUE_RGB, ...SHORT_RGB, ...GRAYS];
const BLENDED: Names = [...DIRECT, ...INDEXED, ...INDEXED_GRAYS];
const WHOLE_BYTES: Names = [...BLENDED, 'IntArgbBm', 'Ushort555Rgbx'];

const COMMON: Names = ['IntArgb', 'IntRgb', 'ThreeByteBgr', 'ByteGray'];

/** For each destination, the sources that are converted to it, plain and scaled, besides its own format. */
const CONVERSIONS: readonly (readonly [Names, Names])[] = [
  [['IntArgb'], [...DIRECT, ...INDEXED, 'Index12Gray', 'Ushort555Rgbx']],
  [['IntArgbBm'], ['IntArgb', 'ByteIndexed']],
  [['IntRgb'], [...COMMON, ...INDEXED, 'IntArgbBm', 'IntBgr', 'Index12Gray']],
  [['IntBgr'], [...COMMON, ...INDEXED_GRAYS, 'IntArgbBm', 'ByteIndexed']],
  [
    ['IntArgbPre', 'IntRgbx', 'FourByteAbgr', 'FourByteAbgrPre', 'UshortGray', 'Ushort555Rgbx'],
    [...COMMON, 'ByteIndexed'],
  ],
  [
    ['ThreeByteBgr', ...SHORT_RGB],
    [...COMMON, 'IntArgbBm', 'ByteIndexed'],
  ],
  [['ByteGray'], [...COMMON, ...INDEXED_GRAYS, 'IntArgbBm', 'UshortGray', 'ByteIndexed']],
  [INDEXED, [...COMMON, 'IntArgbBm', 'Index12Gray']],
  [INDEXED_GRAYS, [...COMMON, ...INDEXED_GRAYS, 'ByteIndexed']],
];

const without = (names: Names, others: Names): Names => names.filter((name) => !others.includes(name));

export function listPrimitives(): Primitive[] {
  const primitives: Primitive[] = [];
  /** The source `null` is a colour, and 'same' is the destination's format. */
  const add = (
    classes: string,
    composite: string,
    shader: ShaderName,
    sources: Names | 'same' | null,
    targets: Names,
  ): void => {
    for (const className of classes.split(' ')) {
      for (const target of targets) {
        for (const source of sources === 'same' ? [target] : (sources ?? [undefined])) {
          primitives.push({ className, source: source && FORMATS[source], composite, target: FORMATS[target], shader });
        }
      }
    }
  };

  const shapes = 'FillRect FillSpans FillPath DrawLine DrawRect DrawPolygons DrawPath DrawGlyphList';
  add(shapes, 'SrcNoEa', 'solid', null, [...SIZES, ...PACKED]);
  add(`${shapes} DrawGlyphListAA`, 'Xor', 'xorSolid', null, [...SIZES, ...PACKED]);
  add('FillParallelogram DrawParallelogram', 'SrcNoEa', 'solid', null, SIZES);
  add('DrawGlyphListAA', 'SrcNoEa', 'grayText', null, [...WHOLE_BYTES, ...PACKED]);
  add('DrawGlyphListLCD', 'SrcNoEa', 'lcdText', null, without(WHOLE_BYTES, [...GRAYS, ...INDEXED, ...INDEXED_GRAYS]));

  add('Blit ScaledBlit', 'SrcNoEa', 'copy', 'same', WHOLE_BYTES);
  add('Blit', 'SrcNoEa', 'copy', 'same', ['Ushort4444Argb']);
  for (const [targets, sources] of CONVERSIONS) {
    for (const target of targets) add('Blit ScaledBlit', 'SrcNoEa', 'convert', without(sources, [target]), [target]);
  }
  add('ScaledBlit', 'SrcNoEa', 'convert', ['UshortGray'], INDEXED_GRAYS);
  add('Blit', 'SrcNoEa', 'convert', ['IntArgbBm', ...PACKED], ['IntArgb']);
  for (const sources of ['same', ['IntArgb']] as const) add('Blit', 'SrcNoEa', 'convert', sources, PACKED);

  const fromBitmask: Names = [...without(OPAQUE_RGB, ['IntRgbx']), ...SHORT_RGB, ...INDEXED, 'ByteGray'];
  for (const [source, targets] of [
    ['ByteIndexedBm', WHOLE_BYTES],
    ['IntArgbBm', fromBitmask],
  ] as const) {
    add('Blit', 'SrcOverNoEa', 'convertOpaque', [source], targets);
    add('BlitBg', 'SrcNoEa', 'convertOnBackground', [source], targets);
  }
  const scaledTo = without(WHOLE_BYTES, INDEXED_GRAYS);
  add('ScaledBlit', 'SrcOverNoEa', 'convertOpaque', ['ByteIndexedBm'], scaledTo);
  add('ScaledBlit', 'SrcOverNoEa', 'convertOpaque', ['IntArgbBm'], without(scaledTo, ['IntArgbPre', 'IntArgbBm']));

  add('Blit', 'Xor', 'xorCopy', 'same', without(WHOLE_BYTES, [...WITH_ALPHA, ...INDEXED, ...INDEXED_GRAYS]));
  add('Blit', 'Xor', 'xorConvert', ['IntArgb'], [...WHOLE_BYTES, ...PACKED]);

  add('MaskFill', 'Src', 'fillInstead', null, DIRECT);
  add('MaskFill', 'SrcOver', 'fillOver', null, [...DIRECT, ...INDEXED_GRAYS]);
  add('MaskFill', 'AnyAlpha', 'fillByRule', null, [...BLENDED, 'IntArgbBm', ...PACKED]);
  add('MaskBlit', 'SrcOver', 'blitOver', ['IntArgb', 'IntArgbPre'], [...DIRECT, ...INDEXED_GRAYS]);
  add('MaskBlit', 'SrcOver', 'blitOver', ['FourByteAbgrPre'], ['IntArgbPre']);
  add('MaskBlit', 'SrcOver', 'blitOver', ['Ushort4444Argb'], ['Ushort565Rgb']);
  add('MaskBlit', 'SrcOver', 'blitOver', ['IntArgb'], ['Ushort4444Argb']);
  add('MaskBlit', 'AnyAlpha', 'blitByRule', ['IntArgb', 'IntArgbPre', 'IntRgb'], BLENDED);
  add('MaskBlit', 'AnyAlpha', 'blitByRule', ['IntArgb', 'IntArgbPre'], ['IntArgbBm']);
  add('MaskBlit', 'AnyAlpha', 'blitByRule', ['FourByteAbgrPre'], ['IntArgbPre']);
  add('MaskBlit', 'AnyAlpha', 'blitByRule', 'same', ['IntBgr']);
  add('MaskBlit', 'AnyAlpha', 'blitByRule', ['IntArgb'], PACKED);
  add('MaskBlit', 'AnyAlpha', 'blitByRule', PACKED, ['IntArgb']);

  const sampled: Names = [
    ...WITH_ALPHA,
    ...OPAQUE_RGB,
    ...INDEXED_GRAYS,
    'IntArgbBm',
    'ByteGray',
    'ByteIndexed',
    'ByteIndexedBm',
  ];
  add('TransformHelper', 'SrcNoEa', 'convert', sampled, ['IntArgbPre']);
  return primitives;
}
