import type { RuntimeEvents } from '@tazza/runtime';

/** Adds a listener after the one that an event already has. Returns what removes it. */
export function listen<Name extends keyof RuntimeEvents>(
  events: RuntimeEvents,
  name: Name,
  listener: NonNullable<RuntimeEvents[Name]>,
): () => void {
  const earlier = events[name];
  let listeners = [earlier, listener] as (((...args: unknown[]) => void) | undefined)[];
  const both = (...args: unknown[]): void => listeners.forEach((one) => one?.(...args));
  events[name] = both;
  return () => {
    listeners = listeners.slice(0, 1);
    if (events[name] === both) events[name] = earlier;
  };
}

/** The latest of many items. */
export class Recent<T> {
  /** How many there have been. */
  count = 0;
  private readonly ring: T[] = [];
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** Oldest first. */
  get items(): T[] {
    const oldest = this.count % this.capacity;
    return [...this.ring.slice(oldest), ...this.ring.slice(0, oldest)];
  }

  add(item: T): void {
    this.ring[this.count++ % this.capacity] = item;
  }
}
