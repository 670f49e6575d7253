import { decodeModifiedUtf8 } from '@tazza/classfile';
import { fromCodeUnits } from '@tazza/loader';

/** The first bytes of NUL and of a surrogate, which standard UTF-8 does not have. */
const MODIFIED_FORMS = [0xc0, 0xed];
const FIRST_OF_FOUR = 0xf0;

/** JNI asks for modified UTF-8, but libraries also pass the standard kind. */
export function decodeUtf8(bytes: Uint8Array): string {
  let highest = 0;
  for (let i = 0; i < bytes.length; i++) if (bytes[i] > highest) highest = bytes[i];
  if (highest < 0x80) return fromCodeUnits(bytes);
  if (highest < FIRST_OF_FOUR && MODIFIED_FORMS.some((byte) => bytes.includes(byte))) return decodeModifiedUtf8(bytes);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.slice());
}
