import type { DebugEvent, Debugger, Hit, InspectedThread, Request, RequestSpec } from '@tazza/inspect';
import { EventKind, JdwpError, SuspendPolicy } from './constants.ts';
import { Modifiers } from './modifiers.ts';
import type { Reader } from './reader.ts';
import type { Threads } from './threads.ts';
import { signatureOf, type Writer } from './writer.ts';

/** What events use of a debugger's session. */
export interface EventSink {
  readonly debugger: Debugger;
  readonly threads: Threads;
  writer(): Writer;
  sendEvents(data: Uint8Array): void;
}

interface EventRequest {
  readonly id: number;
  readonly kind: number;
  readonly policy: number;
  readonly modifiers: Modifiers;
  /** Undefined for the VM's death. */
  readonly request: Request | undefined;
}

/** The kinds from `MONITOR_CONTENDED_ENTER` to `MONITOR_WAITED`. */
const MONITOR_EVENTS = [43, 44, 45, 46];

function given<T>(modifier: T | undefined): T {
  if (modifier === undefined) throw new JdwpError('ILLEGAL_ARGUMENT');
  return modifier;
}

function specOf(kind: number, { location, field, step, thread, classFilters }: Modifiers): RequestSpec | undefined {
  switch (kind) {
    case EventKind.SINGLE_STEP:
      return { kind: 'step', ...given(step), stopsIn: ({ holder }) => classFilters.every((passes) => passes(holder)) };
    case EventKind.BREAKPOINT:
      return { kind: 'breakpoint', ...given(location) };
    case EventKind.EXCEPTION:
      return { kind: 'exception' };
    case EventKind.THREAD_START:
      return { kind: 'threadStart' };
    case EventKind.THREAD_DEATH:
      return { kind: 'threadDeath' };
    case EventKind.CLASS_PREPARE:
      return { kind: 'classPrepare' };
    case EventKind.CLASS_UNLOAD:
      return { kind: 'classUnload' };
    case EventKind.FIELD_ACCESS:
      return { kind: 'fieldAccess', field: given(field) };
    case EventKind.FIELD_MODIFICATION:
      return { kind: 'fieldModification', field: given(field) };
    case EventKind.METHOD_ENTRY:
      return { kind: 'methodEntry', thread: thread?.logical && thread };
    case EventKind.METHOD_EXIT:
    case EventKind.METHOD_EXIT_WITH_RETURN_VALUE:
      return { kind: 'methodExit', thread: thread?.logical && thread };
    case EventKind.VM_DEATH:
      return undefined;
    default:
      throw new JdwpError(MONITOR_EVENTS.includes(kind) ? 'NOT_IMPLEMENTED' : 'INVALID_EVENT_TYPE');
  }
}

function writeEvent(out: Writer, kind: number, event: DebugEvent): void {
  if (event.kind === 'classUnload') return void out.string(`L${event.name.replace(/\+(?=0x[^+]*$)/, '.')};`);
  out.object(event.thread.id);
  if ('location' in event) out.location(event.location);
  if ('field' in event) out.taggedType(event.field.holder).member(event.field).taggedObject(event.object);
  if (event.kind === 'exception') out.taggedObject(event.exception).location(event.catchLocation);
  if (event.kind === 'classPrepare')
    out.taggedType(event.javaClass).string(signatureOf(event.javaClass)).classStatus(event.javaClass);
  if ('value' in event && kind !== EventKind.METHOD_EXIT) out.value(event.value);
}

/** A debugger's requests for events, and the composite events that answer them. */
export class Events {
  private readonly session: EventSink;
  private readonly byId = new Map<number, EventRequest>();
  private readonly byRequest = new WeakMap<Request, EventRequest>();
  private lastId = 1;

  constructor(session: EventSink) {
    this.session = session;
  }

  /** `EventRequest.Set`. Returns the id. */
  set(input: Reader): number {
    const [kind, policy] = [input.byte(), input.byte()];
    if (policy > SuspendPolicy.ALL) throw new JdwpError('ILLEGAL_ARGUMENT');
    const modifiers = new Modifiers(this.session.debugger.inspector, input);
    const spec = specOf(kind, modifiers);
    const id = ++this.lastId;
    const accept = (event: DebugEvent): boolean => {
      const passes = modifiers.filters.every((filter) => filter(event));
      if (modifiers.isSpent) this.clear(kind, id);
      return passes;
    };
    const entry = { id, kind, policy, modifiers, request: spec && this.session.debugger.request(spec, accept) };
    this.byId.set(id, entry);
    if (entry.request) this.byRequest.set(entry.request, entry);
    return id;
  }

  /** Without an id, all of that kind; without a kind, all. */
  clear(kind?: number, id?: number): void {
    for (const entry of this.byId.values()) {
      if ((kind ?? entry.kind) !== entry.kind || (id ?? entry.id) !== entry.id) continue;
      entry.request?.cancel();
      this.byId.delete(entry.id);
    }
  }

  report(hits: readonly Hit[]): void {
    const own = hits.flatMap(({ request, event }) => {
      const entry = this.byRequest.get(request);
      return entry ? [{ entry, event }] : [];
    });
    if (own.length === 0) return;
    const policy = Math.max(...own.map(({ entry }) => entry.policy));
    this.send(policy, own[0].event.thread, (out) =>
      out.list(own, ({ entry: { kind, id }, event }) => writeEvent(out.byte(kind).int(id), kind, event)),
    );
  }

  reportStart(main: InspectedThread, suspends: boolean): void {
    const policy = suspends ? SuspendPolicy.ALL : SuspendPolicy.NONE;
    this.send(policy, main, (out) => out.int(1).byte(EventKind.VM_START).int(0).object(main.id));
  }

  /** Returns whether the debugger wants the VM to stay until it is resumed. */
  reportDeath(): boolean {
    const wanted = [...this.byId.values()].filter(({ kind }) => kind === EventKind.VM_DEATH);
    const suspends = wanted.some(({ policy }) => policy !== SuspendPolicy.NONE);
    this.send(suspends ? SuspendPolicy.ALL : SuspendPolicy.NONE, undefined, (out) =>
      out.list([...wanted.map(({ id }) => id), 0], (id) => out.byte(EventKind.VM_DEATH).int(id)),
    );
    return suspends;
  }

  private send(policy: number, thread: InspectedThread | undefined, write: (out: Writer) => void): void {
    const { threads } = this.session;
    const actual = policy === SuspendPolicy.EVENT_THREAD && !thread ? SuspendPolicy.ALL : policy;
    if (actual !== SuspendPolicy.NONE) threads.stopAtEvent(thread, actual === SuspendPolicy.ALL);
    const out = this.session.writer();
    write(out.byte(actual));
    this.session.sendEvents(out.finish());
  }
}
