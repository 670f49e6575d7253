import type { RecorderTraits } from '@tazza/natives';
import type { JavaThread, Runtime, RuntimeEvents } from '@tazza/runtime';
import { Clock } from './clock.ts';
import { Constants } from './constants.ts';
import { Bytes } from './format/bytes.ts';
import { Pools } from './format/pools.ts';
import { type Type, Types, type Values } from './format/types.ts';
import { StackTraces } from './stack-traces.ts';
import { Storage } from './storage.ts';

/** What the rest of this package knows of a VM. It is handed over, since the recorder is bundled apart. */
export interface Accounts {
  flags(): Iterable<{ name: string; type: string; value: boolean | bigint | number | string; origin: string }>;
  allocatedBytes(thread: JavaThread): number;
  isContainerized(): boolean;
  /** It needs a safepoint. */
  threadDump(): string;
}

/** One of the VM's own kinds of event, and its settings. One that the release lacks is never enabled. */
export class EventKind {
  readonly type: Type | undefined;
  readonly canHaveStack: boolean;
  isEnabled = false;
  hasStack = true;
  /** In ticks: the least duration, and for samples the time between two. */
  threshold = 0;
  interval = 0;

  constructor(type: Type | undefined) {
    this.type = type;
    this.canHaveStack = type?.fields.some(({ name }) => name === 'stackTrace') ?? false;
  }

  wants(duration: number): boolean {
    return this.isEnabled && duration >= this.threshold;
  }
}

type Listeners = Required<RuntimeEvents>;

/** What all sources of events share. */
export class Recorder {
  readonly vm: Runtime;
  readonly traits: RecorderTraits;
  readonly accounts: Accounts;
  readonly clock: Clock;
  readonly types: Types;
  readonly pools: Pools;
  readonly constants: Constants;
  readonly stacks: StackTraces;
  readonly storage: Storage;
  readonly kindsById = new Map<number, EventKind>();
  /** The ids of the threads whose events are dropped. */
  readonly excluded = new Set<number>();
  /** Each puts its hooks in or takes them out, after a change of settings. */
  readonly switches: (() => void)[] = [];
  private readonly body = new Bytes();

  constructor(vm: Runtime, traits: RecorderTraits, accounts: Accounts, typeDescriptions: Uint8Array) {
    this.vm = vm;
    this.traits = traits;
    this.accounts = accounts;
    this.clock = new Clock(vm);
    this.types = new Types(typeDescriptions, traits);
    this.pools = new Pools(this.types);
    this.constants = new Constants(vm, this.pools);
    this.stacks = new StackTraces(vm, this.pools, this.constants);
    this.storage = new Storage(vm, this.clock, this.pools, this.types.named('jdk.types.ChunkHeader').id);
    for (const type of this.types.byName.values()) if (type.isEvent) this.kindsById.set(type.id, new EventKind(type));
  }

  /** By its name without `jdk.` */
  kind(name: string): EventKind {
    return this.kindsById.get(this.types.byName.get(`jdk.${name}`)?.id ?? -1) ?? new EventKind(undefined);
  }

  settingsChanged(): void {
    for (const update of this.switches) update();
  }

  /** Adds to whoever listens already. */
  listen<Name extends keyof Listeners>(name: Name, listener: Listeners[Name]): void {
    const events = this.vm.events as Record<Name, ((...args: unknown[]) => void) | undefined>;
    const earlier = events[name];
    events[name] = (...args) => {
      earlier?.(...args);
      (listener as (...args: unknown[]) => void)(...args);
    };
  }

  /**
   * Records an event, if its settings want it. Unless `describe` gives them, its thread and stack are the running ones. The
   * keys of constants hold only for this one event.
   */
  emit(kind: EventKind, describe: () => Values, duration = 0, end = this.clock.ticks()): void {
    const { vm, storage, constants, body } = this;
    if (!kind.type || !kind.wants(duration) || !storage.isRecording) return;
    const values: Record<string, Values[string]> = { startTime: end - duration, duration, ...describe() };
    if (values.eventThread === undefined && kind.type.fields.some(({ name }) => name === 'eventThread')) {
      if (this.excluded.has(constants.threadId(vm.thread.currentObject))) return;
      values.eventThread = constants.thread(vm.thread.currentObject);
    }
    if (kind.canHaveStack && kind.hasStack) values.stackTrace ??= this.stacks.capture();
    body.length = 0;
    this.types.write(body.varint(kind.type.id), kind.type, values, this.pools.intern);
    storage.events.event(body.contents);
    storage.relieve();
  }
}
