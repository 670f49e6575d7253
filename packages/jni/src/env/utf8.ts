import { decodeModifiedUtf8 } from '@tazza/classfile';
import { fromCodeUnits } from '@tazza/loader';

/** The first bytes of NUL and of a surrogate, which standard UTF-8 does not have. */
const MODIFIED_FORMS = [0xc0, 0xed];
const FIRST_OF_FOUR = 0xf0;

/** Whether the bytes are the same in modified UTF-8 as in Latin-1. */
export function isPlainAscii(bytes: Uint8Array): boolean {
  for (let i = 0; i < bytes.length; i++) if (bytes[i] === 0 || bytes[i] > 0x7f) return false;
  return true;
}

/** JNI asks for modified UTF-8, but libraries also pass the standard kind. */
export function decodeUtf8(bytes: Uint8Array): string {
  if (isPlainAscii(bytes)) return fromCodeUnits(bytes);
  const isModified = bytes.some((byte) => MODIFIED_FORMS.includes(byte)) && bytes.every((byte) => byte < FIRST_OF_FOUR);
  if (isModified) return decodeModifiedUtf8(bytes);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.slice());
}
