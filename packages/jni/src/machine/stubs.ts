// The machine code between C and the VM. C never calls JavaScript: it stops on its own stack until the VM has answered.
import {
  Assembler,
  r8,
  r9,
  r10,
  r11,
  r12,
  r13,
  r14,
  r15,
  rax,
  rbp,
  rbx,
  rcx,
  rdi,
  rdx,
  rsi,
  rsp,
} from './assembler.ts';
import {
  Context,
  CONTROL,
  Control,
  Event,
  FiberOutcome,
  FLOAT_REGISTERS,
  Frame,
  Futex,
  CoroutineRecord as Record,
  CoroutineState,
  REGION_BYTES,
  SIG_BLOCK,
  SIG_SETMASK,
  Syscall,
  VM_THREAD,
} from './layout.ts';
import { writePassingOn } from './signals.ts';

/** In order, by their numbers in the instruction set. */
export const ARGUMENT_REGISTERS = [rdi, rsi, rdx, rcx, r8, r9];
export const CALLEE_SAVED = [rbx, rbp, r12, r13, r14, r15];

const EINTR = 4;
/** Where a `siginfo_t` has its code, and two of those. */
const [SIGNAL_CODE, SI_TIMER, SYS_USER_DISPATCH] = [8, -2, 2];
const SYSCALL_INSTRUCTION_BYTES = 2;
const DEFAULT_MXCSR = 0x1f80;
const JNI_EDETACHED = -2;
/** How long one side waits for the other before it goes to sleep: about what waking up costs. */
const SPIN_CYCLES = 150_000;
/** How long the VM then sleeps, before it lets other Java threads run. */
const NAP_NANOSECONDS = 100_000;

/** Calls a function of the C library. */
type CallLibc = (name: string) => void;

function callForKey(a: Assembler, libc: CallLibc, name: string): void {
  a.setAddress(rax, CONTROL).load32(rdi, [rax, Control.key]);
  libc(name);
}

/** Notes the processor that this side is on. The stack must be aligned. */
function noteProcessor(a: Assembler, libc: CallLibc, field: number): void {
  libc('sched_getcpu');
  a.store32([rbx, field], rax);
}

/** Falls through when the time is up, or at once if it would keep the other side from running. `check` jumps out. */
function spin(a: Assembler, label: string, check: () => void): void {
  a.load32(rax, [rbx, Record.vmProcessor]).subtract32(rax, [rbx, Record.cProcessor]).jumpIf('equal', `${label} ends`);
  a.readTimeStamp().load32(rsi, rax).label(label);
  check();
  a.pause().readTimeStamp().subtract32(rax, rsi).compare32(rax, SPIN_CYCLES).jumpIf('below', label);
  a.label(`${label} ends`);
}

/** Sets the condition `equal` if the state was `from`. */
function changeState(a: Assembler, from: number, to: number): Assembler {
  return a.set32(rax, from).set32(rcx, to).compareExchange32([rbx, Record.state], rcx);
}

/** `r10` points to the timeout of a wait, or is null. */
function futex(a: Assembler, operation: number, value: number): Assembler {
  return a.load(rdi, rbx).set32(rsi, operation).set32(rdx, value).syscall(Syscall.futex);
}

/** `rsi` points to the new mask, and `rdx` to room for the old one. Either may be null. */
function signalMask(a: Assembler, how: number): Assembler {
  return a.set32(rdi, how).set32(r10, 8).syscall(Syscall.sigprocmask);
}

/** Between the fiber in `rdi` and the thread that carries it, either way. */
function switchStacks(a: Assembler): Assembler {
  for (const register of CALLEE_SAVED) a.push(register);
  a.load(rax, [rdi, Record.stackPointer]).store([rdi, Record.stackPointer], rsp).load(rsp, rax);
  for (const register of [...CALLEE_SAVED].reverse()) a.pop(register);
  return a;
}

