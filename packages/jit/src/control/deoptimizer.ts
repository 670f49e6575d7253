import { langError } from '@tazza/loader';
import { Globals, type InlinedFrame, type Runtime, Status } from '@tazza/runtime';
import type { Environment } from '../environment.ts';
import type { ExitCause } from '../graph/ir.ts';
import { passException, unwindSite } from '../sites.ts';
import type { Installed } from './code-cache.ts';
import type { Installer } from './installer.ts';
import type { CompilationPolicy } from './policy.ts';

/** Hands the frames of compiled code back to the interpreter, and learns from why the code left. */
export class Deoptimizer {
  private readonly vm: Runtime;
  private readonly failedGuesses: Set<number>;
  private readonly installer: Installer;
  private readonly policy: CompilationPolicy;

  constructor({ vm, failedGuesses }: Environment, installer: Installer, policy: CompilationPolicy) {
    this.vm = vm;
    this.failedGuesses = failedGuesses;
    this.installer = installer;
    this.policy = policy;
  }

  /** Compiled code has left through a site, and has put its values in the scratch area. */
  unwind(number: number): void {
    const { vm } = this;
    const { u32, i32 } = vm.memory;
    const { site, owner } = this.installer.cache.siteAt(number);
    const isThrowing = u32[Globals.status >>> 2] === Status.Throwing;
    const entryCause = i32[Globals.fuel >>> 2] < 0 ? 'end of slice' : 'deep recursion';
    if (isThrowing && passException(vm, site)) return;
    vm.scheduler.requestUnwind(isThrowing ? 'exception handler' : site.cause === 'entry' ? entryCause : site.cause);
    u32[Globals.status >>> 2] = Status.Unwinding;
    unwindSite(vm, site);
    if (owner.code.loopBci !== undefined) this.policy.loopWasLeft();
    this.learn(isThrowing ? 'failed guard' : site.cause, site.key, owner, site.frame);
  }

  private learn(cause: ExitCause, key: number, owner: Installed, place: InlinedFrame | undefined): void {
    const { thread, memory } = this.vm;
    if (cause === 'entry') {
      thread.resumption = () => {
        if (thread.stack.isOverLimit) throw langError('StackOverflowError');
      };
    } else if (cause === 'hot') {
      this.policy.quickCodeIsHot(owner);
    } else if (cause === 'outer loop' && key !== 0) {
      this.policy.wantLoop(key);
    } else if (cause === 'hoisted guard' || cause === 'failed intrinsic') {
      this.failedGuesses.add(key);
      this.installer.invalidate(owner, cause, place);
    } else if (cause === 'failed guard') {
      // The interpreter has yet to see what failed, so this finds what earlier failures showed. Exceptions fail guards
      // for ever without changing a profile, so it looks ever less often.
      const failures = ++owner.failures;
      const looks = failures < 16 || (failures & (failures - 1)) === 0 || failures % 1024 === 0;
      if (looks && owner.code.assumptions.areOutdated(memory.u32))
        this.installer.invalidate(owner, 'a new path was taken', place);
    }
  }
}
