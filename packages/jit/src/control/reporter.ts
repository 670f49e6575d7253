import type { Method } from '@tazza/loader';
import type { InlinedFrame, RuntimeEvents } from '@tazza/runtime';
import type { Compilation, CompiledCode } from '../compile.ts';

/** Hears of what a JIT does. */
export interface JitListener {
  compiled?(code: CompiledCode): void;
  declined?(method: Method, reason: string): void;
  invalidated?(code: CompiledCode, reason: string): void;
  installed?(module: Uint8Array): void;
}

/** Why quick code is dropped for full code. */
export const PROMOTION = 'it is hot';

/** Tells whoever made the JIT what it does, and the VM's listeners, which know none of its types. */
export class Reporter {
  private readonly events: RuntimeEvents;
  private readonly listener: JitListener | undefined;

  constructor(events: RuntimeEvents, listener: JitListener | undefined) {
    this.events = events;
    this.listener = listener;
  }

  installed(module: Uint8Array, codes: readonly Compilation[], time: number): void {
    const size = codes.reduce((sum, { byteCount }) => sum + byteCount, 0);
    this.listener?.installed?.(module);
    for (const code of codes) {
      const { method, loopBci, index, isQuick, calls = [], byteCount } = code;
      const exportName = String(index);
      this.listener?.compiled?.(code);
      const cost = { byteCount, milliseconds: (time * byteCount) / size };
      this.events.compilation?.({ kind: 'compiled', method, loopBci, isQuick, calls, module, exportName, ...cost });
    }
  }

  declined(method: Method, reason: string): void {
    this.listener?.declined?.(method, reason);
    this.events.compilation?.({ kind: 'declined', method, reason });
  }

  invalidated(code: CompiledCode, reason: string, place?: InlinedFrame): void {
    const { method, loopBci } = code;
    this.listener?.invalidated?.(code, reason);
    this.events.compilation?.({
      kind: reason === PROMOTION ? 'promoted' : 'deoptimized',
      method,
      loopBci,
      reason,
      place,
    });
  }
}
