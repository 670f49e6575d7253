import { u2 } from '../bytes.ts';
import { MajorVersion } from '../constants.ts';
import { ClassFormatError } from '../errors.ts';
import { decodeModifiedUtf8 } from '../modified-utf8.ts';
import type { FormatReader } from './format-reader.ts';

export const LEFT_PARENTHESIS = 0x28;
export const LESS_THAN = 0x3c;
const RIGHT_PARENTHESIS = 0x29;
const DOT = 0x2e;
const SLASH = 0x2f;
const SEMICOLON = 0x3b;
const GREATER_THAN = 0x3e;
const LEFT_BRACKET = 0x5b;
const DOUBLE = 0x44;
const LONG = 0x4a;
const OBJECT = 0x4c;
const VOID = 0x56;
/** A bit for each of the letters BCDFIJSZ, at its position in the alphabet. */
const PRIMITIVES = 0x408065c;

const MAX_DIMENSIONS = 255;
const ILLEGAL = -1;

// What a Utf8 constant has been found fit for.
const CLASS_NAME = 1;
const FIELD_NAME = 2;
const METHOD_NAME = 4;
const FIELD_DESCRIPTOR = 8;
const METHOD_DESCRIPTOR = 16;
/** The slots of a method's parameters are kept above those bits. */
const SLOTS_SHIFT = 8;

/** Checks Utf8 constants as names (JVMS 4.2) and descriptors (JVMS 4.3), each once, and without decoding them. */
export class NameChecker {
  private readonly reader: FormatReader;
  private readonly bytes: Uint8Array;
  private readonly known: Int32Array;
  /** Before Java 5, HotSpot wants names to be Java identifiers. */
  private readonly wantsIdentifiers: boolean;
  private readonly identities = new Map<string, number>();
  /** The bytes of the constant being checked. */
  private start = 0;
  private end = 0;

  constructor(reader: FormatReader) {
    this.reader = reader;
    this.bytes = reader.bytes;
    this.known = new Int32Array(reader.pool.count);
    this.wantsIdentifiers = reader.version < MajorVersion.Java5;
  }

  className(index: number): void {
    if (!this.begin(index, CLASS_NAME)) return;
    const { start, end, reader } = this;
    const isArray = this.bytes[start] === LEFT_BRACKET;
    if ((isArray ? this.endOfType(start) : this.endOfName(start, end, CLASS_NAME)) !== end) {
      reader.fail(`Illegal class name "${reader.pool.utf8(index)}"`);
    }
  }

  fieldName(index: number): void {
    if (this.begin(index, FIELD_NAME) && this.endOfName(this.start, this.end, FIELD_NAME) !== this.end) {
      this.illegalName('field', index);
    }
  }

  methodName(index: number): void {
    if (!this.begin(index, METHOD_NAME) || this.endOfName(this.start, this.end, METHOD_NAME) === this.end) return;
    const name = this.reader.pool.utf8(index);
    if (name !== '<init>' && name !== '<clinit>') this.illegalName('method', index);
  }

  fieldDescriptor(name: number, index: number): void {
    if (this.begin(index, FIELD_DESCRIPTOR) && this.endOfType(this.start) !== this.end) {
      this.illegalDescriptor('Field', name, index);
    }
  }

  /** Returns how many slots the parameters take. `name` is 0 for a MethodType. */
  methodDescriptor(name: number, index: number): number {
    if (!this.begin(index, METHOD_DESCRIPTOR)) return this.known[index] >> SLOTS_SHIFT;
    const { bytes, start, end } = this;
    if (start < end && bytes[start] === LEFT_PARENTHESIS) {
      let slots = 0;
      let at = start + 1;
      for (let next = this.endOfType(at); next !== ILLEGAL; at = next, next = this.endOfType(at)) {
        slots += bytes[at] === LONG || bytes[at] === DOUBLE ? 2 : 1;
      }
      this.known[index] |= slots << SLOTS_SHIFT;
      const isClosed = at < end && bytes[at] === RIGHT_PARENTHESIS;
      if (isClosed && (bytes[at + 1] === VOID ? at + 2 : this.endOfType(at + 1)) === end) return slots;
    }
    this.illegalDescriptor('Method', name, index);
  }

  returnsVoid(descriptor: number): boolean {
    const at = this.reader.pool.offset(descriptor);
    return this.bytes[at + 1 + u2(this.bytes, at)] === VOID;
  }

  isWide(descriptor: number): boolean {
    const first = this.reader.firstByte(descriptor);
    return first === LONG || first === DOUBLE;
  }

