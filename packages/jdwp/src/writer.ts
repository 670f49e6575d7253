import {
  type ClassStatus,
  currentVersionOf,
  type Field,
  type Inspector,
  type JavaClass,
  type JavaValue,
  type Location,
  type Method,
  statusOf,
} from '@tazza/inspect';
import { TypeTag } from './constants.ts';
import { Output } from './wire.ts';

const OBJECT_TAGS = Object.entries({
  s: 'java/lang/String',
  t: 'java/lang/Thread',
  g: 'java/lang/ThreadGroup',
  l: 'java/lang/ClassLoader',
  c: 'java/lang/Class',
});

/** The bits are: verified, prepared, initialized, in error. */
const CLASS_STATUS: Readonly<Record<ClassStatus, number>> = { loaded: 0, linked: 3, initialized: 7, erroneous: 11 };

/** As in JVM TI, a dot comes before the suffix of a hidden class. */
export function signatureOf(type: JavaClass): string {
  return type.elementType.isHidden ? type.descriptor.replace(/\+(?=[^+]*$)/, '.') : type.descriptor;
}

/**
 * Writes ids and values. The id of a class is that of its `Class` object. That of a member is its class's, in the upper
 * half, and its index.
 */
export class Writer extends Output {
  private readonly inspector: Inspector;
  private readonly onObject: (id: number) => void;

  /** `onObject` hears of each object that the debugger is told of. */
  constructor(inspector: Inspector, onObject: (id: number) => void) {
    super();
    this.inspector = inspector;
    this.onObject = onObject;
  }

  object(id: number): this {
    if (id !== 0) this.onObject(id);
    return this.long(id);
  }

  taggedObject(id: number): this {
    const { objects } = this.inspector;
    if (id === 0) return this.tag('L').long(0);
    const tag = objects.classOf(id).isArray ? '[' : OBJECT_TAGS.find(([, name]) => objects.isA(id, name))?.[0];
    return this.tag(tag ?? 'L').object(id);
  }

  type(type: JavaClass | undefined): this {
    return this.long(type ? this.inspector.objects.mirrorOf(type) : 0);
  }

  taggedType(type: JavaClass): this {
    return this.byte(type.isArray ? TypeTag.ARRAY : type.isInterface ? TypeTag.INTERFACE : TypeTag.CLASS).type(type);
  }

  classStatus(type: JavaClass): this {
    return this.int(type.hasFile ? CLASS_STATUS[statusOf(type)] : 0);
  }

  member({ holder, index }: Method | Field): this {
    return this.int(this.inspector.objects.mirrorOf(holder)).int(index);
  }

  /** An obsolete method has the id 0. */
  location(location: Location | undefined): this {
    if (!location) return this.byte(TypeTag.CLASS).long(0).long(0).long(0);
    const current = currentVersionOf(location.method);
    this.taggedType(location.method.holder);
    return (current ? this.member(current) : this.long(0)).long(location.bci);
  }

  /** Undefined is `void`. */
  value(value: JavaValue | undefined): this {
    if (!value) return this.tag('V');
    return value.type === 'L' ? this.taggedObject(value.id) : this.tag(value.type).untaggedValue(value);
  }

  untaggedValue(value: JavaValue): this {
    switch (value.type) {
      case 'L':
        return this.object(value.id);
      case 'Z':
      case 'B':
        return this.byte(value.value);
      case 'C':
      case 'S':
        return this.short(value.value);
      case 'I':
        return this.int(value.value);
      case 'J':
        return this.long(value.value);
      case 'F':
        return this.float(value.value);
      case 'D':
        return this.double(value.value);
    }
  }

  tag(descriptor: string): this {
    return this.byte(descriptor.charCodeAt(0));
  }
}
