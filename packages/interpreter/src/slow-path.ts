import { Access, type CodeAttribute, instructionLength, Opcode } from '@tazza/classfile';
import { type Address, offsetBy, type RecordAddress } from '@tazza/heap-gc';
import { ClassRecord, langError, type Method, MethodRecord, type Task } from '@tazza/loader';
import {
  CODE_SCALE,
  exitMonitors,
  FrameRecord,
  Globals,
  MethodKind,
  type Runtime,
  Stub,
  ThreadRecord,
  TRACES_CALLS,
} from '@tazza/runtime';
import { FailedInstructions } from './failed-instructions.ts';
import { InstructionLinker } from './link.ts';
import type { LongRuns } from './long-runs.ts';
import { Operation, SlowReason } from './operations.ts';

const RUN_NATIVE = Operation.runNative;
/** A call or an iteration of a longer method may take far more time than it pays for. */
const LONG_METHOD_BYTES = 2000;

/** All that the interpreter leaves to TypeScript. */
export class SlowPath {
  private readonly vm: Runtime;
  private readonly u32: Uint32Array;
  private readonly failed: FailedInstructions;
  private readonly longRuns: LongRuns;
  /** The word to run in place of the one at the pc. */
  private override = 0;
  private readonly work = (reason: number, count: number): Task | void => this.dispatch(reason, count);

  constructor(vm: Runtime, longRuns: LongRuns) {
    this.longRuns = longRuns;
    this.vm = vm;
    this.u32 = vm.memory.u32;
    this.failed = new FailedInstructions(vm);
  }

  run(reason: number, count: number): number {
    this.override = 0;
    const { u32 } = this;
    const pc = u32[(u32[Globals.frame >>> 2] + FrameRecord.pc) >>> 2];
    if (reason === SlowReason.Instruction && u32[pc >>> 2] === RUN_NATIVE) {
      this.vm.scheduler.sample?.(1);
      this.vm.natives.run();
    } else {
      this.vm.tasks.serve(this.work, reason, count);
    }
    if (reason === SlowReason.Instruction) this.vm.fuel.spendOnSlowPath();
    this.vm.scheduler.sample?.();
    return this.override;
  }

  private dispatch(reason: number, count: number): Task | void {
    if (reason === SlowReason.Thrown) return;
    const { vm } = this;
    const { stack } = vm.thread;
    if (reason === SlowReason.Probe) return this.probe();
    const pc = stack.pcOf(stack.top);
    if (pc === Stub.upcall) return vm.tasks.finishCall(0);
    if (pc === Stub.nested) return vm.natives.finishInFrame();
    if (pc === Stub.root) return vm.threads.exit(0);
    if (reason !== SlowReason.Instruction && this.pollsOnly(reason, count)) return;
    const word = this.u32[pc >>> 2];
    const method = stack.methodOf(stack.top) as Method;
    if (reason !== SlowReason.Instruction && (method.code?.bytecode.length ?? 0) > LONG_METHOD_BYTES)
      vm.fuel.lookAtClock();
    if (reason === SlowReason.Entry) return this.enter(method);
    if (reason === SlowReason.BackEdge) return this.loop(method, count);
    switch (word & 0xff) {
      case Operation.prepare:
        if (method.isAbstract) throw langError('AbstractMethodError', `'${method}'`);
        vm.engine.prepare(method);
        stack.jump(method.addressIn(MethodRecord.start));
        return this.offerToCompiler(method);
      case Operation.link:
        return this.link(method, stack.bciOf(stack.top), pc);
      case Operation.checkInitialized: {
        const type = vm.area.classAt(vm.memory.recordAt(pc, 2 * CODE_SCALE));
        // In the class's own initializer the check passes, and it is the instruction behind it that has failed.
        const hasPassed = type.word(ClassRecord.initializer) === vm.thread.address;
        return hasPassed ? this.failed.run(method, stack.bciOf(stack.top), pc) : vm.initialize(type);
      }
      case Operation.runIntrinsic:
        return this.longRuns.finish(method, word >>> 8);
      case Operation.lockReceiver:
      case Operation.lockClass:
      case Operation.enterSlowly:
        return this.runPrologue(method);
      case Operation.unlockAndReturn:
      case Operation.returnSlowly:
        return this.leave(method, word);
      default:
        // A handler can lead back to what throws, and so make a loop with no back edge.
        return this.poll() ? undefined : this.failed.run(method, stack.bciOf(stack.top), pc);
    }
  }

