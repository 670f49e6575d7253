// What comes out of a sandbox is data, and must stay so. Two of the page's libraries would take some data for more.

/** Preact takes an object whose `constructor` is undefined for an element, with whatever HTML it says. */
const BARRED_KEYS = ['constructor', '__proto__'];

/** Comlink lets the far side walk from a callback to `Function`. Calling it, and letting go of it, are all that is needed. */
function isMeddling(message: unknown): boolean {
  if (typeof message !== 'object' || message === null) return false;
  const { type, path } = message as { type?: unknown; path?: unknown };
  if (type === 'APPLY') return !Array.isArray(path) || path.length > 0;
  return type === 'GET' || type === 'SET' || type === 'CONSTRUCT' || type === 'ENDPOINT';
}

function copyOf(message: unknown, replace: (port: MessagePort) => MessagePort): unknown {
  const copies = new Map<unknown, unknown>();
  const copy = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (!copies.has(value)) copies.set(value, copyAnew(value));
    return copies.get(value);
  };
  const copyAnew = (value: object): unknown => {
    if (value instanceof MessagePort) return replace(value);
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof Blob) return value;
    if (value instanceof Error) return new Error(value.message);
    if (Array.isArray(value)) return Array.from(value, copy);
    if (value instanceof Set) return new Set(Array.from(value, copy));
    if (value instanceof Map) return new Map(Array.from(value, ([key, it]) => [copy(key), copy(it)]));
    // A project may have a file of such a name, and a file is no element.
    const entries = Object.entries(value).filter(
      ([key, it]) => !BARRED_KEYS.includes(key) || typeof it === 'string' || ArrayBuffer.isView(it),
    );
    return Object.fromEntries(entries.map(([key, it]) => [key, copy(it)]));
  };
  return copy(message);
}

/** Joins a port of the page's to one that a sandbox writes to, and likewise every port that is sent over them. */
export function relay(page: MessagePort, sandbox: MessagePort): void {
  const forward = (message: unknown, to: MessagePort, join: (sent: MessagePort, own: MessagePort) => void): void => {
    const ports: MessagePort[] = [];
    const copy = copyOf(message, (sent) => {
      const { port1, port2 } = new MessageChannel();
      join(sent, port1);
      ports.push(port2);
      return port2;
    });
    to.postMessage(copy, ports);
  };
  page.onmessage = ({ data }) => forward(data, sandbox, relay);
  sandbox.onmessage = ({ data }) => isMeddling(data) || forward(data, page, (sent, own) => relay(own, sent));
}
