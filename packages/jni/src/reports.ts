import type { Method } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';

/** That of a process which has called `abort`, as a shell gives it. */
const ABORTED = 134;

function describeFrame({ holder, name, isNative, code }: Method, bci: number): string {
  const line = code?.lineNumberAt(bci) ?? -1;
  const file = holder.file.sourceFile ?? 'Unknown Source';
  return `\tat ${holder}.${name}(${isNative ? 'Native Method' : line < 0 ? file : `${file}:${line}`})`;
}

type Parts = Pick<Runtime, 'backtraces' | 'classes' | 'objects' | 'scheduler'>;

/** Tells of misuse as HotSpot does: on standard output, with the stack of the running thread. */
export class Reports {
  private readonly vm: Parts;
  readonly print: (line: string) => void;

  constructor(vm: Parts, print: (line: string) => void) {
    this.vm = vm;
    this.print = print;
  }

  warn(problem: string): void {
    this.print([`WARNING in native method: ${problem}`, ...this.stack()].join('\n'));
  }

  /** Halts the VM. */
  fail(problem: string): void {
    this.print([`FATAL ERROR in native method: ${problem}`, ...this.stack()].join('\n'));
    this.vm.scheduler.halt(ABORTED);
  }

  private stack(): string[] {
    const { vm } = this;
    if (!vm.scheduler.isInSlice) return [];
    const throwable = vm.objects.newInstance(vm.classes.boot('java/lang/Throwable'));
    vm.backtraces.fill(throwable, false);
    const { entries } = vm.backtraces.read(vm.objects.getReference(throwable, 'backtrace'));
    return entries.map(({ method, bci }) => describeFrame(method, bci));
  }
}
