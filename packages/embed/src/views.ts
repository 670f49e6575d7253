import type { ObjectReference } from '@tazza/heap-gc';
import type { Field, JavaClass, Method } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { Mode } from './api.ts';
import type { Calls } from './calls.ts';
import * as facades from './facades.ts';
import { Givens } from './given.ts';
import { REF, Ref, refOf, type Refs } from './handles.ts';
import { Group, type Invocation } from './invocation.ts';
import { isNamedBy, listSignatures, type Members, membersOf, NEW, signatureOf } from './members.ts';
import type { SystemClasses } from './system-classes.ts';

/** A class, or the prototype of its instances, in one mode. */
interface View {
  readonly type: JavaClass;
  readonly isStatic: boolean;
  readonly mode: Mode;
  readonly members: Members;
  readonly bySignature: Map<string, unknown>;
}

/** A `then` would make every `await` of the object call it, and a function's `prototype` cannot be replaced. */
const RESERVED = new Set(['then', 'prototype']);

function mixIn(target: object, source: object): void {
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(source));
}

interface Parts {
  readonly vm: Runtime;
  readonly session: facades.FacadeSession;
  readonly classes: SystemClasses;
  readonly refs: Refs;
  readonly calls: Calls;
  readonly invocation: Invocation;
}

/** Java's classes and objects as JavaScript's. A class that JavaScript has seen is never unloaded. */
export class Views implements facades.NumberedViews {
  readonly groups: Group[] = [];
  private readonly parts: Parts;
  private readonly vm: Runtime;
  private readonly views: View[] = [];
  private readonly classes = { sync: new Map<JavaClass, object>(), async: new Map<JavaClass, object>() };
  private readonly prototypes = { sync: new Map<JavaClass, object>(), async: new Map<JavaClass, object>() };

  constructor(parts: Parts) {
    this.parts = parts;
    this.vm = parts.vm;
  }

  /** A new handle to an object that is not null. */
  wrap(object: ObjectReference, mode: Mode): object {
    const type = this.vm.objects.classOf(object);
    return this.instanceOf(type, this.parts.refs.create(object, type.name), mode);
  }

  classOf(type: JavaClass, mode: Mode): object {
    return this.classes[mode].get(type) ?? this.create(type, true, mode);
  }

  inMode(view: number, receiver: unknown, mode: Mode): object {
    const { type, isStatic } = this.views[view];
    return isStatic ? this.classOf(type, mode) : this.instanceOf(type, refOf(receiver) as Ref, mode);
  }

  mirrorOf(view: number): object {
    return this.wrap(this.views[view].type.mirror, this.views[view].mode);
  }

  isInstance(view: number, value: unknown): boolean {
    const { session, refs } = this.parts;
    const ref = refOf(value);
    return ref?.session === session && this.vm.objects.isInstance(refs.objectOf(ref), this.views[view].type);
  }

  getField(view: number, receiver: unknown, name: string): unknown {
    const { parts } = this;
    const field = this.fieldNamed(view, name);
    return parts.calls.now(parts.invocation.get(field, new Givens(parts.refs, [receiver]), this.views[view].mode));
  }

  setField(view: number, receiver: unknown, name: string, value: unknown): void {
    const { parts } = this;
    const field = this.fieldNamed(view, name);
    parts.calls.now(parts.invocation.set(field, new Givens(parts.refs, [receiver, value]), this.views[view].mode));
  }

  overloadNamed(index: number, signature: string): unknown {
    const view = this.views[index];
    if (view.bySignature.has(signature)) return view.bySignature.get(signature);
    const overloads = view.members.methods.get(signature.split('(')[0].trim()) ?? [];
    const exact = overloads.filter((method) => signatureOf(method) === signature);
    const methods = exact.length > 0 ? exact : overloads.filter((method) => isNamedBy(method, signature));
    if (methods.length === 0) {
      const others = listSignatures(overloads) || ` ${[...view.members.methods.keys()].sort().join(', ')}`;
      throw new TypeError(`${view.type} has no ${signature}. It has:${others}`);
    }
    const facade = this.functionOf(view, methods);
    view.bySignature.set(signature, facade);
    return facade;
  }

  private fieldNamed(view: number, name: string): Field {
    const { type, members } = this.views[view];
    const field = members.fields.get(name);
    if (field) return field;
    throw new TypeError(
      `${type} has no public field ${name}. It has: ${[...members.fields.keys()].join(', ') || 'none'}`,
    );
  }

  private instanceOf(type: JavaClass, ref: Ref, mode: Mode): object {
    const instance = Object.create(this.prototypes[mode].get(type) ?? this.create(type, false, mode));
    instance[REF] = ref;
    return instance;
  }

  private functionOf({ type, mode }: View, methods: readonly Method[]): (...args: unknown[]) => unknown {
    const { name } = methods[0];
    const group = new Group(name === '<init>' ? `${NEW} ${type}` : `${type}.${name}`, type, methods);
    return facades.methodFacade(this.parts.session, this.groups.push(group) - 1, mode);
  }

  private create(type: JavaClass, isStatic: boolean, mode: Mode): object {
    const { vm } = this;
    const { session, classes } = this.parts;
    const members = membersOf(type, isStatic, vm.area.modules.unnamed(classes.loader));
    const view: View = { type, isStatic, mode, members, bySignature: new Map() };
    const index = this.views.push(view) - 1;
    const name = type.externalName;
    const mirror = vm.handles.global(type.mirror);

    const constructors = members.methods.get(NEW);
    const target = isStatic ? facades.constructorFacade(name, constructors && this.functionOf(view, constructors)) : {};
    const define = (key: string, descriptor: PropertyDescriptor): void => {
      if (!RESERVED.has(key)) Object.defineProperty(target, key, { ...descriptor, configurable: true });
    };
    if (isStatic) define('name', { value: name });
    for (const key of members.fields.keys()) define(key, facades.fieldFacade(session, index, key));
    for (const [key, methods] of members.methods) define(key, { value: this.functionOf(view, methods) });
    mixIn(target, facades.commonFacade(session, index, isStatic ? `class ${name}` : name));
    if (isStatic) {
      mixIn(target, facades.classFacade(session, index, new Ref(session, 'java/lang/Class', { slot: mirror.slot })));
    } else {
      mixIn(target, facades.objectFacade(session));
      const is = (...names: string[]): boolean => type.allInterfaces.some((other) => names.includes(other.name));
      if (is('java/lang/Iterable', 'java/util/stream/BaseStream')) mixIn(target, facades.iterableFacade(mode, false));
      else if (is('java/util/Iterator')) mixIn(target, facades.iterableFacade(mode, true));
    }
    Object.setPrototypeOf(target, facades.signatureFacade(session, index));
    (isStatic ? this.classes : this.prototypes)[mode].set(type, target);
    return target;
  }
}