/** What the VM calls. From here on `rbx` is the coroutine. */
function writeVmSide(a: Assembler, libc: CallLibc): void {
  // A fiber always stops at the same place. Jumping there leaves the processor's guess of the next return right.
  switchStacks(a.label('runFiber').load(rdi, rbx)).jump('next').label('return').ret();

  // With the thread-local storage of its own thread, C cannot tell which of the two carries it.
  a.label('resumeFiber').push(rbx).push(r12).push(r13).setAddress(r13, CONTROL).load(rbx, [r13, Control.current]);
  a.readFsBase(r12).load(rax, [rbx, Record.thread]).writeFsBase(rax).set32([r13, Control.isBorrowed], 1);
  a.call('runFiber').set32([r13, Control.isBorrowed], 0).writeFsBase(r12);
  a.set32(rax, FiberOutcome.Stopped).compare32([rbx, Record.event], Event.Migrated).jumpIf('notEqual', 'stopped');
  // It may hold a lock that JavaScript needs, such as that of `malloc`, so it must go on at once.
  a.load(rdi, rbx).call('resumeThread').add(rax, FiberOutcome.StillRuns);
  a.label('stopped').pop(r13).pop(r12).pop(rbx).ret();

  a.label('release').set32(rax, CoroutineState.Watched).exchange32([rbx, Record.state], rax);
  a.compare32(rax, CoroutineState.Asleep).jumpIf('notEqual', 'return');
  futex(a, Futex.wake, 1).ret();
  a.label('releaseThread').push(rbx).load(rbx, rdi).call('release').pop(rbx).ret();

  // Gives 1 if the thread has answered, and 0 if it has not yet.
  a.label('resumeThread').push(rbx).load(rbx, rdi);
  noteProcessor(a, libc, Record.vmProcessor);
  a.call('release');
  spin(a, 'watch', () => a.compare32([rbx, Record.state], CoroutineState.Watched).jumpIf('notEqual', 'answered'));
  changeState(a, CoroutineState.Watched, CoroutineState.Awaited).jumpIf('notEqual', 'answered');
  a.add(rsp, -16).set([rsp, 0], 0).set([rsp, 8], NAP_NANOSECONDS).load(r10, rsp);
  futex(a, Futex.wait, CoroutineState.Awaited).add(rsp, 16);
  a.compare32([rbx, Record.state], CoroutineState.Awaited).jumpIf('notEqual', 'answered').set32(rax, 0).pop(rbx).ret();
  a.label('answered').set32(rax, 1).pop(rbx).ret();
}

/** Gives a thread's turn to the VM, and returns when it comes back. */
function writeHandOver(a: Assembler, libc: CallLibc): void {
  a.label('handOver').push(rbx);
  noteProcessor(a, libc, Record.cProcessor);
  a.set32(rax, CoroutineState.Spinning).exchange32([rbx, Record.state], rax);
  a.compare32(rax, CoroutineState.Awaited).jumpIf('below', 'await').jumpIf('notEqual', 'ring');
  futex(a, Futex.wake, 1).jump('await');
  a.label('ring').setAddress(rax, CONTROL).load32(rdi, [rax, Control.bell]).load(rsi, rsp).set32(rdx, 8);
  a.syscall(Syscall.write).compare(rax, -EINTR).jumpIf('equal', 'ring');

  const returnIfReleased = (): Assembler =>
    a.compare32([rbx, Record.state], CoroutineState.Spinning).jumpIf('below', 'return');
  a.label('await').pop(rbx);
  spin(a, 'wait', returnIfReleased);
  changeState(a, CoroutineState.Spinning, CoroutineState.Asleep).label('sleep');
  returnIfReleased().set32(r10, 0);
  futex(a, Futex.wait, CoroutineState.Asleep).jump('sleep');
}

/** Tells the VM of the coroutine's event, and makes the calls that it asks for, until it says to return. */
function writeCalls(a: Assembler): void {
  a.label('report')
    .push(rbp)
    .load(rbp, rsp)
    .label('again')
    .compare32([rbx, Record.isFiber], 0)
    .jumpIf('equal', 'isThread');
  switchStacks(a.load(rdi, rbx)).ret().label('isThread').call('handOver');
  a.label('next').load(r11, [rbx, Record.target]).compare(r11, 0).jumpIf('equal', 'dismissed');
  a.load(rcx, [rbx, Record.stackWords]).load(rsi, [rbx, Record.stackEnd]);
  a.label('copy').compare(rcx, 0).jumpIf('equal', 'call').add(rsi, -8).push([rsi, 0]).add(rcx, -1).jump('copy');
  a.label('call');
  ARGUMENT_REGISTERS.forEach((register, i) => a.load(register, [rbx, Record.integers + i * 8]));
  for (let i = 0; i < FLOAT_REGISTERS; i++) a.loadDouble(i, [rbx, Record.floats + i * 8]);
  // A variadic function takes a bound on the vector registers in use.
  a.set32(rax, FLOAT_REGISTERS).callAt(r11).load(rsp, rbp);
  a.store([rbx, Record.results], rax).store([rbx, Record.results + 8], rdx);
  a.storeDouble([rbx, Record.results + 16], 0).storeDouble([rbx, Record.results + 24], 1);
  a.load(rax, [rbx, Record.errnoAddress]).load32(rax, [rax, 0]).store32([rbx, Record.errno], rax);
  a.set32([rbx, Record.event], Event.Returned).jump('again');
  a.label('dismissed').pop(rbp).ret();
}

