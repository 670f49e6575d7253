/** A browser keeps six connections to a host. */
const AT_ONCE = 4;

/** @param size is checked unless it is 0, so that a network's login page is not taken for the file */
export async function download(url: string, size = 0): Promise<Blob> {
  const fail = (reason: string): never => {
    throw new Error(`could not download ${url} (${reason})`);
  };
  const unreachable = (): never => fail('the network or the server is down');
  const response = await fetch(url).catch(unreachable);
  if (!response.ok) fail(`HTTP status ${response.status}`);
  const blob = await response.blob().catch(unreachable);
  return size === 0 || blob.size === size ? blob : fail('it is damaged');
}

/** A few at a time. The first failure ends it. */
export async function eachAtOnce<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.toReversed();
  const takeTurns = async (): Promise<void> => {
    while (queue.length > 0) await work(queue.pop() as T);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, takeTurns)).finally(() => (queue.length = 0));
}

/** Of all that the service worker has kept. */
export async function keptUrls(): Promise<Set<string>> {
  const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
  return new Set(requests.flat().map(({ url }) => url));
}
