/** How many code units go to one `String.fromCharCode` call, whose arguments take stack space. */
const CHUNK = 4096;

/** Decodes the class file's form of UTF-8 (JVMS 4.4.7), in which each UTF-16 code unit is encoded alone. */
export function decodeModifiedUtf8(bytes: Uint8Array, start = 0, end = bytes.length): string {
  let text = '';
  let units: number[] = [];
  for (let at = start; at < end;) {
    const first = bytes[at++];
    if (first < 0xc0) units.push(first);
    else if (first < 0xe0) units.push(((first & 0x1f) << 6) | (bytes[at++] & 0x3f));
    else units.push(((first & 0x0f) << 12) | ((bytes[at++] & 0x3f) << 6) | (bytes[at++] & 0x3f));
    if (units.length === CHUNK) {
      text += String.fromCharCode.apply(null, units);
      units = [];
    }
  }
  return text + String.fromCharCode.apply(null, units);
}

export function encodeModifiedUtf8(text: string): Uint8Array {
  const bytes: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit !== 0 && unit < 0x80) bytes.push(unit);
    else if (unit < 0x800) bytes.push(0xc0 | (unit >> 6), 0x80 | (unit & 0x3f));
    else bytes.push(0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
  }
  return new Uint8Array(bytes);
}

/** Whether the range is well-formed. `allowOverlong` admits needlessly long forms, which old compilers wrote. */
export function isModifiedUtf8(bytes: Uint8Array, start: number, end: number, allowOverlong: boolean): boolean {
  for (let at = start; at < end;) {
    const first = bytes[at++];
    if (first === 0) return false;
    if (first < 0x80) continue;
    if (first < 0xc0 || first >= 0xf0) return false;
    const trailing = first < 0xe0 ? 1 : 2;
    if (at + trailing > end) return false;
    let unit = first & 0x1f;
    for (let i = 0; i < trailing; i++) {
      if ((bytes[at] & 0xc0) !== 0x80) return false;
      unit = (unit << 6) | (bytes[at++] & 0x3f);
    }
    const shortest = trailing === 1 ? unit === 0 || unit >= 0x80 : unit >= 0x800;
    if (!shortest && !allowOverlong) return false;
  }
  return true;
}
