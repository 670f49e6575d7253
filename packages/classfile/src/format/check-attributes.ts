// What the attribute tables of classes, members, record components and code have in common (JVMS 4.7).

import { firstVersionOf } from '../attributes.ts';
import { Tag } from '../constants.ts';
import type { FormatReader } from './format-reader.ts';

/** The rules and the wording for one kind of attribute table. In a message, `%` stands for the faulty number. */
export interface AttributePlace {
  readonly badName: string;
  /** The attributes that may appear only once. */
  readonly single: readonly string[];
  /** Ends the message about a second one. */
  readonly suffix: string;
  /** Names the place in the message about Synthetic and Deprecated, if it has those. */
  readonly markerPlace?: string;
  readonly badSignatureLength?: string;
  readonly badSignatureIndex?: string;
}

export const ANNOTATED = [
  'Signature',
  'RuntimeVisibleAnnotations',
  'RuntimeInvisibleAnnotations',
  'RuntimeVisibleTypeAnnotations',
  'RuntimeInvisibleTypeAnnotations',
];

/** Reads a table of attributes. `read` either consumes the contents of one, or returns false to have them skipped. */
export function checkAttributes(
  reader: FormatReader,
  place: AttributePlace,
  read?: (name: string, length: number) => boolean,
): void {
  let seen = 0;
  for (let left = reader.u2(); left > 0; left--) {
    reader.need(6);
    const name = reader.pool.utf8(reader.index(Tag.Utf8, place.badName));
    const length = reader.u4();
    if (reader.version < firstVersionOf(name)) {
      reader.take(length);
      continue;
    }
    if (name === 'SourceFile' && place.single.includes(name) && length !== 2) {
      reader.fail('Wrong SourceFile attribute length');
    }
    const position = place.single.indexOf(name);
    if (position >= 0) {
      if (seen & (1 << position)) reader.fail(`Multiple ${name} attributes${isPlain(name) ? '' : place.suffix}`);
      seen |= 1 << position;
    }
    if (name === 'Signature' && place.badSignatureLength) {
      if (length !== 2) reader.fail(place.badSignatureLength.replace('%', String(length)));
      reader.index(Tag.Utf8, place.badSignatureIndex ?? 'Invalid Signature attribute at constant pool index %');
    } else if ((name === 'Synthetic' || name === 'Deprecated') && place.markerPlace) {
      if (length !== 0) reader.fail(`Invalid ${name} ${place.markerPlace} attribute length ${length}`);
    } else if (!read?.(name, length)) {
      reader.take(length);
    }
  }
}

/** The messages about these do not say that they belong to a method. */
function isPlain(name: string): boolean {
  return name === 'Code' || name === 'Exceptions' || name === 'MethodParameters';
}

/** Reads a counted list of Class constants, and returns its size in bytes. */
export function checkClassList(reader: FormatReader, fault: string): number {
  const count = reader.u2();
  reader.need(2 * count);
  for (let left = count; left > 0; left--) reader.index(Tag.Class, fault);
  return 2 + 2 * count;
}
