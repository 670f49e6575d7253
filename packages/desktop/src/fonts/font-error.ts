/** A font's data contradicts itself, or passes a limit. */
export class FontError extends Error {}

/** Gives `otherwise` if `read` meets broken data. A `DataView` throws `RangeError` when it is read past its end. */
export function unlessBroken<T, U>(read: () => T, otherwise: U): T | U {
  try {
    return read();
  } catch (error) {
    if (error instanceof FontError || error instanceof RangeError) return otherwise;
    throw error;
  }
}
