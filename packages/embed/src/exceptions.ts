import { Access, ClassWriter, externalName } from '@tazza/classfile';
import { HeapExhausted, type ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, JavaError, langError, type Task } from '@tazza/loader';
import { type Handle, type Runtime, Thrown } from '@tazza/runtime';
import { JavaException, type JavaObject } from './api.ts';
import type { Conversions } from './conversions.ts';
import { refOf, type Refs } from './handles.ts';
import { ID_FIELD, type Kept } from './kept.ts';
import type { SystemClasses } from './system-classes.ts';

const THROWABLE = 'java/lang/Throwable';
const WITH_MESSAGE = '(Ljava/lang/String;)V';
const DEEPEST_CAUSE = 16;
/** `StackTraceElement`'s line number of a native method. */
const NATIVE_LINE = -2;
/** A frame as V8 prints it: `at name (file:line:column)`, or the place alone. */
const SCRIPT_FRAME = /^\s+at (?:(.*?) \()?(.*?):(\d+):\d+\)?$/gm;

/** A Java exception on its way to the JavaScript that called. */
export class Failure {
  readonly className: string;
  readonly message: string;
  object: JavaObject | undefined;
  frames: string[] = [];
  cause: { cause: unknown } | undefined;

  constructor(className: string, message = '') {
    this.className = className;
    this.message = message;
  }
}

/** Gives the error the JavaScript frames of this moment, under Java's. */
export function toError({ className, message, object, frames, cause }: Failure): JavaException {
  const options = cause?.cause instanceof Failure ? { cause: toError(cause.cause) } : cause;
  const error = new JavaException(className, message, object, options);
  const own = (new Error().stack ?? '').split('\n').slice(2);
  const heading = message === '' ? className : `${className}: ${message}`;
  error.stack = [heading, ...frames.map((frame) => `    at ${frame}`), ...own].join('\n');
  return error;
}

function textOf(thrown: unknown): string {
  try {
    return String(thrown);
  } catch {
    return typeof thrown;
  }
}

interface Parts {
  readonly vm: Runtime;
  readonly classes: SystemClasses;
  readonly refs: Refs;
  readonly kept: Kept;
  readonly conversions: Conversions;
}

/** Exceptions from Java to JavaScript and back. One that returns to where it began is itself again. */
export class Exceptions {
  private readonly parts: Parts;
  private readonly vm: Runtime;
  /** The class of the exceptions that stand for JavaScript's. */
  private readonly carriers = new Set<JavaClass>();

  constructor(parts: Parts) {
    this.parts = parts;
    this.vm = parts.vm;
  }

  /** What JavaScript should get for an error that ended a task. */
  *fromJava(thrown: unknown): Task<unknown> {
    const { vm } = this;
    const error = thrown instanceof HeapExhausted ? langError('OutOfMemoryError', 'Java heap space') : thrown;
    if (!(error instanceof Thrown || error instanceof JavaError)) return error;
    try {
      return yield* this.describe(vm.handle(yield* vm.throwables.objectOf(error)), DEEPEST_CAUSE);
    } catch (second) {
      if (!(second instanceof Thrown || second instanceof JavaError || second instanceof HeapExhausted)) throw second;
      const { className, message } = vm.throwables.describe(error);
      return new Failure(externalName(className), message);
    }
  }

  /** The `Throwable` for what JavaScript threw. */
  *toJava(thrown: unknown): Task<ObjectReference> {
    const { parts, vm } = this;
    const ref = refOf(thrown instanceof JavaException ? thrown.javaObject : thrown);
    if (ref?.session === parts.refs.session && ref.root) {
      const object = parts.refs.objectOf(ref);
      if (vm.objects.isInstance(object, vm.classes.boot(THROWABLE))) return object;
    }
    const [type = yield* this.defineCarrier()] = this.carriers;
    const text = ref ? ref.className : textOf(thrown);
    const carrier = vm.handle(yield* vm.construct(type, WITH_MESSAGE, yield* parts.conversions.newString(text)));
    yield* parts.kept.add(carrier, thrown);
    yield* this.addScriptFrames(carrier, thrown instanceof Error ? String(thrown.stack) : '');
    return carrier.object;
  }

  private *defineCarrier(): Task<JavaClass> {
    const superName = 'java/lang/RuntimeException';
    const name = this.parts.classes.newClassName('tazza/embed/JavaScriptException');
    const writer = new ClassWriter(name, { superName })
      .field(Access.Private | Access.Transient, ID_FIELD, 'I')
      .method(Access.Private, '<init>', WITH_MESSAGE, (code) => {
        code.op('aload_0', 'aload_1').invoke('invokespecial', superName, '<init>', WITH_MESSAGE).op('return');
      });
    const type = yield* this.parts.classes.define(writer);
    this.carriers.add(type);
    return type;
  }

  private *addScriptFrames(throwable: Handle, stack: string): Task {
    const { vm } = this;
    const { objects, strings } = vm;
    const type = vm.classes.boot('java/lang/StackTraceElement');
    const frames: Handle[] = [];
    for (const [, name = '<anonymous>', file, line] of stack.matchAll(SCRIPT_FRAME)) {
      const texts = ['JavaScript', name, file].map((text) => strings.create(text));
      const descriptor = '(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V';
      frames.push(vm.handle(yield* vm.construct(type, descriptor, ...texts, Number(line))));
    }
    const own = objects.elements(yield* vm.call(vm.method(THROWABLE, 'getStackTrace'), throwable.object));
    const all = objects.arrayOf(vm.classes.arrayOf(type), [...frames.map(({ object }) => object), ...own]);
    yield* vm.call(vm.method(THROWABLE, 'setStackTrace'), throwable.object, all);
  }

  private *describe(throwable: Handle, depth: number): Task<unknown> {
    const { parts, vm } = this;
    const { objects, strings } = vm;
    const type = objects.classOf(throwable.object);
    if (this.carriers.has(type) && objects.get(throwable.object, ID_FIELD) !== 0)
      return parts.kept.valueOf(throwable.object);
    const ask = (name: string): Task<ObjectReference> => vm.callVirtual(vm.method(THROWABLE, name), throwable.object);
    const failure = new Failure(type.externalName, strings.readOptional(yield* ask('getMessage')));
    const trace = yield* ask('getStackTrace');
    if (trace !== 0) failure.frames = objects.elements(trace).flatMap((frame) => (frame ? this.frameOf(frame) : []));
    failure.object = parts.conversions.toJs(throwable.object, type.descriptor, 'async') as JavaObject;
    const cause = yield* ask('getCause');
    if (cause !== 0 && depth > 0) failure.cause = { cause: yield* this.describe(vm.handle(cause), depth - 1) };
    return failure;
  }

  private frameOf(element: ObjectReference): string {
    const { objects, strings } = this.vm;
    const text = (field: string): string | undefined => strings.readOptional(objects.getReference(element, field));
    const line = objects.get(element, 'lineNumber');
    const file = line === NATIVE_LINE ? 'Native Method' : (text('fileName') ?? 'Unknown Source');
    return `${text('declaringClass')}.${text('methodName')} (${file}${line >= 0 ? `:${line}` : ''})`;
  }
}