  private probe(): void {
    const { stack } = this.vm.thread;
    const method = stack.methodOf(stack.top);
    const bci = method ? stack.bciOf(stack.top) : -1;
    if (method && bci >= 0) this.vm.supervisor?.instructionReached(method, bci);
  }

  private link(method: Method, bci: number, pc: Address): Task | void {
    const { stack } = this.vm.thread;
    const { bytecode } = method.code as CodeAttribute;
    const isTypeTest = bytecode[bci] === Opcode.checkcast || bytecode[bci] === Opcode.instanceof;
    const linker = new InstructionLinker(this.vm, method, bci);
    // JVMS 6.5: a test of null does not resolve the class. Null is also the 0 that `instanceof` gives.
    if (!isTypeTest || this.u32[(stack.sp >>> 2) - 1] !== 0) return linker.link();
    stack.jump(offsetBy(pc, instructionLength(bytecode, bci) * CODE_SCALE));
  }

  /** Returns whether the slice is over. */
  private poll(): boolean {
    const isOver = !this.vm.fuel.poll();
    if (isOver) this.vm.scheduler.requestUnwind('end of slice');
    return isOver;
  }

  /**
   * Fuel runs out at any call or back edge. A method from a snapshot is not looked at for that alone, since its class
   * would have to be read, and in a browser downloaded.
   */
  private pollsOnly(reason: number, iterations: number): boolean {
    const { vm, u32 } = this;
    const record = vm.memory.recordAt(vm.thread.stack.top, FrameRecord.method);
    if (vm.area.hasMethodView(record)) return false;
    const isEntry = reason === SlowReason.Entry;
    const count = isEntry ? u32[(record + MethodRecord.invocations) >>> 2] : iterations;
    if (vm.compiler && (count & u32[(isEntry ? Globals.callMask : Globals.loopMask) >>> 2]) === 0) return false;
    if (isEntry) this.makeRoom(record);
    this.poll();
    return true;
  }

  private makeRoom(record: RecordAddress): void {
    const { u32 } = this;
    const { stack } = this.vm.thread;
    stack.sp = offsetBy(stack.fpOf(stack.top), u32[(record + MethodRecord.argumentBytes) >>> 2]);
    stack.ensureRoom(u32[(record + MethodRecord.frameBytes) >>> 2]);
    stack.sp = offsetBy(stack.fpOf(stack.top), u32[(record + MethodRecord.localBytes) >>> 2]);
  }

  private enter(method: Method): void {
    this.makeRoom(method.address);
    if (method.word(MethodRecord.start) === 0) this.poll();
    else this.offerToCompiler(method);
  }

  private offerToCompiler(method: Method): void {
    this.vm.compiler?.methodIsHot(method);
    if (!this.poll()) this.enterCompiled(method.word(MethodRecord.adapter));
  }

  private loop(method: Method, count: number): void {
    const { compiler, thread } = this.vm;
    if (!this.poll() && compiler)
      this.enterCompiled(compiler.loopIsHot(method, thread.stack.bciOf(thread.stack.top), count));
  }

  private enterCompiled(tableIndex: number): void {
    const { thread } = this.vm;
    const traced = thread.word(ThreadRecord.tracedBytes);
    const isTraced = (traced & TRACES_CALLS) !== 0 || thread.stack.end - thread.stack.top <= traced;
    if (tableIndex !== 0 && !isTraced) this.override = Operation.enterCompiled | (tableIndex << 8);
  }

  private runPrologue(method: Method): Task | void {
    const { thread, monitors } = this.vm;
    const { stack } = thread;
    const fp = stack.fpOf(stack.top);
    if (method.is(Access.Synchronized)) {
      const outcome = monitors.enterOrUnmount(method.isStatic ? method.holder.mirror : this.vm.memory.referenceAt(fp));
      if (outcome !== true) return outcome || undefined;
    }
    if (method.word(MethodRecord.kind) & MethodKind.ChecksMonitors) thread.locks.push(0, true);
    // What an earlier frame left must not pass for a return address.
    this.u32.fill(0, (fp + method.word(MethodRecord.argumentBytes)) >>> 2, stack.sp >>> 2);
    stack.jump(method.addressIn(MethodRecord.code));
  }

  private leave(method: Method, word: number): void {
    if (!exitMonitors(this.vm, method)) {
      this.vm.thread.stack.pop();
      throw langError('IllegalMonitorStateException');
    }
    this.override = (word & 0xffff0000) | ((word >>> 8) & 0xff);
  }
}
