export type RecordLayout<Field extends string> = Readonly<Record<Field | 'SIZE', number>>;

/** The byte offsets of consecutive 4-byte words from `base` on. `SIZE` is where they end. */
export function defineRecord<const Field extends string>(fields: readonly Field[], base = 0): RecordLayout<Field> {
  const offsets = fields.map((field, index) => [field, base + 4 * index]);
  return Object.fromEntries([...offsets, ['SIZE', base + 4 * fields.length]]) as RecordLayout<Field>;
}
