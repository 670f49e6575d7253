// Decides which C runs on threads of its own: that which starts threads or waits, going by what it imports.
import type { ProcessMemory } from './machine/process-memory.ts';
import type { Mode } from './options.ts';
import { OpenFlag, type Platform } from './platform.ts';

const WAITING = `pthread_create thrd_create GOMP_parallel g_thread_new g_thread_try_new uv_thread_create
  pthread_join pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait pthread_barrier_wait thrd_join cnd_wait
  sem_wait sem_timedwait sleep usleep nanosleep clock_nanosleep pause sigwait sigwaitinfo sigtimedwait sigsuspend
  read readv __read_chk recv recvfrom recvmsg __recv_chk accept accept4 connect poll ppoll __poll_chk select pselect
  epoll_wait epoll_pwait msgrcv mq_receive semop flock wait waitpid waitid system getchar getaddrinfo
  g_main_loop_run uv_run XNextEvent`.split(/\s+/);
/** What the foreign linker may call in the C library to wait, but that many a library imports and never waits in. */
const WAITING_WHEN_CALLED = `write send sendto sendmsg fgets fgetc fread getline scanf pclose syscall pthread_mutex_lock
  pthread_mutex_unlock`.split(/\s+/);
/** One of the first list, `std::thread` or `std::condition_variable`, among names that NULs separate. */
const WAITING_IMPORT = new RegExp(`\\0((${WAITING.join('|')})\\0|_ZNSt(3__1)?(6thread|18condition_variable4wait))`);

/** Everything links to some of these, so what they import says nothing. */
const RUNTIME_LIBRARY = /^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+|java|jvm))\.so/;

const RTLD_DL_LINKMAP = 2;
const LinkMap = { bias: 0, dynamic: 16 } as const;
const DynamicTag = { needed: 1, strings: 5, stringBytes: 10 } as const;
const DL_INFO_BYTES = 32;

/** How the functions of a library are called. */
export class Route {
  usesThreads: boolean;
  /** How many Java threads are inside it. */
  callers = 0;
  /** The `JNIEnv` of the last thread to come in. */
  latest = 0;
  private readonly mayWait: boolean;

  /** @param mayWait it is taken to wait only for other callers, and so runs on threads once it has had two */
  constructor(usesThreads: boolean, mayWait = false) {
    this.usesThreads = usesThreads;
    this.mayWait = mayWait;
  }

  noteCaller(env: number): void {
    if (this.mayWait && this.latest !== 0 && this.latest !== env) this.usesThreads = true;
    this.latest = env;
  }
}

export class Routes {
  /** Whether anything has been called that may have started threads. */
  mayHaveThreads = false;
  private readonly platform: Platform;
  private readonly memory: ProcessMemory;
  private readonly mode: Mode;
  /** By the address of each library's link map, and of each function that has been asked for. */
  private readonly byLibrary = new Map<number, Route>();
  private readonly byFunction = new Map<number, Route>();
  private readonly libc: number;
  private waitingInLibc: ReadonlySet<number> | undefined;

  constructor(platform: Platform, memory: ProcessMemory, mode: Mode) {
    this.platform = platform;
    this.memory = memory;
    this.mode = mode;
    this.libc = this.libraryOf(platform.libc('dlsym', 0, 'getpid'));
  }

  /** One that is shared with nothing. */
  newRoute(waits = false, mayWait = false): Route {
    this.mayHaveThreads ||= waits || mayWait;
    return this.mode === 'auto' ? new Route(waits, mayWait) : new Route(this.mode === 'thread');
  }

  of(address: number): Route {
    let route = this.byFunction.get(address);
    if (!route) this.byFunction.set(address, (route = this.choose(address)));
    return route;
  }

  /** A library has been closed, and another may come to lie at its address. */
  forget(): void {
    this.byFunction.clear();
    for (const [library, { callers }] of this.byLibrary) if (callers === 0) this.byLibrary.delete(library);
  }

  private choose(address: number): Route {
    const library = this.libraryOf(address);
    // Code that belongs to no library was generated, as libffi's closures are, and may call anything.
    if (library === 0) return this.newRoute(true);
    if (library === this.libc) {
      const names = [...WAITING, ...WAITING_WHEN_CALLED];
      this.waitingInLibc ??= new Set(names.map((name) => this.platform.libc('dlsym', 0, name)));
      return this.newRoute(this.waitingInLibc.has(address));
    }
    const route = this.byLibrary.get(library) ?? this.newRoute(...this.survey(library));
    this.byLibrary.set(library, route);
    return route;
  }

  /** Whether the library itself waits, and whether any does that it links to. */
  private survey(library: number): [boolean, boolean] {
    const libraries = new Set([library]);
    for (const next of libraries) {
      const { names, needed } = this.importsOf(next);
      if (WAITING_IMPORT.test(names)) return [next === library, true];
      for (const name of needed.filter((file) => !RUNTIME_LIBRARY.test(file))) {
        // A handle is the address of a link map.
        const handle = this.platform.libc('dlopen', name, OpenFlag.Lazy | OpenFlag.NoLoad);
        if (handle === 0) continue;
        libraries.add(handle);
        this.platform.libc('dlclose', handle);
      }
    }
    return [false, false];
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
