import { withStorage } from './storage.ts';

/** `id` is that of a saved project, or of an example. */
export interface Place {
  id: string;
  file: string;
}

const KEY = 'tazza-open-1';

/** A reload goes back to what its own tab had open. A new tab goes to the project that any tab had open last. */
export function rememberPlace({ id, file }: Place, isSaved: boolean): void {
  withStorage(() => {
    for (const storage of isSaved ? [sessionStorage, localStorage] : [sessionStorage])
      storage.setItem(KEY, `${id} ${file}`);
  });
}

/** The likeliest first. */
export function lastPlaces(): Place[] {
  const texts =
    withStorage(() => [sessionStorage, localStorage].flatMap((storage) => storage.getItem(KEY) ?? [])) ?? [];
  return texts.map((text) => ({ id: text.slice(0, text.indexOf(' ')), file: text.slice(text.indexOf(' ') + 1) }));
}
