// The ClassFile structure (JVMS 4.1) with nothing interpreted, so that what is read can be written as it was.

import { wrongArgument } from '../arguments.ts';
import type { Attributed } from '../attributes.ts';
import { u2, u4 } from '../bytes.ts';
import { type ClassFile, expectClassFile, MAGIC } from '../class-file.ts';
import type { FieldInfo, MethodInfo } from '../members.ts';
import { ByteSink } from './byte-sink.ts';

export interface RawAttribute {
  nameIndex: number;
  contents: ArrayLike<number>;
}

export interface RawMember {
  accessFlags: number;
  nameIndex: number;
  descriptorIndex: number;
  attributes: RawAttribute[];
}

export interface RawClass {
  minorVersion: number;
  majorVersion: number;
  /** The count, then the entries. */
  pool: ArrayLike<number>;
  accessFlags: number;
  thisClass: number;
  superClass: number;
  interfaces: number[];
  fields: RawMember[];
  methods: RawMember[];
  attributes: RawAttribute[];
}

const POOL_OFFSET = 8;

/**
 * The bytes of a parsed class: the same that it was parsed from, unless members were taken out of its `fields` or
 * `methods`, or reordered. For any other change, use `rewriteClass`.
 */
export function writeClass(file: ClassFile): Uint8Array {
  return writeRawClass(readRawClass(file));
}

export function readRawClass(file: ClassFile): RawClass {
  expectClassFile(file);
  const { bytes, pool, minorVersion, majorVersion, thisClass, superClass } = file;
  const member = (info: FieldInfo | MethodInfo): RawMember => {
    if (info?.file !== file) throw wrongArgument('A member', 'one that was parsed with its class', info);
    const { nameIndex, descriptorIndex, attributesOffset } = info;
    return {
      accessFlags: u2(bytes, attributesOffset - 6),
      nameIndex,
      descriptorIndex,
      attributes: readAttributes(info),
    };
  };
  return {
    minorVersion,
    majorVersion,
    pool: bytes.subarray(POOL_OFFSET, pool.end),
    accessFlags: u2(bytes, pool.end),
    thisClass,
    superClass,
    interfaces: file.interfaceIndexes,
    fields: file.fields.map(member),
    methods: file.methods.map(member),
    attributes: readAttributes(file),
  };
}

export function writeRawClass(raw: RawClass): Uint8Array {
  const head = new ByteSink()
    .s4(MAGIC | 0)
    .u2(raw.minorVersion)
    .u2(raw.majorVersion);
  const body = new ByteSink().u2(raw.accessFlags).u2(raw.thisClass).u2(raw.superClass).indexes(raw.interfaces);
  for (const members of [raw.fields, raw.methods]) {
    body.table(members, ({ accessFlags, nameIndex, descriptorIndex, attributes }) =>
      writeAttributes(body.u2(accessFlags).u2(nameIndex).u2(descriptorIndex), attributes),
    );
  }
  writeAttributes(body, raw.attributes);
  const bytes = new Uint8Array(POOL_OFFSET + raw.pool.length + body.length);
  bytes.set(head.bytes);
  bytes.set(raw.pool, POOL_OFFSET);
  bytes.set(body.bytes, POOL_OFFSET + raw.pool.length);
  return bytes;
}

function readAttributes({ file: { bytes }, attributesOffset }: Attributed): RawAttribute[] {
  const attributes: RawAttribute[] = [];
  for (let left = u2(bytes, attributesOffset), at = attributesOffset + 2; left > 0; left--) {
    const end = at + 6 + u4(bytes, at + 2);
    attributes.push({ nameIndex: u2(bytes, at), contents: bytes.subarray(at + 6, end) });
    at = end;
  }
  return attributes;
}

function writeAttributes(out: ByteSink, attributes: readonly RawAttribute[]): void {
  out.table(attributes, ({ nameIndex, contents }) => out.u2(nameIndex).s4(contents.length).append(contents));
}