function writeLifeCycle(a: Assembler, libc: CallLibc): void {
  const adopt = (): void => {
    a.push(rbx).load(rbx, rdi).load(rsi, rdi);
    callForKey(a, libc, 'pthread_setspecific');
  };
  // A fiber's own thread waits on a small stack aside, so that the VM's thread can run the fiber too.
  a.label('carry').call('handOver').call('runFiber').jump('carry');

  a.label('startThread');
  adopt();
  libc('__errno_location');
  a.store([rbx, Record.errnoAddress], rax)
    .setAddress(rsi, CONTROL + Control.threadMask)
    .set32(rdx, 0);
  signalMask(a, SIG_SETMASK).call('report').label('endThread').set32(rsi, 0);
  callForKey(a, libc, 'pthread_setspecific');
  a.load(rdi, rbx);
  libc('free');
  a.pop(rbx).ret();

  // The key's destructor. It waits one round, because those of libraries may still use JNI.
  a.label('threadExits');
  adopt();
  a.compare32([rbx, Record.isExiting], 0)
    .jumpIf('notEqual', 'lastRound')
    .set32([rbx, Record.isExiting], 1)
    .pop(rbx)
    .ret();
  a.label('lastRound').set32([rbx, Record.event], Event.Exiting).call('report').jump('endThread');
}

/** Every entry jumps here, with its number in `r11`. */
function writeEntry(a: Assembler, libc: CallLibc): void {
  a.label('entry').push(rbp).load(rbp, rsp).push(rbx).push(r12).add(rsp, -Frame.SIZE).store([rsp, Frame.entry], r11);
  ARGUMENT_REGISTERS.forEach((register, i) => a.store([rsp, Frame.integers + i * 8], register));
  for (let i = 0; i < FLOAT_REGISTERS; i++) a.storeDouble([rsp, Frame.floats + i * 16], i);
  libc('__errno_location');
  a.load(r12, rax).load32(rax, [r12, 0]).store32([rsp, Frame.errno], rax);
  callForKey(a, libc, 'pthread_getspecific');
  a.load(rbx, rax).compare(rbx, VM_THREAD).jumpIf('notEqual', 'otherThread');
  // Nobody can answer: a destructor is running as the process exits, say.
  a.set(rax, JNI_EDETACHED).jump('leave');

  a.label('otherThread').compare(rbx, 0).jumpIf('notEqual', 'ask').set32(rdi, 1).set32(rsi, Record.SIZE);
  libc('calloc');
  a.load(rbx, rax)
    .set32([rbx, Record.state], CoroutineState.Unwatched)
    .store([rbx, Record.errnoAddress], r12)
    .load(rsi, rbx);
  callForKey(a, libc, 'pthread_setspecific');

  a.label('ask').store([rbx, Record.frame], rsp).load32(rax, [rsp, Frame.entry]).store32([rbx, Record.event], rax);
  a.call('report')
    .load(rax, [rbx, Record.results])
    .load(rdx, [rbx, Record.results + 8]);
  a.loadDouble(0, [rbx, Record.results + 16]).loadDouble(1, [rbx, Record.results + 24]);
  a.label('leave').load32(rcx, [rsp, Frame.errno]).store32([r12, 0], rcx);
  a.add(rsp, Frame.SIZE).pop(r12).pop(rbx).pop(rbp).ret();
}

/** Where C was stopped by a signal, the state that the ABI promises at a call is restored by hand. */
function restoreCallState(a: Assembler): void {
  a.clearDirection().resetX87().set32([rsp, -8], DEFAULT_MXCSR).loadMxcsr([rsp, -8]);
}

