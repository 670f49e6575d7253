import type { MethodName } from '@tazza/inspect/views';

const UNITS = ['bytes', 'KB', 'MB', 'GB'];

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), UNITS.length - 1);
  return `${Number((size / 1024 ** power).toPrecision(4)).toLocaleString('en', { maximumFractionDigits: 1 })} ${UNITS[power]}`;
}

export function count(number: number): string {
  return number.toLocaleString('en');
}

export function plural(number: number, one: string, many = `${one}s`): string {
  return `${count(number)} ${number === 1 ? one : many}`;
}

export function milliseconds(time: number): string {
  return `${time.toLocaleString('en', { maximumFractionDigits: time < 10 ? 1 : 0 })} ms`;
}

export function address(at: number): string {
  return `0x${at.toString(16)}`;
}

export function simpleName(className: string): string {
  return className.slice(className.lastIndexOf('.') + 1);
}

export function methodLabel({ holder, signature }: MethodName): string {
  return `${simpleName(holder.name)}.${signature}`;
}

/** A constant as the disassembler writes it, without the packages. A string stays as it is. */
export function withoutPackages(constant: string): string {
  return constant.startsWith('"') ? constant : constant.replace(/[a-z][a-z\d_]*\//g, '');
}
