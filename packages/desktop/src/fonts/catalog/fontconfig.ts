// Reads fontconfig's files (fonts-conf(5)) for the folders that have fonts, and for the families that a name stands for.

import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import type { FileSystem } from '@tazza/natives';
import { namesIn, readFrom, wholeText } from './files.ts';

/** Where a pattern names `family`, and its language starts with `language`, a rule adds `families`. */
interface Rule {
  family: string;
  language: string;
  mode: string;
  families: string[];
}

export interface FontConfig {
  folders: string[];
  rules: Rule[];
}

const ALIAS_MODES = { prefer: 'prepend', accept: 'append', default: 'append_last' };
const MAX_FILES = 1000;
const MAX_FAMILIES = 5000;

/** Case and spaces do not tell families apart. */
export function familyKey(name: string): string {
  return name.toLowerCase().replaceAll(' ', '');
}

export function readFontConfig(
  files: FileSystem,
  environment: Readonly<Record<string, string>>,
  home: string,
): FontConfig {
  const config: FontConfig = { folders: [], rules: [] };
  const base = environment.FONTCONFIG_PATH?.split(':')[0] || '/etc/fonts';
  const seen = new Set<string>();

  const pathOf = (element: XmlElement, file: string, xdg: string): string => {
    const [path, { prefix }] = [element.text.trim(), element.attributes];
    if (prefix === 'xdg') return `${xdg}/${path}`;
    if (path.startsWith('~')) return home + path.slice(1);
    if (path.startsWith('/')) return path;
    if (prefix === 'relative') return file.replace(/[^/]*$/, () => path);
    return element.name === 'include' ? `${base}/${path}` : path;
  };

  function include(path: string): void {
    if (seen.has(path) || seen.add(path).size > MAX_FILES) return;
    for (const name of namesIn(files, path)) if (/^\d.*\.conf$/.test(name)) include(`${path}/${name}`);
    for (const element of childrenOf(rootOf(readFrom(files, path, wholeText())))) {
      if (element.name === 'dir') config.folders.push(pathOf(element, path, dataHome(environment, home)));
      else if (element.name === 'include')
        include(pathOf(element, path, environment.XDG_CONFIG_HOME || `${home}/.config`));
      else if (element.name === 'alias' || element.name === 'match') config.rules.push(...rulesOf(element));
    }
  }

  const first = environment.FONTCONFIG_FILE || 'fonts.conf';
  include(first.startsWith('/') ? first : `${base}/${first}`);
  return config;
}

export function dataHome(environment: Readonly<Record<string, string>>, home: string): string {
  return environment.XDG_DATA_HOME || `${home}/.local/share`;
}

/** The keys of the families that serve `generic` in a language such as `zh-cn`, the best first. */
export function substitute({ rules }: FontConfig, generic: string, language: string): string[] {
  const list = [generic];
  for (const rule of rules) {
    const at = list.indexOf(rule.family);
    if (at < 0 || !`${language}-`.startsWith(rule.language) || list.length > MAX_FAMILIES) continue;
    const place = { prepend_first: 0, append: at + 1, append_last: list.length }[rule.mode] ?? at;
    list.splice(place, rule.mode === 'assign' ? 1 : 0, ...rule.families);
  }
  return list;
}

function rootOf(text: string | undefined): XmlElement | null {
  try {
    return text ? parseXml(text).root : null;
  } catch (error) {
    // Elements that nest without end overflow the stack.
    if (error instanceof XmlError || error instanceof RangeError) return null;
    throw error;
  }
}

function childrenOf(parent: XmlElement | null | undefined, name?: string): XmlElement[] {
  const elements = parent?.children.filter((child) => child instanceof XmlElement) ?? [];
  return elements.filter((element) => name === undefined || element.name === name);
}

function keysIn(parent: XmlElement, name: string): string[] {
  return childrenOf(parent, name)
    .slice(0, MAX_FAMILIES)
    .map((element) => familyKey(element.text.trim()));
}

/** A rule that tests anything but a family and a language is left out. */
function rulesOf(element: XmlElement): Rule[] {
  let [families, language] = [keysIn(element, 'family'), ''];
  if ((element.attributes.target ?? 'pattern') !== 'pattern') return [];
  for (const test of childrenOf(element, 'test')) {
    const { name, compare = 'eq' } = test.attributes;
    if (compare !== 'eq' && compare !== 'contains') return [];
    if (name === 'family') families = keysIn(test, 'string');
    else if (name === 'lang') language = `${keysIn(test, 'string')[0]}-`;
    else return [];
  }
  const edits = [
    ...Object.entries(ALIAS_MODES).flatMap(([name, mode]) =>
      childrenOf(element, name).map((list) => ({ mode, families: keysIn(list, 'family') })),
    ),
    ...childrenOf(element, 'edit')
      .filter(({ attributes }) => attributes.name === 'family')
      .map((edit) => ({ mode: edit.attributes.mode ?? 'assign', families: keysIn(edit, 'string') })),
  ];
  return families.flatMap((family) => edits.map((edit) => ({ family, language, ...edit })));
}
