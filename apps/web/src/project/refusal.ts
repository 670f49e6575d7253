/** Something that the user gave cannot be used. The message says why. */
export class Refusal extends Error {}

/** For a module that is loaded on use. */
export function orOffline<T>(loading: Promise<T>): Promise<T> {
  return loading.catch(() => {
    throw new Refusal('A part of the site could not be downloaded. Check the connection, and reload the page.');
  });
}

/** Names a few, or counts many. */
export function listed(paths: readonly string[]): string {
  return paths.length > 4 ? `${paths.length.toLocaleString('en')} files` : paths.join(', ');
}
