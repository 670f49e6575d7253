import { Header, type ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { Release } from '@tazza/natives';
import { type Handle, libraryClass, type Runtime, Thrown } from '@tazza/runtime';
import { unlessBroken } from '../font-error.ts';
import { ONE } from '../fixed.ts';
import type { Run, ShapedGlyph } from '../harfbuzz.ts';
import { kerningOf } from '../kerning.ts';
import { assemble, tagNumber } from '../sfnt.ts';
import type { Cached } from '../table-cache.ts';
import { Fonts, type LayoutFace } from './fonts.ts';
import { floatsOf } from './geometry.ts';

const LAYOUT_TABLES = 'head maxp hhea OS/2 GDEF GSUB GPOS kern'.split(' ');

/** By the numbers of `sun.font.ScriptRunData`, which are ICU's. */
const SCRIPTS =
  `Zyyy Zinh Arab Armn Beng Bopo Cher Copt Cyrl Dsrt Deva Ethi Geor Goth Grek Gujr Guru Hani Hang Hebr Hira
  Knda Kana Khmr Laoo Latn Mlym Mong Mymr Ogam Ital Orya Runr Sinh Syrc Taml Telu Thaa Thai Tibt Cans Yiii Tglg Hano Buhd
  Tagb`.split(/\s+/);

const KERNING = 1;
const LIGATURES = 2;
const RIGHT_TO_LEFT = 1 << 31;
const INVISIBLE_GLYPH = 0xffff;
/** HarfBuzz looks at five characters on each side of a run. */
const CONTEXT = 10;
const CODE_POINTS = 0x110000;
/** The fuel for one glyph. */
const GLYPH_COST = 1000;

const { fround } = Math;

function* readFace(vm: Runtime, font: Handle, entry: Cached<LayoutFace>): Task<LayoutFace> {
  const getTableBytes = vm.method('sun/font/Font2D', 'getTableBytes');
  const tables = new Map<string, Uint8Array>();
  for (const tag of LAYOUT_TABLES) {
    const table = yield* vm.callVirtual<ObjectReference>(getTableBytes, font.object, tagNumber(tag));
    if (table !== 0) tables.set(tag, vm.objects.bytes(table).slice());
  }
  const file = assemble(tables);
  return vm.state(Fonts).cache.set(entry, { file, glyphs: new Map(), kerning: kerningOf(tables) }, file.length);
}

/** The answers that HarfBuzz gets from a map, and the questions that it asked in vain. */
class Answers {
  readonly known: Map<number, number>;
  readonly missing = new Set<number>();

  constructor(known: Map<number, number>) {
    this.known = known;
  }

  get(key: number): number {
    const answer = this.known.get(key);
    if (answer === undefined) this.missing.add(key);
    return answer ?? 0;
  }

  *fill(ask: (key: number) => Task<number>): Task {
    for (const key of this.missing) this.known.set(key, yield* ask(key));
    this.missing.clear();
  }
}

function* askGlyph(vm: Runtime, font: Handle, key: number): Task<number> {
  const [character, selector] = [key % CODE_POINTS, Math.floor(key / CODE_POINTS)];
  const name = `charTo${selector ? 'Variation' : ''}Glyph${vm.provided(Release).hasRawGlyphs ? 'Raw' : ''}`;
  const args = selector ? [character, selector] : [character];
  try {
    return Math.max(yield* vm.callVirtual(vm.method('sun/font/Font2D', name), font.object, ...args), 0);
  } catch (error) {
    // A broken character map.
    if (error instanceof Thrown) return 0;
    throw error;
  }
}

function* askAdvance(vm: Runtime, strike: Handle, glyph: number): Task<number> {
  if ((glyph & 0xfffe) === 0xfffe) return 0;
  const point = yield* vm.callVirtual<ObjectReference>(
    vm.method('sun/font/FontStrike', 'getGlyphMetrics'),
    strike.object,
    glyph,
  );
  return point && (vm.objects.get(point, 'x') * ONE) | 0;
}

/**
 * The library maps characters and measures glyphs, but no Java can run while HarfBuzz is on the host's stack. So a run is
 * shaped again until HarfBuzz asks nothing that is new.
 */
function* shape(
  vm: Runtime,
  font: Handle,
  strike: Handle,
  face: LayoutFace,
  request: Omit<Run, 'glyphOf' | 'advanceOf'>,
): Task<ShapedGlyph[]> {
  const { harfBuzz, contexts } = vm.state(Fonts);
  const glyphs = new Answers(face.glyphs);
  const advances = new Answers(
    contexts.get(vm.objects.getLong(strike.object, 'pScalerContext'))?.advances ?? new Map(),
  );
  const run: Run = {
    ...request,
    glyphOf: (character, selector) => glyphs.get(selector * CODE_POINTS + character),
    advanceOf: (glyph) => advances.get(glyph),
  };
  request.text.forEach((unit, i, text) => glyphs.get(String.fromCharCode(unit, text[i + 1]).codePointAt(0)!));
  for (;;) {
    yield* glyphs.fill((key) => askGlyph(vm, font, key));
    const shaped = unlessBroken(() => harfBuzz.shape(face.file, run), []);
    vm.fuel.spend(GLYPH_COST * shaped.length);
    if (glyphs.missing.size > 0) {
      advances.missing.clear();
      // Its plan for a script keeps some answers, such as the glyph of a virama.
      harfBuzz.forget(face.file);
    } else if (advances.missing.size > 0) {
      yield* advances.fill((glyph) => askAdvance(vm, strike, glyph));
    } else {
      if (request.features.kern) face.kerning?.(shaped, request.scale);
      // HarfBuzz hides an ignorable character as a space of no width.
      const space = face.glyphs.get(0x20);
      const hidden = shaped.filter(
        ({ glyph, xAdvance }) => glyph === space && xAdvance === 0 && advances.known.get(glyph) !== 0,
      );
      if (hidden.length > 0 && vm.provided(Release).hasRawGlyphs)
        for (const each of hidden) each.glyph = INVISIBLE_GLYPH;
      return shaped;
    }
  }
}

/** Adds glyphs to a `GlyphLayout.GVData`, from the point `pen` on, and moves that past them. */
function* store(vm: Runtime, data: Handle, pen: Handle, shaped: ShapedGlyph[], slot: number, firstIndex: number): Task {
  const { objects } = vm;
  const array = (name: string): ObjectReference => objects.getReference(data.object, name);
  const start = objects.get(data.object, '_count');
  const end = start + shaped.length;
  while (end > objects.length(array('_glyphs')) || 2 * end + 2 > objects.length(array('_positions'))) {
    const shortBy = Math.max(end - objects.length(array('_glyphs')), 1);
    yield* vm.call(vm.method('sun/font/GlyphLayout$GVData', 'grow', '(I)V'), data.object, shortBy);
  }
  const [glyphs, indices] = [objects.ints(array('_glyphs')), objects.ints(array('_indices'))];
  const positions = floatsOf(vm, array('_positions'));
  const [penX, penY] = [objects.get(pen.object, 'x'), objects.get(pen.object, 'y')];
  let [x, y] = [0, 0];
  shaped.forEach(({ glyph, cluster, xAdvance, yAdvance, xOffset, yOffset }, i) => {
    glyphs[start + i] = glyph | slot;
    indices[start + i] = firstIndex + cluster;
    positions[2 * (start + i)] = fround(penX + x) + xOffset / ONE;
    positions[2 * (start + i) + 1] = fround(penY + y) - yOffset / ONE;
    x = fround(x + xAdvance / ONE);
    y = fround(y + yAdvance / ONE);
  });
  positions.set([penX + x, penY + y], 2 * end);
  objects.set(pen.object, 'x', penX + x);
  objects.set(pen.object, 'y', penY + y);
  objects.set(data.object, '_count', end);
}

export const layoutMethods = libraryClass('sun/font/SunLayoutEngine', {
  'static createFace(Lsun/font/Font2D;J)J': {
    writes(vm) {
      const fonts = vm.state(Fonts);
      return fonts.add(fonts.layoutFaces, { release: ({ file }: LayoutFace) => fonts.harfBuzz.forget(file) });
    },
  },
  'static disposeFace(J)V': { writes: (vm, id) => vm.state(Fonts).remove(vm.state(Fonts).layoutFaces, id) },
  'static shape(Lsun/font/Font2D;Lsun/font/FontStrike;F[FJ[CLsun/font/GlyphLayout$GVData;IIIILjava/awt/geom/Point2D$Float;II)Z':
    {
      *blocks(
        vm,
        font2D,
        fontStrike,
        size,
        _matrix,
        id,
        chars,
        gvData,
        script,
        offset,
        limit,
        baseIndex,
        point,
        flags,
        slot,
      ) {
        const { layoutFaces, cache } = vm.state(Fonts);
        const entry = layoutFaces.get(id);
        if (!entry) return false;
        const [font, strike, data, pen] = [font2D, fontStrike, gvData, point].map((object) => vm.handle(object));
        const start = Math.min(offset, CONTEXT);
        const text = new Uint16Array(vm.memory.u8.buffer, chars + Header.elements, vm.objects.length(chars));
        const run = {
          text: text.slice(offset - start, limit + CONTEXT),
          start,
          length: limit - offset,
          script: SCRIPTS[script] ?? '',
          isRightToLeft: (flags & RIGHT_TO_LEFT) !== 0,
          features: { kern: (flags & KERNING) !== 0, liga: (flags & LIGATURES) !== 0 },
          scale: (size * ONE) | 0,
        };
        const face = cache.get(entry) ?? (yield* readFace(vm, font, entry));
        const shaped = yield* shape(vm, font, strike, face, run);
        // The cache may have dropped it meanwhile.
        if (entry.value !== face) entry.release(face);
        yield* store(vm, data, pen, shaped, slot, baseIndex - start);
        return true;
      },
    },
});
