import { FontError } from '../font-error.ts';
import { GraphicsState, type Settings } from './graphics-state.ts';
import type { Zone } from './zone.ts';

/** Where the body of a function, or of an instruction that the font defines, starts. */
export interface Definition {
  code: Uint8Array;
  start: number;
}

/** What a font's programs keep at one size. */
export interface Store {
  readonly pixelsPerEm: number;
  /** From the font's units to 26.6 pixels, in 16.16. */
  readonly scale: number;
  readonly isGrey: boolean;
  readonly stackSize: number;
  readonly functions: Map<number, Definition>;
  readonly instructions: Map<number, Definition>;
  readonly controlValues: Int32Array;
  readonly storage: Int32Array;
  readonly twilight: Zone;
  readonly settings: Settings;
}

/** The steps that all the programs of one glyph may take together, so that none can hang. */
export class Budget {
  #left = 1_000_000;

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new FontError('A glyph takes too long');
  }
}

/** One run of a TrueType program. */
export class Machine extends GraphicsState {
  readonly program: 'font' | 'controlValue' | 'glyph';
  readonly store: Store;
  readonly settings: Settings;
  readonly glyph: Zone;
  /** From the glyph's unscaled points to pixels. The parts of a composite glyph are in pixels already. */
  readonly pointScale: number;
  readonly budget: Budget;
  readonly stack: number[] = [];

  constructor(program: Machine['program'], store: Store, glyph: Zone, pointScale: number, budget: Budget) {
    super(glyph);
    this.program = program;
    this.store = store;
    this.settings = store.settings;
    this.glyph = glyph;
    this.pointScale = pointScale;
    this.budget = budget;
  }

  push(value: number | boolean): void {
    if (this.stack.length >= this.store.stackSize) throw new FontError('The stack overflows');
    this.stack.push(Number(value) | 0);
  }

  /** Fonts in use do pop an empty stack, and name points that are not there. Neither ends a program. */
  pop(): number {
    return this.stack.pop() ?? 0;
  }

  popPoint(): number {
    return this.pop() & 0xffff;
  }

  /** Pops as many points as SLOOP asked for, and gives those that the zone has. */
  popPoints(zone: Zone): number[] {
    const count = this.loop;
    this.loop = 1;
    if (count > this.stack.length) return [];
    return this.stack
      .splice(this.stack.length - count)
      .filter((point) => zone.has(point))
      .reverse();
  }

  popZone(): Zone | undefined {
    return [this.store.twilight, this.glyph][this.pop()];
  }

  isTwilight(zone: Zone): boolean {
    return zone === this.store.twilight;
  }
}
