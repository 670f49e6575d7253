import type { Field, JavaClass, Method } from '@tazza/loader';
import type { InspectedThread } from '../inspected-thread.ts';
import type { JavaValue } from '../values.ts';

export interface Location {
  readonly method: Method;
  /** -1 in a native method. */
  readonly bci: number;
}

/** A point in a run, as plain data. It comes again in another run only under `-XX:+Deterministic`. */
export interface Moment {
  /** How many slices have begun since the debugger was made. */
  readonly slice: number;
  readonly fuel: number;
  /** Of the top frame, or 0 if the slice has ended. */
  readonly depth: number;
  readonly bci: number;
  /** Set between a throw and its handling, where no instruction is next: how many exceptions have been thrown. */
  readonly thrown?: number;
}

export interface StepSpec {
  readonly kind: 'step';
  readonly thread: InspectedThread;
  readonly size: 'instruction' | 'line';
  readonly depth: 'into' | 'over' | 'out';
  /** The step goes on through methods for which this is false. */
  readonly stopsIn?: (method: Method) => boolean;
}

/** What to hear of. */
export type RequestSpec =
  | ({ readonly kind: 'breakpoint' } & Location)
  /** `within` is asked about each class before its class file is read. */
  | {
      readonly kind: 'line';
      readonly sourceFile: string;
      readonly line: number;
      readonly within?: (type: JavaClass) => boolean;
    }
  | StepSpec
  | { readonly kind: 'methodEntry' | 'methodExit'; readonly thread?: InspectedThread }
  | { readonly kind: 'fieldAccess' | 'fieldModification'; readonly field: Field }
  | { readonly kind: 'exception' | 'classPrepare' | 'classUnload' | 'threadStart' | 'threadDeath' }
  | { readonly kind: 'moment'; readonly moment: Moment };

interface Located {
  readonly thread: InspectedThread;
  readonly location: Location;
}

/** `object` and `exception` are ids. */
export type DebugEvent =
  | (Located & { readonly kind: 'breakpoint' | 'step' | 'methodEntry' })
  | (Located & { readonly kind: 'methodExit'; /** Undefined for `void`. */ readonly value: JavaValue | undefined })
  | (Located & { readonly kind: 'fieldAccess'; readonly field: Field; readonly object: number })
  | (Located & {
      readonly kind: 'fieldModification';
      readonly field: Field;
      readonly object: number;
      readonly value: JavaValue;
    })
  | (Located & { readonly kind: 'exception'; readonly exception: number; readonly catchLocation: Location | undefined })
  | { readonly kind: 'classPrepare'; readonly thread: InspectedThread; readonly javaClass: JavaClass }
  | { readonly kind: 'threadStart' | 'threadDeath' | 'moment'; readonly thread: InspectedThread }
  | { readonly kind: 'classUnload'; readonly thread?: undefined; readonly name: string };

export interface Request {
  readonly spec: RequestSpec;
  cancel(): void;
}

export interface Hit {
  readonly request: Request;
  readonly event: DebugEvent;
}
