import type { Interpreter } from '@tazza/interpreter';
import { type CompiledCode, Jit, type JitListener } from '@tazza/jit';
import type { Method } from '@tazza/loader';
import { codeCacheLimit } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from './assemble.ts';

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
  const { flags, mode } = parts.options;
  const isOn = (flag: string): boolean => flags.get(flag) !== 'false';
  const [only, excluded, threshold] = ['CompileOnly', 'CompileExclude', 'CompileThreshold'].map((flag) =>
    flags.get(flag),
  );
  runtime.compiler = new Jit(runtime, runtime.engine as Interpreter, {
    threshold: mode === 'compiled' ? 0 : threshold === undefined ? undefined : Number(threshold),
    patience: startsWithJavac ? JAVAC_PATIENCE : 1,
    optimizations: {
      inline: isOn('Inline'),
      eliminateAllocations: isOn('EliminateAllocations'),
      eliminateLocks: isOn('EliminateLocks'),
      unrollLoops: isOn('UnrollLoops'),
      rangeCheckElimination: isOn('RangeCheckElimination'),
      loopInvariantCodeMotion: isOn('LoopInvariantCodeMotion'),
      onStackReplacement: isOn('UseOnStackReplacement'),
      pruneBranches: isOn('PruneBranches'),
      vectorizeLoops: isOn('UseSuperWord'),
      classHierarchy: isOn('UseCHA'),
      typeProfile: isOn('UseTypeProfile'),
      foldFields: isOn('FoldStableValues'),
      valueNumbering: isOn('UseGlobalValueNumbering'),
      intrinsics: isOn('InlineNatives'),
      quickTier: isOn('TieredCompilation'),
      batches: isOn('BatchCompilations'),
      // A sample is taken where fuel is paid.
      stripMining: flags.get('LoopStripMiningIter') !== '1' && flags.get('CpuProfile') !== 'true',
    },
    exclude(method) {
      if ((runtime.compiler?.totals.codeBytes ?? 0) >= codeCacheLimit(flags)) return 'the code cache is full';
      if (only !== undefined && !nameOf(method).includes(only)) return 'not named by CompileOnly';
      return excluded !== undefined && nameOf(method).includes(excluded) ? 'named by CompileExclude' : undefined;
    },
    beforeCompiling: parts.beforeCompiling,
    listener: flags.get('PrintCompilation') === 'true' ? compilationLog(parts) : undefined,
  });
}
