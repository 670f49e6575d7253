import type { Interpreter } from '@tazza/interpreter';
import { type CompiledCode, Jit, jitFlags, type JitListener } from '@tazza/jit';
import type { Method } from '@tazza/loader';
import { codeCacheLimit } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from './assemble.ts';
import { monitoringFlags } from './flags/machine-flags.ts';

/** javac spreads its time over thousands of methods, and on a small file it is done before compiling them has paid. */
const JAVAC_PATIENCE = 4;

/** As HotSpot names a method in its log. */
function nameOf({ holder, name }: Method): string {
  return `${holder}::${name}`;
}

/** `-XX:+PrintCompilation`. As on HotSpot, a line starts with the milliseconds so far, and `%` marks a loop's code. */
function compilationLog({ host }: VmParts): JitListener {
  const start = performance.now();
  const print = (mark: string, text: string): void =>
    host.writeLine(1, `${(performance.now() - start).toFixed(0).padStart(7)} ${mark} ${text}`);
  const describe = ({ method, loopBci }: CompiledCode, outcome: string): void => {
    const at = loopBci === undefined ? '' : ` @ ${loopBci}`;
    print(at ? '%' : ' ', `${nameOf(method)}${at} (${method.code?.bytecode.length ?? 0} bytes)   ${outcome}`);
  };
  return {
    compiled: (code) => describe(code, `${code.byteCount} bytes of Wasm${code.isQuick ? ', quick' : ''}`),
    invalidated: (code, reason) => describe(code, `made not entrant: ${reason}`),
    declined: (method, reason) => print(' ', `${nameOf(method)}   declined: ${reason}`),
  };
}

/** Gives a VM its JIT, as the `-XX` flags set it up. */
export function attachCompiler(runtime: Runtime, parts: VmParts, startsWithJavac: boolean): void {
  const { flags: given, mode } = parts.options;
  const flags = jitFlags.read(given);
  const { CompileOnly: only, CompileExclude: excluded } = flags;
  const codeLimit = codeCacheLimit(given);
  runtime.compiler = new Jit(runtime, runtime.engine as Interpreter, {
    threshold: mode === 'compiled' ? 0 : jitFlags.given(given).CompileThreshold,
    patience: startsWithJavac ? JAVAC_PATIENCE : 1,
    optimizations: {
      inline: flags.Inline,
      eliminateAllocations: flags.EliminateAllocations,
      eliminateLocks: flags.EliminateLocks,
      unrollLoops: flags.UnrollLoops,
      rangeCheckElimination: flags.RangeCheckElimination,
      loopInvariantCodeMotion: flags.LoopInvariantCodeMotion,
      onStackReplacement: flags.UseOnStackReplacement,
      pruneBranches: flags.PruneBranches,
      vectorizeLoops: flags.UseSuperWord,
      classHierarchy: flags.UseCHA,
      typeProfile: flags.UseTypeProfile,
      foldFields: flags.FoldStableValues,
      valueNumbering: flags.UseGlobalValueNumbering,
      intrinsics: flags.InlineNatives,
      quickTier: flags.TieredCompilation,
      batches: flags.BatchCompilations,
      // A sample is taken where fuel is paid.
      stripMining: flags.LoopStripMiningIter !== 1 && !monitoringFlags.read(given).CpuProfile,
    },
    exclude(method) {
      if ((runtime.compiler?.totals.codeBytes ?? 0) >= codeLimit) return 'the code cache is full';
      if (only !== undefined && !nameOf(method).includes(only)) return 'not named by CompileOnly';
      return excluded !== undefined && nameOf(method).includes(excluded) ? 'named by CompileExclude' : undefined;
    },
    beforeCompiling: parts.beforeCompiling,
    listener: flags.PrintCompilation ? compilationLog(parts) : undefined,
  });
}
