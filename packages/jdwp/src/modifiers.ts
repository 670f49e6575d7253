// The modifiers of `EventRequest.Set`, which choose among events.
import type { DebugEvent, Field, InspectedThread, Inspector, JavaClass, Location, RequestSpec } from '@tazza/inspect';
import { JdwpError } from './constants.ts';
import type { Reader } from './reader.ts';

type StepSpec = Extract<RequestSpec, { kind: 'step' }>;

const STEP_SIZES = ['instruction', 'line'] as const;
const STEP_DEPTHS = ['into', 'over', 'out'] as const;

/** A name, or one with a `*` at either end. */
function matcher(pattern: string): (name: string) => boolean {
  if (pattern.startsWith('*')) return (name) => name.endsWith(pattern.slice(1));
  return pattern.endsWith('*') ? (name) => name.startsWith(pattern.slice(0, -1)) : (name) => name === pattern;
}

function classOf(event: DebugEvent): JavaClass | undefined {
  if (event.kind === 'classPrepare') return event.javaClass;
  return 'location' in event ? event.location.method.holder.current : undefined;
}

/** The SourceFile attribute, and the file sections of a source map (JSR 45). */
function sourceNamesOf({ file }: JavaClass): string[] {
  const map = new TextDecoder().decode(file.attribute('SourceDebugExtension'));
  const sections = Array.from(map.matchAll(/^\*F\s*$([^*]*)/gm), ([, section]) => section).join('');
  const names = Array.from(sections.matchAll(/^\+?[ \t]*\d+[ \t]+(.+?)\r?$/gm), ([, name]) => name);
  return file.sourceFile === undefined ? names : [file.sourceFile, ...names];
}

/** What the modifiers of one request come to. */
export class Modifiers {
  /** In the order given, since a count is used up only by what the filters before it let through. */
  readonly filters: ((event: DebugEvent) => boolean)[] = [];
  /** Those of them that look only at a class. */
  readonly classFilters: ((type: JavaClass) => boolean)[] = [];
  thread: InspectedThread | undefined;
  location: Location | undefined;
  field: Field | undefined;
  step: Omit<StepSpec, 'kind'> | undefined;
  /** Set once a count has run out. */
  isSpent = false;
  private readonly inspector: Inspector;

  constructor(inspector: Inspector, input: Reader) {
    this.inspector = inspector;
    input.list(() => this.read(input));
  }

  private read(input: Reader): unknown {
    const { filters } = this;
    switch (input.byte()) {
      case 1:
        return this.count(input.int());
      case 3:
        return this.threadOnly(input.thread());
      case 4: {
        const wanted = this.weakly(input.type());
        return this.byClass((type) => wanted(type));
      }
      case 5:
        return this.byName(matcher(input.string()), true);
      case 6:
        return this.byName(matcher(input.string()), false);
      case 7:
        return this.locationOnly(input.location());
      case 8:
        return this.exceptionOnly(input.optionalType(), input.boolean(), input.boolean());
      case 9:
        input.type();
        return (this.field = input.field());
      case 10:
        return this.stepping(input.thread(), input.int(), input.int());
      case 11:
        return this.instanceOnly(input.optionalObject());
      case 12: {
        const matches = matcher(input.string());
        return filters.push((event) => event.kind !== 'classPrepare' || sourceNamesOf(event.javaClass).some(matches));
      }
      case 13:
        return filters.push(({ thread }) => !thread?.isVirtual);
      default:
        throw new JdwpError('ILLEGAL_ARGUMENT');
    }
  }

  private count(count: number): void {
    if (count <= 0) throw new JdwpError('INVALID_COUNT');
    let left = count;
    this.filters.push(() => --left === 0 && (this.isSpent = true));
  }

  private threadOnly(thread: InspectedThread): void {
    if (this.filters.length === 0) this.thread = thread;
    this.filters.push((event) => event.thread?.id === thread.id);
  }

  /** A test for subtypes of a class, which may be unloaded while the request stands. */
  private weakly(wanted: JavaClass): (type: JavaClass) => boolean {
    const { ids, objects } = this.inspector;
    const mirror = objects.mirrorOf(wanted);
    return (type) => ids.addressOf(mirror) !== 0 && type.isSubtypeOf(wanted);
  }

  private byClass(passes: (type: JavaClass) => boolean): void {
    this.classFilters.push(passes);
    this.filters.push((event) => {
      const type = classOf(event);
      return !type || passes(type);
    });
  }

  private byName(matches: (name: string) => boolean, isWanted: boolean): void {
    this.byClass((type) => matches(type.externalName) === isWanted);
    this.filters.push((event) => event.kind !== 'classUnload' || matches(event.name.replaceAll('/', '.')) === isWanted);
  }

  private locationOnly(location: Location): void {
    this.location = location;
    const { method, bci } = location;
    this.filters.push(
      (event) =>
        'location' in event &&
        event.location.bci === bci &&
        event.location.method.index === method.index &&
        event.location.method.holder.current === method.holder,
    );
  }

  private exceptionOnly(type: JavaClass | undefined, caught: boolean, uncaught: boolean): void {
    const { objects } = this.inspector;
    const isWanted = type && this.weakly(type);
    this.filters.push(
      (event) =>
        event.kind === 'exception' &&
        (event.catchLocation ? caught : uncaught) &&
        (!isWanted || isWanted(objects.classOf(event.exception))),
    );
  }

  private stepping(thread: InspectedThread, size: number, depth: number): void {
    if (!(size in STEP_SIZES && depth in STEP_DEPTHS)) throw new JdwpError('ILLEGAL_ARGUMENT');
    this.step = { thread, size: STEP_SIZES[size], depth: STEP_DEPTHS[depth] };
  }

  private instanceOnly(id: number): void {
    this.filters.push((event) => {
      if (id === 0 || !('location' in event)) return true;
      // As on HotSpot, it lets through what has no instance.
      const instance = 'object' in event ? event.object : event.thread.frames(1)[0].receiver;
      return instance === id || instance === 0;
    });
  }
}
