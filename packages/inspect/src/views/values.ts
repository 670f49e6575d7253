import { typeName } from '@tazza/classfile';
import { Header, type ObjectReference } from '@tazza/heap-gc';
import type { HeapAccess } from '@tazza/runtime';
import { checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import type { JavaValue } from '../values.ts';
import { ownLoaderName } from './loader-names.ts';
import { isOfProgram, sourceName, withoutPackage } from './names.ts';

/** A value as one would read it. */
export interface ValueView {
  /** The keyword of a primitive type, or `reference`. */
  readonly type: string;
  readonly text: string;
  /** The id of the object that it refers to. */
  readonly object?: number;
}

const LONGEST_STRING = 60;
/** In words. Finding the digits of a longer number would hold the program up. */
const LONGEST_NUMBER = 10_000;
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

function quote(text: string, longest: number): string {
  return JSON.stringify(text.slice(0, longest)) + (text.length > longest ? '…' : '');
}

/** Its bytes are Latin-1 or UTF-16, as those of a string are. */
function builderText({ objects, memory }: HeapAccess, builder: ObjectReference, longest: number): string {
  const bytes = objects.getReference(builder, 'value');
  const [coder, count] = ['coder', 'count'].map((name) => objects.get(builder, name));
  const length = Math.min(count, longest + 1, bytes && objects.length(bytes) >> coder);
  const start = (bytes + Header.elements) >>> coder;
  const units = (coder === 0 ? memory.u8 : memory.u16).subarray(start, start + length);
  return Array.from(units, (unit) => String.fromCharCode(unit)).join('');
}

function bigInteger({ objects }: HeapAccess, object: ObjectReference): bigint | undefined {
  const magnitude = objects.getReference(object, 'mag');
  if (magnitude === 0 || objects.length(magnitude) > LONGEST_NUMBER) return undefined;
  const digits = Array.from(objects.ints(magnitude), (word) => (word >>> 0).toString(16).padStart(8, '0'));
  return BigInt(objects.get(object, 'signum')) * BigInt(`0x0${digits.join('')}`);
}

/** As `BigDecimal.toString` does. */
function bigDecimal(vm: HeapAccess, object: ObjectReference): string | undefined {
  const [big, scale] = [vm.objects.getReference(object, 'intVal'), vm.objects.get(object, 'scale')];
  const unscaled = big === 0 ? vm.objects.getLong(object, 'intCompact') : bigInteger(vm, big);
  if (unscaled === undefined) return undefined;
  const [sign, digits] = unscaled < 0n ? ['-', String(-unscaled)] : ['', String(unscaled)];
  const exponent = digits.length - 1 - scale;
  const pointed = (text: string, at: number): string =>
    `${sign}${text.slice(0, at)}${at < text.length ? '.' : ''}${text.slice(at)}`;
  if (scale < 0 || exponent < -6) return `${pointed(digits, 1)}E${exponent < 0 ? '' : '+'}${exponent}`;
  const padded = digits.padStart(scale + 1, '0');
  return pointed(padded, padded.length - scale);
}

/** What stands for the contents of a string or its builder, a number, an enum constant or a `Class`. */
export function summarize(inspector: Inspector, id: number, longest = LONGEST_STRING): string | undefined {
  const { vm, ids, objects } = inspector;
  const type = objects.classOf(id);
  const field = (holder: string, name: string): JavaValue =>
    objects.getField(id, vm.objects.fieldOf(vm.classes.boot(holder), name));
  // An object whose constructor has not run yet has null in these fields.
  const reference = (holder: string, name: string): number => (field(holder, name) as { id: number }).id;
  if (objects.isA(id, 'java/lang/String')) {
    if (reference('java/lang/String', 'value') === 0) return undefined;
    return quote(objects.text(id), longest);
  }
  if (objects.isA(id, 'java/lang/AbstractStringBuilder'))
    return quote(builderText(vm, ids.require(id), longest), longest);
  if (type.name === 'java/math/BigInteger' || type.name === 'java/math/BigDecimal') {
    const text = (type.name === 'java/math/BigInteger' ? bigInteger : bigDecimal)(vm, ids.require(id))?.toString();
    return text && text.length > longest ? `${text.slice(0, longest)}…` : text;
  }
  if (objects.isA(id, 'java/lang/Class')) return `${sourceName(vm.mirrors.classOf(ids.require(id)))}.class`;
  if (objects.isA(id, 'java/lang/Enum')) {
    const name = reference('java/lang/Enum', 'name');
    return name === 0 ? undefined : objects.text(name);
  }
  return BOXES.test(type.name) ? viewValue(inspector, field(type.name, 'value')).text : undefined;
}

/** Whether its text in a {@link ValueView} says all that there is to say. */
export function isShownWhole(inspector: Inspector, id: number): boolean {
  return summarize(inspector, id)?.endsWith('…') === false && !isOfProgram(inspector.objects.classOf(id));
}

/** `Point`, or `int[3]`. */
export function objectType({ vm, objects }: Inspector, id: number): string {
  const type = objects.classOf(id);
  const name = withoutPackage(sourceName(type));
  const loader = ownLoaderName(vm, type);
  return (type.isArray ? name.replace('[]', `[${objects.length(id)}]`) : name) + (loader ? ` (${loader})` : '');
}

export function viewValue(inspector: Inspector, value: JavaValue): ValueView {
  if (value.type !== 'L') return { type: typeName(value.type), text: primitiveText(value) };
  const { id } = value;
  if (id === 0) return { type: 'reference', text: 'null' };
  return { type: 'reference', text: summarize(inspector, id) ?? objectType(inspector, id), object: id };
}

/** Its class and message, as `Throwable.toString` gives them unless it is overridden. */
export function describeThrowable(inspector: Inspector, id: number): string {
  checkInspector(inspector);
  const {
    vm: { objects, strings },
    ids,
  } = inspector;
  const throwable = ids.require(id);
  const message = strings.readOptional(objects.getReference(throwable, 'detailMessage'));
  return `${objects.classOf(throwable).externalName}${message === undefined ? '' : `: ${message}`}`;
}
