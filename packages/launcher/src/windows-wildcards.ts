// No shell of Windows expands `*.java`, so there `java` does that for a program's arguments.
import { readdirSync } from 'node:fs';

/** The paths that an argument matches, by `*` and `?` in its last name and in any case, or else the argument itself. */
export function expandArgument(argument: string): string[] {
  const [, folder, name] = /^(.*[/\\:]|)(.*)$/s.exec(argument) as RegExpExecArray;
  if (!/[*?]/.test(name) || argument.startsWith('-')) return [argument];
  const source = name.replace(/\*+|[\^$.?+()[\]{}|]/g, (text) =>
    text === '?' ? '.' : text[0] === '*' ? '.*' : `\\${text}`,
  );
  const pattern = new RegExp(`^${source}$`, 'is');
  let names: string[] = [];
  try {
    names = readdirSync(folder || '.').filter((found) => pattern.test(found));
  } catch {
    // Then it was no path.
  }
  return names.length === 0 ? [argument] : names.map((found) => folder + found);
}
