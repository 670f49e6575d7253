// Java source as a tree, whose nodes know what simpler source may stand in their place.

/** Stands for the name of the class. */
export const NAME = '$Name';
/** Stands where the declarations of {@link member} go. */
export const MEMBERS = '$Members';

/** A template tag. A value is text, a node, or an array of them. */
export function java(strings, ...values) {
  return { parts: strings.flatMap((text, index) => [text, values[index] ?? ''].flat()), simpler: [] };
}

/** The program must still compile and end with any of the `simpler` in place of `source`. The simplest comes first. */
export function shrinkable(source, ...simpler) {
  return { parts: [source].flat(), simpler };
}

export function commas(items) {
  return java`${items.flatMap((item, at) => (at === 0 ? [item] : [', ', item]))}`;
}

/** A name, which carries its declaration with it. So the class has the member for only as long as something uses it. */
export function member(name, declaration) {
  return java`«${declaration}»${name}`;
}

/** Moves the members of a rendered class to their place, each once and after those that it uses. */
export function hoist(text) {
  const members = new Set();
  let rest = text;
  while (rest.includes('«')) rest = rest.replace(/«([^«»]*)»/g, (_, declaration) => (members.add(declaration), ''));
  return rest.replace(MEMBERS, () => [...members].join('\n'));
}

/** `edits` maps nodes to what replaces them. */
export function render(node, edits = new Map()) {
  if (typeof node !== 'object') return String(node);
  return edits.has(node) ? render(edits.get(node), edits) : node.parts.map((part) => render(part, edits)).join('');
}

/** Each further edit that could be made, as a node and its replacement. */
export function* possibleEdits(node, edits) {
  if (typeof node !== 'object') return;
  if (edits.has(node)) return yield* possibleEdits(edits.get(node), edits);
  for (const replacement of node.simpler) yield [node, replacement];
  for (const part of node.parts) yield* possibleEdits(part, edits);
}

/** Drops empty lines, and indents the others by their braces. */
export function indent(source) {
  let depth = 0;
  const lines = source.split('\n').map((line) => line.trim());
  return lines
    .filter((line) => line !== '')
    .map((line) => {
      if (line.startsWith('}')) depth--;
      const indented = `${'  '.repeat(depth)}${line}\n`;
      if (line.endsWith('{')) depth++;
      return indented;
    })
    .join('');
}
