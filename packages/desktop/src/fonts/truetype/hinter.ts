import { unlessBroken } from '../font-error.ts';
import { mulFix } from '../fixed.ts';
import { requiredTable, type Tables, viewOf } from '../sfnt.ts';
import { DEFAULT_SETTINGS, type Settings } from './graphics-state.ts';
import { run } from './interpreter.ts';
import { Budget, Machine, type Store } from './machine.ts';
import { Zone } from './zone.ts';

// The flags of INSTCTRL.
const INHIBIT_GRID_FITTING = 1;
const IGNORE_SETTINGS = 2;

const NONE = new Uint8Array();

/** A font's programs, made ready for one size. */
export class Hinter {
  readonly #store: Store;
  /** False if the font asks not to be hinted at this size. */
  readonly fitsGrid: boolean;

  /** Runs the font program and the control value program, and throws if either fails. */
  constructor(tables: Tables, pixelsPerEm: number, scale: number, isGrey: boolean) {
    const maxp = requiredTable(tables, 'maxp');
    const limit = (at: number): number => (maxp.byteLength >= 32 ? maxp.getUint16(at) : 0);
    const cvt = viewOf(tables.get('cvt ') ?? NONE);
    const length = Math.min(cvt.byteLength >> 1, 0x10000);
    const store = (this.#store = {
      pixelsPerEm,
      scale,
      isGrey,
      // Fonts understate what they need.
      stackSize: limit(24) + Math.max(limit(24) >> 1, 128),
      functions: new Map(),
      instructions: new Map(),
      controlValues: Int32Array.from({ length }, (_, i) => mulFix(cvt.getInt16(2 * i), scale)),
      storage: new Int32Array(limit(18)),
      twilight: Zone.empty(limit(16) + 4),
      settings: { ...DEFAULT_SETTINGS },
    });
    const noGlyph = Zone.empty(0);
    run(new Machine('font', this.#scratch(), noGlyph, scale, new Budget()), tables.get('fpgm') ?? NONE);
    run(new Machine('controlValue', store, noGlyph, scale, new Budget()), tables.get('prep') ?? NONE);
    const { instructControl } = store.settings;
    this.fitsGrid = !(instructControl & INHIBIT_GRID_FITTING);
    if (instructControl & IGNORE_SETTINGS) store.settings = { ...DEFAULT_SETTINGS };
  }

  get settings(): Settings {
    return this.#store.settings;
  }

  /** Runs a glyph's program, and gives the settings that it leaves. One that fails keeps what it has moved. */
  hint(code: Uint8Array, glyph: Zone, pointScale: number, budget: Budget): Settings {
    const { controlValues, storage, twilight } = this.#store;
    budget.spend((controlValues.length + storage.length + 8 * twilight.size) >> 4);
    const store = this.#scratch();
    unlessBroken(() => run(new Machine('glyph', store, glyph, pointScale, budget), code), undefined);
    return store.settings;
  }

  /** A copy for a program to write in, so that no glyph depends on those before it. */
  #scratch(): Store {
    const { controlValues, storage, twilight, settings } = this.#store;
    return {
      ...this.#store,
      controlValues: controlValues.slice(),
      storage: storage.slice(),
      twilight: new Zone(twilight.x.copy(), twilight.y.copy()),
      settings: { ...settings },
    };
  }
}
