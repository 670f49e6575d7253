import { type Inspector, type JavaClass, statusOf } from '@tazza/inspect';
import { JdwpError } from '../constants.ts';
import type { Reader } from '../reader.ts';

/** A debugger hears of a class when it is prepared, and not before. */
export function preparedClasses(inspector: Inspector): JavaClass[] {
  return inspector.classes().filter((type) => type.isArray || statusOf(type) !== 'loaded');
}

/** 0 asks for all. */
export function readLimit(input: Reader): number {
  const limit = input.int();
  if (limit < 0) throw new JdwpError('ILLEGAL_ARGUMENT');
  return limit || Infinity;
}

/** The id of the object in one of the library's fields, or 0. */
export function referenceIn({ objects }: Inspector, id: number, className: string, name: string): number {
  const value = objects.getFieldNamed(id, className, name);
  return value?.type === 'L' ? value.id : 0;
}

export function textIn(inspector: Inspector, id: number, className: string, name: string): string {
  const text = referenceIn(inspector, id, className, name);
  return text === 0 ? '' : inspector.objects.text(text);
}
