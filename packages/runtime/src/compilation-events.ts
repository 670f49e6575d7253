import type { Method } from '@tazza/loader';

/** What the compiler did with a call whose target it knew. */
export interface CallDecision {
  readonly callee: Method;
  /** In the caller, which is the nearest earlier call of less depth, or else the method being compiled. */
  readonly bci: number;
  readonly depth: number;
  readonly outcome: 'inlined' | 'intrinsic' | 'called';
}

/** What a compiler tells of its work. `loopBci` is set for code that takes over a running loop. */
export type CompilationEvent = { readonly method: Method; readonly loopBci?: number } & (
  | {
      readonly kind: 'compiled';
      readonly isQuick: boolean;
      readonly calls: readonly CallDecision[];
      /** The WebAssembly module, which other methods may share, and the name under which it exports the code. */
      readonly module: Uint8Array;
      readonly exportName: string;
      readonly byteCount: number;
      /** Its share, by size, of the time that its module took. */
      readonly milliseconds: number;
    }
  /** Quick code is `promoted` when it is dropped for full code. `place` is where a guess failed, perhaps in an inlined method. */
  | {
      readonly kind: 'promoted' | 'deoptimized' | 'declined';
      readonly reason: string;
      readonly place?: { readonly method: Method; readonly bci: number };
    }
);