/** For faults. V8 has a handler of its own, which it needs for WebAssembly. */
function writeSignalHandler(a: Assembler, libc: CallLibc): void {
  a.label('signalHandler').push(rdi).push(rsi).push(rdx);
  callForKey(a, libc, 'pthread_getspecific');
  a.pop(rdx).pop(rsi).pop(rdi).setAddress(rcx, CONTROL);
  a.compare(rax, VM_THREAD + 1).jumpIf('below', 'passOn');
  // A handler runs without the thread's protection keys, which V8 needs to read its code. Only a return restores them.
  a.push(rdi).push(rsi).push(rdx).push([rdx, Context.rip]).call('divert');
  restoreCallState(a);
  a.load(rdx, [rsp, 8]).pop([rdx, Context.rip]).pop(rdx).pop(rsi).pop(rdi);
  a.setAddress(rcx, CONTROL).jumpTo([rcx, Control.crashEntry]);
  a.label('passOn').load32(rax, rdi).shiftLeft(rax, 3).addRegister(rax, rcx).load(rax, [rax, Control.previousHandlers]);
  writePassingOn(a, libc);
}

/**
 * For a system call of the fiber that the VM's thread runs, which has not been made, and for each tick. The signal's
 * frame on the fiber's stack holds all its registers, and both threads return from that: the VM's to the code that stops
 * the fiber, and then the fiber's own to C.
 */
function writeMigrationHandler(a: Assembler): void {
  a.label('migrationHandler').compare32([rsi, SIGNAL_CODE], SI_TIMER).jumpIf('equal', 'tick');
  a.compare32([rsi, SIGNAL_CODE], SYS_USER_DISPATCH).jumpIf('notEqual', 'byDefault');
  a.add([rdx, Context.rip], -SYSCALL_INSTRUCTION_BYTES).jump('migrate');
  a.label('tick').setAddress(rax, CONTROL).compare32([rax, Control.isBorrowed], 0).jumpIf('equal', 'sigreturn');
  // Our own code may be in the middle of switching.
  a.setAddress(rcx, -CONTROL).load(rax, [rdx, Context.rip]).addRegister(rax, rcx);
  a.compare(rax, REGION_BYTES).jumpIf('below', 'sigreturn');
  a.label('migrate').push([rdx, Context.rip]).push([rdx, Context.rsp]).call('divert');

  restoreCallState(a);
  a.setAddress(rax, CONTROL).load(rbx, [rax, Control.current]);
  a.set([rbx, Record.target], 0).set32([rbx, Record.event], Event.Migrated).call('report');
  // The context lies above the two words and the handler's return address. This thread keeps its own signal settings.
  a.load(r12, rsp).add(r12, 24).pop([r12, Context.rsp]).pop([r12, Context.rip]);
  signalMask(a.set32(rsi, 0).load(rdx, r12).add(rdx, Context.mask), SIG_BLOCK);
  a.set32(rdi, 0).load(rsi, r12).add(rsi, Context.alternateStack).syscall(Syscall.sigaltstack);
  a.load(rdx, r12).jump('sigreturn');

  a.label('divert').pop([rdx, Context.rip]).store([rdx, Context.rsp], rsp);
  a.setAddress(rax, CONTROL).load(rax, [rax, Control.vmMask]).store([rdx, Context.mask], rax);
  // The C library's way back is a system call, which would be refused.
  a.label('sigreturn').load(rsp, rdx).syscall(Syscall.sigreturn);
}

export function assembleStubs(addressOf: (libcFunction: string) => number): Assembler {
  const a = new Assembler();
  const libc: CallLibc = (name) => void a.setAddress(rax, addressOf(name)).callAt(rax);
  writeVmSide(a, libc);
  writeHandOver(a, libc);
  writeCalls(a);
  writeLifeCycle(a, libc);
  writeEntry(a, libc);
  writeSignalHandler(a, libc);
  writeMigrationHandler(a);
  return a;
}

/** `mov r11d, number`, and a jump to the common code, which lies `distance` bytes after the entry's start. */
export function writeNumberedEntry(view: DataView, at: number, number: number, distance: number): void {
  view.setUint16(at, 0xbb41, true);
  view.setUint32(at + 2, number, true);
  view.setUint8(at + 6, 0xe9);
  view.setInt32(at + 7, distance - 11, true);
}
