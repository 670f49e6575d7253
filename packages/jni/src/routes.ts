// Decides which functions are tried on the VM's own thread, by what their libraries import and how they have behaved.
import type { ProcessMemory } from './machine/process-memory.ts';
import type { Mode } from './mode.ts';
import { OpenFlag, type Platform } from './platform.ts';

const THREAD_FUNCTIONS =
  'pthread_create thrd_create pthread_join thrd_join GOMP_parallel g_thread_new g_thread_try_new uv_thread_create'.split(
    ' ',
  );
/** One of those or `std::thread`, among names that NULs separate. */
const STARTS_THREADS = new RegExp(`\\0((${THREAD_FUNCTIONS.join('|')})\\0|_ZNSt(3__1)?6thread)`);
/** Go's runtime, and others that signal their threads or run on small stacks, must have the threads that they think. */
const MANAGES_THREADS = /\0(_cgo_topofstack|pthread_kill|makecontext)\0/;
/** A migration costs about as much as this many calls on a thread. */
const MIGRATION_COST = 16;
/** A function that migrates more often than that then runs on its thread so many times. */
const RUNS_ON_THREAD = 512;

/** Everything links to some of these, so what they import says nothing. */
const RUNTIME_LIBRARY = /^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+|java|jvm))\.so/;

const RTLD_DL_LINKMAP = 2;
const LinkMap = { bias: 0, dynamic: 16 } as const;
const DynamicTag = { needed: 1, strings: 5, stringBytes: 10 } as const;
const DL_INFO_BYTES = 32;

interface Traits {
  /** It may wait for a thread that calls Java, which is heard only through the event loop. */
  readonly startsThreads: boolean;
  readonly needsOwnThread: boolean;
}

/** How a function is called. */
export class Route {
  /** False if the VM must never hold its own thread for it. */
  mayBeAwaited: boolean;
  /** At or below 0, how many more times it runs on its thread. Above, how often it has run since a migration. */
  private runs: number;

  constructor({ startsThreads, needsOwnThread }: Traits) {
    this.mayBeAwaited = !startsThreads;
    this.runs = needsOwnThread ? -Infinity : MIGRATION_COST;
  }

  /** Call once each time that it is to run. */
  takesVmThread(): boolean {
    return this.runs > MIGRATION_COST || ++this.runs > 0;
  }

  noteMigration(): void {
    this.runs = this.runs > MIGRATION_COST ? 0 : -RUNS_ON_THREAD;
  }
}

export class Routes {
  /** Whether anything has been called that may have started threads. */
  mayHaveThreads = false;
  private readonly platform: Platform;
  private readonly memory: ProcessMemory;
  private readonly mode: Mode;
  /** By the address of each library's link map, and of each function that has been asked for. */
  private readonly byLibrary = new Map<number, Traits>();
  private readonly byFunction = new Map<number, Route>();
  private readonly libc: number;
  private threadFunctions: ReadonlySet<number> | undefined;

  constructor(platform: Platform, memory: ProcessMemory, mode: Mode) {
    this.platform = platform;
    this.memory = memory;
    this.mode = mode;
    this.libc = this.libraryOf(platform.libc('dlsym', 0, 'getpid'));
  }

  newRoute(startsThreads = false, needsOwnThread = startsThreads): Route {
    this.mayHaveThreads ||= startsThreads;
    return new Route({ startsThreads, needsOwnThread: needsOwnThread && this.mode !== 'direct' });
  }

  of(address: number): Route {
    let route = this.byFunction.get(address);
    if (!route) this.byFunction.set(address, (route = this.choose(address)));
    return route;
  }

  /** A library has been closed, and another may come to lie at its address. */
  forget(): void {
    this.byFunction.clear();
    this.byLibrary.clear();
  }

  private choose(address: number): Route {
    const library = this.libraryOf(address);
    // Code that belongs to no library was generated, as libffi's closures are, and may call anything.
    if (library === 0) return this.newRoute(true);
    if (library === this.libc) {
      this.threadFunctions ??= new Set(THREAD_FUNCTIONS.map((name) => this.platform.libc('dlsym', 0, name)));
      return this.newRoute(this.threadFunctions.has(address));
    }
    const traits = this.byLibrary.get(library) ?? this.survey(library);
    this.byLibrary.set(library, traits);
    return this.newRoute(traits.startsThreads, traits.needsOwnThread);
  }

  /** Of the library and all that it links to. */
  private survey(library: number): Traits {
    const traits = { startsThreads: false, needsOwnThread: false };
    const libraries = new Set([library]);
    for (const next of libraries) {
      const { names, needed } = this.importsOf(next);
      const startsThreads = STARTS_THREADS.test(names);
      this.mayHaveThreads ||= startsThreads;
      traits.startsThreads ||= startsThreads && next === library;
      traits.needsOwnThread ||= MANAGES_THREADS.test(names);
      for (const name of needed.filter((file) => !RUNTIME_LIBRARY.test(file))) {
        // A handle is the address of a link map.
        const handle = this.platform.libc('dlopen', name, OpenFlag.Lazy | OpenFlag.NoLoad);
        if (handle === 0) continue;
        libraries.add(handle);
        this.platform.libc('dlclose', handle);
      }
    }
    return traits;
  }

  private libraryOf(address: number): number {
    const { memory, platform } = this;
    const info = memory.allocate(DL_INFO_BYTES + 8);
    const isFound = platform.libc('dladdr1', address, info, info + DL_INFO_BYTES, RTLD_DL_LINKMAP) | 0;
    const library = isFound ? memory.pointer(info + DL_INFO_BYTES) : 0;
    memory.deallocate(info);
    return library;
  }

  /** The string table of its dynamic section, and the libraries that it names. */
  private importsOf(library: number): { names: string; needed: string[] } {
    const { memory } = this;
    const entries: { tag: number; value: number }[] = [];
    for (let at = memory.pointer(library + LinkMap.dynamic); memory.pointer(at) !== 0; at += 16) {
      entries.push({ tag: memory.pointer(at), value: memory.pointer(at + 8) });
    }
    const valuesOf = (wanted: number): number[] =>
      entries.filter(({ tag }) => tag === wanted).map(({ value }) => value);
    const [[start], [length]] = [valuesOf(DynamicTag.strings), valuesOf(DynamicTag.stringBytes)];
    const bias = memory.pointer(library + LinkMap.bias);
    // The loader relocates the section only where it may write to it.
    const table = start < bias ? start + bias : start;
    const decoder = new TextDecoder();
    return {
      names: decoder.decode(memory.buffer(table, length)),
      needed: valuesOf(DynamicTag.needed).map((offset) => decoder.decode(memory.cString(table + offset))),
    };
  }
}
