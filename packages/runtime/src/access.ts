import type { Heap, Memory } from '@tazza/heap-gc';
import type { Classes, Linker, MethodArea, Resolver } from '@tazza/loader';
import type { Throwables } from './exceptions/throwables.ts';
import type { Handles } from './heap/handles.ts';
import type { Mirrors } from './heap/mirrors.ts';
import type { Objects } from './heap/objects.ts';
import type { Strings } from './heap/strings.ts';
import type { JavaCalls } from './java-calls.ts';
import type { Fuel } from './threads/fuel.ts';
import type { Monitors } from './threads/monitors.ts';
import type { Scheduler } from './threads/scheduler.ts';
import type { JavaThread } from './threads/thread.ts';
import type { Threads } from './threads/threads.ts';

/** Enough of a `Runtime` to read, write and make objects. It runs no Java code. */
export interface HeapAccess {
  readonly memory: Memory;
  readonly heap: Heap;
  readonly area: MethodArea;
  readonly classes: Classes;
  readonly objects: Objects;
  readonly strings: Strings;
  readonly mirrors: Mirrors;
  readonly handles: Handles;
}

/** Enough of a `Runtime` for a task to resolve, call and catch. */
export interface JavaAccess extends HeapAccess, JavaCalls {
  readonly thread: JavaThread;
  readonly throwables: Throwables;
  readonly linker: Linker;
  readonly resolver: Resolver;
  readonly fuel: Fuel;
}

/** Enough of a `Runtime` to start, block and wake threads. */
export interface ThreadAccess {
  readonly thread: JavaThread;
  readonly threads: Threads;
  readonly monitors: Monitors;
  readonly scheduler: Scheduler;
  readonly fuel: Fuel;
}
