// Decides which C runs on threads of its own: that which starts threads or waits, going by what it imports.
import type { Route } from './env/environment.ts';
import type { ProcessMemory } from './machine/process-memory.ts';
import type { Mode } from './options.ts';
import type { Platform } from './platform.ts';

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

const RTLD_DL_LINKMAP = 2;
const LinkMap = { bias: 0, dynamic: 16 } as const;
const DynamicTag = { strings: 5, stringBytes: 10 } as const;
const DL_INFO_BYTES = 32;

export class Routes {
  /** Whether any function has been routed to threads. */
  hasUsedThreads = false;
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
  newRoute(waits = false): Route {
    return { usesThreads: this.mode === 'auto' ? waits : this.mode === 'thread', callers: 0 };
  }

  of(address: number): Route {
    let route = this.byFunction.get(address);
    if (route) return route;
    this.byFunction.set(address, (route = this.choose(address)));
    this.hasUsedThreads ||= route.usesThreads;
    return route;
  }

  /** A library has been closed, and another may come to lie at its address. */
  forget(): void {
    this.byFunction.clear();
    for (const [library, { callers }] of this.byLibrary) if (callers === 0) this.byLibrary.delete(library);
  }

  private choose(address: number): Route {
    const library = this.libraryOf(address);
    if (library === this.libc) {
      this.waitingInLibc ??= new Set(
        [...WAITING, ...WAITING_WHEN_CALLED].map((name) => this.platform.libc('dlsym', 0, name)),
      );
      return this.newRoute(this.waitingInLibc.has(address));
    }
    let route = this.byLibrary.get(library);
    // Code that belongs to no library was generated, as libffi's closures are, and may call anything.
    route ??= this.newRoute(library === 0 || WAITING_IMPORT.test(this.namesIn(library)));
    this.byLibrary.set(library, route);
    return route;
  }

  private libraryOf(address: number): number {
    const { memory, platform } = this;
    const info = memory.allocate(DL_INFO_BYTES + 8);
    const isFound = platform.libc('dladdr1', address, info, info + DL_INFO_BYTES, RTLD_DL_LINKMAP) | 0;
    const library = isFound ? memory.pointer(info + DL_INFO_BYTES) : 0;
    memory.deallocate(info);
    return library;
  }

  private namesIn(library: number): string {
    const { memory } = this;
    const values = new Map<number, number>();
    for (let at = memory.pointer(library + LinkMap.dynamic); memory.pointer(at) !== 0; at += 16) {
      values.set(memory.pointer(at), memory.pointer(at + 8));
    }
    const [start, bias] = [values.get(DynamicTag.strings) ?? 0, memory.pointer(library + LinkMap.bias)];
    // The loader relocates the section only where it may write to it.
    const bytes = memory.buffer(start < bias ? start + bias : start, values.get(DynamicTag.stringBytes) ?? 0);
    return new TextDecoder().decode(bytes);
  }
}