  /** Whether a Class constant denotes an array. */
  isArray(classIndex: number): boolean {
    return this.reader.firstByte(u2(this.bytes, this.reader.pool.offset(classIndex))) === LEFT_BRACKET;
  }

  /** A number below 65536 that Utf8 constants share if they hold the same text. */
  identity(index: number): number {
    const text = this.reader.pool.utf8(index);
    const first = this.identities.get(text);
    if (first === undefined) this.identities.set(text, index);
    return first ?? index;
  }

  illegalDescriptor(kind: string, name: number, descriptor: number): never {
    const { pool, name: className } = this.reader;
    const subject = `${kind} "${name ? pool.utf8(name) : 'type'}" in class ${className}`;
    throw new ClassFormatError(`${subject} has illegal signature "${pool.utf8(descriptor)}"`);
  }

  private illegalName(kind: string, index: number): never {
    throw new ClassFormatError(`Illegal ${kind} name "${this.reader.pool.utf8(index)}" in class ${this.reader.name}`);
  }

  /** False if the constant has passed this check before. A failure ends all checking, so it is marked at once. */
  private begin(index: number, use: number): boolean {
    if (this.known[index] & use) return false;
    this.known[index] |= use;
    this.start = this.reader.pool.offset(index) + 2;
    this.end = this.start + u2(this.bytes, this.start - 2);
    return true;
  }

  private endOfType(start: number): number {
    const { bytes, end } = this;
    let at = start;
    while (at < end && bytes[at] === LEFT_BRACKET) at++;
    if (at - start > MAX_DIMENSIONS) this.reader.fail('Array type descriptor has more than 255 dimensions');
    if (at >= end) return ILLEGAL;
    const letter = bytes[at++];
    if (letter !== OBJECT) return letter >> 5 === 2 && PRIMITIVES & (1 << letter) ? at : ILLEGAL;
    const nameEnd = this.endOfName(at, end, CLASS_NAME);
    if (nameEnd !== ILLEGAL && nameEnd < end && bytes[nameEnd] === SEMICOLON) return nameEnd + 1;
    if (!this.wantsIdentifiers && bytes.subarray(at, end).includes(SEMICOLON)) {
      this.reader.fail('Class name is empty or contains illegal character in descriptor');
    }
    return ILLEGAL;
  }

  /** Where the longest name that begins at `start` ends. */
  private endOfName(start: number, end: number, kind: number): number {
    if (this.wantsIdentifiers) return endOfIdentifier(this.bytes, start, end, kind === CLASS_NAME);
    const { bytes } = this;
    let partStart = start;
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte > LEFT_BRACKET) continue;
      if (byte === SLASH) {
        if (kind !== CLASS_NAME || at === partStart) return ILLEGAL;
        partStart = at + 1;
      } else if (byte === SEMICOLON || byte === DOT || byte === LEFT_BRACKET) break;
      else if (kind === METHOD_NAME && (byte === LESS_THAN || byte === GREATER_THAN)) break;
    }
    return at === partStart ? ILLEGAL : at;
  }
}

// Character.isJavaIdentifierStart, and what isJavaIdentifierPart adds to it.
const IDENTIFIER_START = /[\p{L}\p{Nl}\p{Sc}\p{Pc}]/u;
const IDENTIFIER_PART = /[\p{Nd}\p{Mc}\p{Mn}\p{Cf}]|[\0\x7f-\x9f]/u;
const ASCII_PART = /[\w$]/;

function endOfIdentifier(bytes: Uint8Array, start: number, end: number, allowSlash: boolean): number {
  let afterSlash = false;
  for (let at = start; at < end;) {
    const first = bytes[at];
    let size = first < 0x80 ? 1 : first < 0xe0 ? 2 : 3;
    if (allowSlash && first === SLASH) {
      if (afterSlash) return ILLEGAL;
    } else {
      const isPair = first === 0xed && bytes[at + 1] >> 4 === 0xa && at + 6 <= end && bytes[at + 3] === 0xed;
      if (isPair && bytes[at + 4] >> 4 === 0xb) size = 6;
      const character = size === 1 ? String.fromCharCode(first) : decodeModifiedUtf8(bytes, at, at + size);
      const isLegal =
        size === 1
          ? ASCII_PART.test(character) && (at > start || first < 0x30 || first > 0x39)
          : IDENTIFIER_START.test(character) || (at > start && IDENTIFIER_PART.test(character));
      if (!isLegal) return at > start ? at : ILLEGAL;
    }
    afterSlash = first === SLASH;
    at += size;
  }
  return start < end && !afterSlash ? end : ILLEGAL;
}
