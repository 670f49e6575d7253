import type { Method } from '@tazza/loader';
import type { CompilationEvent } from '@tazza/runtime';
import { TICKS_PER_MILLISECOND } from '../clock.ts';
import type { Values } from '../format/types.ts';
import type { Recorder } from '../recorder.ts';

const COMPILER = 'Tazza JIT';
/** HotSpot's nearest tiers. */
const Tier = { Quick: 1, Full: 4 } as const;

const sizeOf = (method: Method): number => method.code?.bytecode.length ?? 0;

/** What the JIT has done since the recorder began. */
export class Compilations {
  readonly counts = {
    compileCount: 0,
    bailoutCount: 0,
    invalidatedCount: 0,
    osrCompileCount: 0,
    standardCompileCount: 0,
    osrBytesCompiled: 0,
    standardBytesCompiled: 0,
    peakTimeSpent: 0,
  };
  private readonly recorder: Recorder;
  private readonly ids = new WeakMap<Method, number>();
  private lastId = 0;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
    recorder.listen('compilation', (event) => this.note(event));
  }

  private note(event: CompilationEvent): void {
    const { counts } = this;
    const { method, loopBci } = event;
    if (event.kind === 'compiled') {
      const isOsr = loopBci !== undefined;
      const inlined = event.calls.filter(({ outcome }) => outcome === 'inlined');
      const inlinedBytes = inlined.reduce((sum, { callee }) => sum + sizeOf(callee), 0);
      this.ids.set(method, ++this.lastId);
      counts.compileCount++;
      counts[isOsr ? 'osrCompileCount' : 'standardCompileCount']++;
      counts[isOsr ? 'osrBytesCompiled' : 'standardBytesCompiled'] += sizeOf(method) + inlinedBytes;
      counts.peakTimeSpent = Math.max(counts.peakTimeSpent, event.milliseconds);
      const compileLevel = event.isQuick ? Tier.Quick : Tier.Full;
      // HotSpot spells it so.
      const values = { compileLevel, succeded: true, isOsr, codeSize: event.byteCount, inlinedBytes };
      this.emit('Compilation', method, values, Math.round(event.milliseconds * TICKS_PER_MILLISECOND));
    } else if (event.kind === 'declined') {
      this.ids.set(method, ++this.lastId);
      counts.bailoutCount++;
      this.emit('CompilationFailure', method, { failureMessage: event.reason });
    } else if (event.kind === 'deoptimized' && event.reason !== 'class unloaded') {
      counts.invalidatedCount++;
      const { method: inner, bci } = event.place ?? { method, bci: -1 };
      const lineNumber = (bci < 0 ? undefined : inner.code?.lineNumberAt(bci)) ?? -1;
      const values = { compileId: this.ids.get(method), bci, lineNumber, stackTrace: 0 };
      this.emit('Deoptimization', inner, { ...values, reason: event.reason, action: 'make_not_entrant' });
    }
  }

  private emit(name: string, method: Method, values: Values, duration?: number): void {
    const { recorder } = this;
    const { constants } = recorder;
    const describe = (): Values => ({
      eventThread: constants.ownThread('JIT Compiler'),
      compileId: this.ids.get(method),
      compiler: COMPILER,
      method: constants.method(method),
      ...values,
    });
    recorder.emit(recorder.kind(name), describe, duration);
  }
}
