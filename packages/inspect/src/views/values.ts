import { typeName } from '@tazza/classfile';
import type { Inspector } from '../inspector.ts';
import type { JavaValue } from '../values.ts';
import { sourceName, withoutPackage } from './names.ts';

/** A value as one would read it. */
export interface ValueView {
  /** The keyword of a primitive type, or `reference`. */
  readonly type: string;
  readonly text: string;
  /** The id of the object that it refers to. */
  readonly object?: number;
}

const LONGEST_STRING = 60;
const BOXES = /^java\/lang\/(Boolean|Byte|Character|Short|Integer|Long|Float|Double)$/;

/** With the fewest digits that tell it from its neighbours, as Java prints it. */
function decimal(value: number, isFloat: boolean): string {
  if (!Number.isFinite(value)) return String(value);
  let shortest = value;
  for (let digits = 9; isFloat && digits > 0; digits--) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) shortest = rounded;
  }
  const size = Math.abs(shortest);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e7);
  const [digits, exponent] = (isPlain ? String(size) : size.toExponential()).split('e');
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  return `${sign}${digits}${digits.includes('.') ? '' : '.0'}${isPlain ? '' : `E${Number(exponent)}`}`;
}

function primitiveText(value: Exclude<JavaValue, { type: 'L' }>): string {
  switch (value.type) {
    case 'Z':
      return String(value.value !== 0);
    case 'C':
      return `'${JSON.stringify(String.fromCharCode(value.value)).slice(1, -1)}'`;
    case 'F':
    case 'D':
      return decimal(value.value, value.type === 'F');
    default:
      return String(value.value);
  }
}

/** What stands for the contents of a string, a box, an enum constant or a `Class`. */
export function summarize(inspector: Inspector, id: number): string | undefined {
  const { vm, ids, objects } = inspector;
  const type = objects.classOf(id);
  const field = (holder: string, name: string): JavaValue =>
    objects.getField(id, vm.objects.fieldOf(vm.classes.boot(holder), name));
  // An object whose constructor has not run yet has null in these fields.
  const reference = (holder: string, name: string): number => (field(holder, name) as { id: number }).id;
  if (objects.isA(id, 'java/lang/String')) {
    if (reference('java/lang/String', 'value') === 0) return undefined;
    const text = objects.text(id);
    return JSON.stringify(text.slice(0, LONGEST_STRING)) + (text.length > LONGEST_STRING ? '…' : '');
  }
  if (objects.isA(id, 'java/lang/Class')) return `${sourceName(vm.mirrors.classOf(ids.require(id)))}.class`;
  if (objects.isA(id, 'java/lang/Enum')) {
    const name = reference('java/lang/Enum', 'name');
    return name === 0 ? undefined : objects.text(name);
  }
  return BOXES.test(type.name) ? viewValue(inspector, field(type.name, 'value')).text : undefined;
}

/** `Point`, or `int[3]`. */
export function objectType({ objects }: Inspector, id: number): string {
  const type = objects.classOf(id);
  const name = withoutPackage(sourceName(type));
  return type.isArray ? name.replace('[]', `[${objects.length(id)}]`) : name;
}

export function viewValue(inspector: Inspector, value: JavaValue): ValueView {
  if (value.type !== 'L') return { type: typeName(value.type), text: primitiveText(value) };
  const { id } = value;
  if (id === 0) return { type: 'reference', text: 'null' };
  return { type: 'reference', text: summarize(inspector, id) ?? objectType(inspector, id), object: id };
}

/** Its class and message, as `Throwable.toString` gives them unless it is overridden. */
export function describeThrowable({ vm: { objects, strings }, ids }: Inspector, id: number): string {
  const throwable = ids.require(id);
  const message = strings.readOptional(objects.get(throwable, 'detailMessage'));
  return `${objects.classOf(throwable).externalName}${message === undefined ? '' : `: ${message}`}`;
}
