/** Even the reserve is full. */
export class HeapExhausted extends Error {
  override readonly name = 'HeapExhausted';
}

/** A collector could not be loaded, threw, or damaged the heap. The message names it. */
export class CollectorError extends Error {
  override readonly name = 'CollectorError';
}

export function blame(
  { name, origin }: { name: string; origin?: string },
  action: string,
  cause: unknown,
): CollectorError {
  if (cause instanceof CollectorError) return cause;
  const reason = cause instanceof Error ? cause.message : String(cause);
  const collector = origin === undefined ? name : `${name} (${origin})`;
  return new CollectorError(`collector ${collector} failed ${action}: ${reason}`, { cause });
}
