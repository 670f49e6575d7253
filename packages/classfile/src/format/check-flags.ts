// The legal combinations of access flags (JVMS 4.1, 4.5, 4.6). HotSpot holds old classes to fewer of the rules.

import { Access, MajorVersion } from '../constants.ts';
import { ClassFormatError } from '../errors.ts';
import type { FormatReader } from './format-reader.ts';

const { Public, Private, Protected, Static, Final, Super, Synchronized, Volatile, Bridge, Transient } = Access;
const { Native, Interface, Abstract, Strict, Annotation, Enum, Module } = Access;

export function checkClassFlags({ name, version }: FormatReader, flags: number): void {
  if (flags & Module) {
    const message = `${name} is not a class because access_flag ACC_MODULE is set`;
    throw new ClassFormatError(message, 'java/lang/NoClassDefFoundError');
  }
  const forbidden = version < MajorVersion.Java5 ? 0 : flags & Interface ? Super | Enum : Annotation;
  if (flags & forbidden || (flags & Abstract ? flags & Final : flags & Interface)) {
    throw new ClassFormatError(`Illegal class modifiers in class ${name}: ${hex(flags)}`);
  }
}

export function checkFieldFlags({ name, version }: FormatReader, flags: number, inInterface: boolean): void {
  const required = inInterface ? Public | Static | Final : 0;
  let forbidden = flags & Final ? Volatile : 0;
  if (inInterface) forbidden |= version < MajorVersion.Java5 ? Transient : Transient | Enum;
  if ((flags & required) !== required || flags & forbidden || hasTwoVisibilities(flags)) {
    throw new ClassFormatError(`Illegal field modifiers in class ${name}: ${hex(flags)}`);
  }
}

export function checkMethodFlags(reader: FormatReader, flags: number, inInterface: boolean, name: string): void {
  const { version } = reader;
  if (!(inInterface ? suitsInterfaceMethod(flags, version) : suitsClassMethod(flags, version, name === '<init>'))) {
    throw new ClassFormatError(`Method ${name} in class ${reader.name} has illegal modifiers: ${hex(flags)}`);
  }
}

function suitsClassMethod(flags: number, version: number, isConstructor: boolean): boolean {
  if (hasTwoVisibilities(flags)) return false;
  if (!isConstructor) return suitsAbstract(flags, version);
  return !(flags & (Static | Final | Synchronized | Native | Abstract | (version < MajorVersion.Java5 ? 0 : Bridge)));
}

function suitsInterfaceMethod(flags: number, version: number): boolean {
  if (version < MajorVersion.Java8 && (flags & (Public | Abstract)) !== (Public | Abstract)) return false;
  if (version < MajorVersion.Java5) return !(flags & (Static | Final | Native));
  const visibility = flags & (Public | Private | Protected);
  if (visibility !== Public && visibility !== Private) return false;
  return !(flags & (Final | Synchronized | Native)) && suitsAbstract(flags, version);
}

function suitsAbstract(flags: number, version: number): boolean {
  let forbidden = Private | Static | Final | Native;
  if (version >= MajorVersion.Java5) forbidden |= version < MajorVersion.Java17 ? Synchronized | Strict : Synchronized;
  return !(flags & Abstract && flags & forbidden);
}

function hasTwoVisibilities(flags: number): boolean {
  const visibility = flags & (Public | Private | Protected);
  return (visibility & (visibility - 1)) !== 0;
}

function hex(flags: number): string {
  return `0x${flags.toString(16).toUpperCase()}`;
}
