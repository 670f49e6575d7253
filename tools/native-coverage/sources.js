import { importSource } from '../import-source.js';

const parts = await importSource(new URL('parts.js', import.meta.url));
export const { Access, JImage, openFile, parseClass, parseMethodDescriptor } = parts;

/** One item for each method that the classes declare. */
export function listDeclarations(classes) {
  return parts.declarationsOf(classes).map((found) => ({
    ...found,
    method: `${found.className}.${found.name}${found.descriptor}`,
    effects: parts.EFFECTS.filter((effect) => found.entry[effect]),
  }));
}

export const declarations = listDeclarations([parts.shimNatives, parts.natives, parts.FOREIGN_NATIVES].flat());
