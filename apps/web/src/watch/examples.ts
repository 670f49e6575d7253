import type { Example } from '../seams.ts';
import type { PanelId } from './watcher.ts';

interface Tour extends Pick<Example, 'title' | 'guide' | 'settings'> {
  /** The class in `examples/`. */
  main: string;
  panel: PanelId;
}

const MiB = 2 ** 20;
const sources = import.meta.glob<string>('./examples/*.java', { query: '?raw', import: 'default' });

const AREAS: readonly Tour[] = [
  {
    title: 'Frames and the operand stack',
    main: 'Frames',
    panel: 'step',
    guide:
      'Press Debug, choose “By bytecode”, and press Into. Instructions push and pop the operand stack, each call gets a frame, and the exception table finds the handler. Back undoes a step.',
  },
  {
    title: 'The heap',
    main: 'Graph',
    panel: 'step',
    guide:
      'Press Debug, and then Over. Variables hold references, and objects lie in the heap. Both nodes share one array. Once no arrow leads to Bob, he is garbage.',
  },
  {
    title: 'Threads and native frames',
    main: 'Threads',
    panel: 'step',
    guide:
      'Press Run. Each thread has a pc register and a stack of its own. Both wait in native methods, where the pc is undefined, and both see the same static field.',
  },
  {
    title: 'The method area',
    main: 'Linking',
    panel: 'method-area',
    guide:
      'Press Debug, and then Over. Entries of the constant pool turn from symbolic to resolved as they are first used. After the call of sound(), pick Dog and find it in the method table.',
  },
  {
    title: 'Class loading',
    main: 'Loading',
    panel: 'loading',
    guide:
      'Press Debug, and then Over. Child is loaded only when it is named, and initialized only when it is used, after its superclass.',
  },
  {
    title: 'Garbage collection',
    main: 'Garbage',
    panel: 'monitor',
    settings: { heapSize: 32 * MiB },
    guide:
      'Press Run. Eden fills and is emptied, and what survives grows old. Press Perform GC to see the heap compacted, and then try another collector in the settings.',
  },
  {
    title: 'The JIT',
    main: 'Hot',
    panel: 'jit',
    guide:
      'Press Run. total() gets hot and is compiled with Square.area() inlined. The first circle deoptimizes it. Pick a compilation to read its WebAssembly.',
  },
];

const ERRORS: readonly Tour[] = [
  {
    title: 'StackOverflowError',
    main: 'Recursion',
    panel: 'step',
    settings: { stackSize: MiB / 4 },
    guide:
      'Press Debug, and then Continue. The program pauses where the stack is full: count the frames, and look at n. Continue once more for the stack trace.',
  },
  {
    title: 'OutOfMemoryError',
    main: 'Leak',
    panel: 'monitor',
    settings: { heapSize: 32 * MiB },
    guide:
      'Press Run. Collections free nothing, since every array can be reached from a static field. The Step panel shows the path to them.',
  },
  {
    title: 'ClassNotFoundException',
    main: 'Plugins',
    panel: 'loading',
    guide: 'Press Run. The program asks for a class by name, and no loader from bootstrap down to app has it.',
  },
  {
    title: 'NoClassDefFoundError',
    main: 'Missing',
    panel: 'loading',
    guide:
      'Press Run. A class that the compiler saw is gone when an instruction first needs it. The failure stays in Missing’s constant pool: pick that class to see it.',
  },
  {
    title: 'UnsupportedClassVersionError',
    main: 'Future',
    panel: 'loading',
    guide: 'Press Run. The class file claims to be from a later Java than this VM, so loading refuses it.',
  },
  {
    title: 'VerifyError',
    main: 'Tampered',
    panel: 'loading',
    guide:
      'Press Run. The changed class is well formed, so it loads. Verification finds that fadd would take ints from the operand stack, before any of it runs.',
  },
  {
    title: 'A deadlock',
    main: 'Deadlock',
    panel: 'step',
    guide:
      'Press Run. Each thread holds the lock that the other waits for, so neither goes on. Press Stop, and make both take the fork first.',
  },
];

function examplesOf(group: string, tours: readonly Tour[]): Example[] {
  return tours.map(({ main, ...tour }) => ({
    ...tour,
    id: `watch-${main.toLowerCase()}`,
    group,
    files: async () => ({ [`${main}.java`]: await sources[`./examples/${main}.java`]() }),
  }));
}

export const guidedExamples: readonly Example[] = [
  ...examplesOf('Inside the JVM', AREAS),
  ...examplesOf('Common errors', ERRORS),
];
