// One WebSocket carries one TCP connection. Its URL has the `host` and the `port`. A binary message is data, and a text
// message is a `Signal` in JSON. Neither side may have more than a window of data that the other has not `taken`.

export const RELAY_PROTOCOL = 'tazza-relay-1';

export type Signal =
  // The relay has connected, or could not.
  | { type: 'open' }
  | { type: 'refused'; code: string; message: string }
  | { type: 'taken'; count: number }
  // TCP's FIN and RST.
  | { type: 'end' }
  | { type: 'reset' };

/** Undefined if the text is no signal. */
export function parseSignal(text: string): Signal | undefined {
  try {
    const signal = JSON.parse(text) as Signal;
    if (signal.type === 'taken') return Number.isSafeInteger(signal.count) && signal.count > 0 ? signal : undefined;
    return ['open', 'refused', 'end', 'reset'].includes(signal.type) ? signal : undefined;
  } catch {
    return undefined;
  }
}
