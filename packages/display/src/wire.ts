// A message as bytes: its fields in JSON, and if it has `data`, a zero byte and that.

/** The code with which the server closes the socket of a tab when another one connects. */
export const REPLACED = 4000;
/** That the user can bring in. */
export const LARGEST_FILE: number = 128 * 2 ** 20;

export function encode(message: object): Uint8Array<ArrayBuffer> {
  const { data, ...fields } = message as { data?: Uint8Array };
  const json = new TextEncoder().encode(JSON.stringify(fields));
  const bytes = new Uint8Array(json.length + (data ? 1 + data.length : 0));
  bytes.set(json);
  if (data) bytes.set(data, json.length + 1);
  return bytes;
}

/** Undefined if the bytes are no message. */
export function decode(bytes: Uint8Array): object | undefined {
  const end = bytes.indexOf(0);
  try {
    const fields: unknown = JSON.parse(new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end)));
    if (typeof (fields as { type?: unknown }).type !== 'string') return undefined;
    return { ...(fields as object), ...(end >= 0 && { data: bytes.subarray(end + 1) }) };
  } catch {
    return undefined;
  }
}
