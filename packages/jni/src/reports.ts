import type { Method } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { Environment } from './env/environment.ts';
import { Misuse } from './misuse.ts';

/** That of a process which has called `abort`, as a shell gives it. */
const ABORTED = 134;
const ALLOWED_WITH_EXCEPTION = /^(Exception|Release|Delete|MonitorExit|P(ush|op)LocalFrame|FatalError)/;

function describeFrame({ holder, name, isNative, code }: Method, bci: number): string {
  const line = code?.lineNumberAt(bci) ?? -1;
  const file = holder.file.sourceFile ?? 'Unknown Source';
  return `\tat ${holder}.${name}(${isNative ? 'Native Method' : line < 0 ? file : `${file}:${line}`})`;
}

/** Tells of misuse as HotSpot does: on standard output, with the stack of the running thread. */
export class Reports {
  private readonly vm: Runtime;
  private readonly print: (line: string) => void;

  constructor(vm: Runtime, print: (line: string) => void) {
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

  /** What `-Xcheck:jni` asks before each function of a `JNIEnv`. */
  checkCall(env: Environment, name: string, envAddress: number): void {
    if (envAddress !== env.address) throw new Misuse('Using JNIEnv in the wrong thread');
    if (!name.endsWith('Critical') && this.vm.collector.pins.includes(env.thread)) {
      this.warn(`JNI call made in the scope of GetPrimitiveArrayCritical: ${name}`);
    }
    if (name.startsWith('Exception')) env.unchecked = undefined;
    if (ALLOWED_WITH_EXCEPTION.test(name)) return;
    if (env.exception.object !== 0) {
      this.warn(
        `JNI call made with exception pending: ${name}, after ${this.vm.objects.classOf(env.exception.object)}`,
      );
    } else if (env.unchecked) {
      this.warn(`JNI call made without checking exceptions when required to from ${env.unchecked}`);
    }
    env.unchecked = undefined;
  }

  private stack(): string[] {
    const { vm } = this;
    if (!vm.scheduler.isInSlice) return [];
    const throwable = vm.objects.newInstance(vm.classes.boot('java/lang/Throwable'));
    vm.backtraces.fill(throwable, false);
    const { entries } = vm.backtraces.read(vm.objects.get(throwable, 'backtrace'));
    return entries.map(({ method, bci }) => describeFrame(method, bci));
  }
}
