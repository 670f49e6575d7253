import type { Field, InspectedThread, Inspector, JavaClass, JavaValue, Location, Method } from '@tazza/inspect';
import { type ErrorName, JdwpError } from './constants.ts';
import { Input } from './wire.ts';

const OBJECT_TAGS = 'L[stglc';

/** Reads ids and values, and refuses any that name nothing. See `Writer` for how ids are made. */
export class Reader extends Input {
  private readonly inspector: Inspector;

  constructor(data: Uint8Array, inspector: Inspector) {
    super(data);
    this.inspector = inspector;
  }

  /** The id of a live object, or 0. */
  optionalObject(): number {
    const id = this.id();
    if (id !== 0) this.inspector.ids.require(id);
    return id;
  }

  object(): number {
    const id = this.id();
    this.inspector.ids.require(id);
    return id;
  }

  /** The id of an instance of that class of the boot loader. */
  instanceOf(className: string, error: ErrorName): number {
    const id = this.optionalObject();
    if (id === 0 || !this.inspector.objects.isA(id, className)) throw new JdwpError(error);
    return id;
  }

  thread(): InspectedThread {
    return this.inspector.thread(this.instanceOf('java/lang/Thread', 'INVALID_THREAD'));
  }

  type(): JavaClass {
    return this.classWithId(this.id(), 'INVALID_CLASS');
  }

  optionalType(): JavaClass | undefined {
    const id = this.id();
    return id === 0 ? undefined : this.classWithId(id, 'INVALID_CLASS');
  }

  method(): Method {
    const [holder, index] = this.member('INVALID_METHODID');
    if (!holder.hasFile || index >= holder.file.methods.length) throw new JdwpError('INVALID_METHODID');
    return holder.methodAt(index);
  }

  field(): Field {
    const [holder, index] = this.member('INVALID_FIELDID');
    const field = holder.fields.at(index);
    if (!field?.info) throw new JdwpError('INVALID_FIELDID');
    return field;
  }

  location(): Location {
    this.byte();
    this.type();
    return { method: this.method(), bci: this.id() };
  }

  /** Undefined for `void`. */
  optionalValue(): JavaValue | undefined {
    const tag = String.fromCharCode(this.byte());
    return tag === 'V' ? undefined : this.untaggedValue(tag);
  }

  value(): JavaValue {
    return this.untaggedValue(String.fromCharCode(this.byte()));
  }

  /** The descriptor that a tag stands for, as far as it says. */
  tag(): string {
    const tag = String.fromCharCode(this.byte());
    if (OBJECT_TAGS.includes(tag)) return 'L';
    if ('ZBCSIJFD'.includes(tag)) return tag;
    throw new JdwpError('INVALID_TAG');
  }

  untaggedValue([type]: string): JavaValue {
    if (OBJECT_TAGS.includes(type)) return { type: 'L', id: this.optionalObject() };
    switch (type) {
      case 'Z':
        return { type, value: Number(this.boolean()) };
      case 'B':
        return { type, value: (this.byte() << 24) >> 24 };
      case 'C':
        return { type, value: this.short() & 0xffff };
      case 'S':
        return { type, value: this.short() };
      case 'I':
        return { type, value: this.int() };
      case 'J':
        return { type, value: this.long() };
      case 'F':
        return { type, value: this.float() };
      case 'D':
        return { type, value: this.double() };
      default:
        throw new JdwpError('INVALID_TAG');
    }
  }

  private member(error: ErrorName): [JavaClass, number] {
    const [holder, index] = [this.int() >>> 0, this.int() >>> 0];
    if (this.inspector.ids.addressOf(holder) === 0) throw new JdwpError(error);
    return [this.classWithId(holder, error), index];
  }

  private classWithId(id: number, error: ErrorName): JavaClass {
    const { objects } = this.inspector;
    if (!objects.isA(id, 'java/lang/Class')) throw new JdwpError(error);
    return objects.reflectedBy(id);
  }
}
