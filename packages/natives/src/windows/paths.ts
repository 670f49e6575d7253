// Windows' paths as text: "File path formats on Windows systems" in Microsoft's documentation.

/** A drive or a server's share, with or without the prefix of a long path. */
const ROOT = /^(?:(?:\\\\\?\\)?[a-z]:|\\\\(?:\?\\UNC\\)?[^\\]+\\[^\\]+)/i;
export const NULL_DEVICE = '\\\\.\\NUL';

/** `C:\` or `\\server\share\`, or nothing for a path that has neither. */
export function rootOf(path: string): string {
  const root = ROOT.exec(path)?.[0];
  return root ? `${root}\\` : '';
}

/** Of a full path. A root is its own parent. */
export function parentOf(path: string): string {
  const root = rootOf(path);
  const end = path.lastIndexOf('\\');
  return end < root.length ? root : path.slice(0, end);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('\\') + 1);
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('\\') ? folder + name : `${folder}\\${name}`;
}

export function isSameName(a: string, b: string): boolean {
  return a.toUpperCase() === b.toUpperCase();
}

/** `GetFullPathName`. The working directory of any other drive is its root. */
export function fullPath(given: string, workingDirectory: string): string {
  const path = given.replaceAll('/', '\\');
  const ownRoot = rootOf(workingDirectory);
  const root = rootOf(path) || ownRoot;
  const rest = path.replace(ROOT, '');
  const isRelative = !rest.startsWith('\\') && !path.startsWith('\\') && isSameName(root, ownRoot);
  const names: string[] = [];
  for (const name of `${isRelative ? workingDirectory.replace(ROOT, '') : ''}\\${rest}`.split('\\')) {
    if (name === '..') names.pop();
    else if (name !== '.' && name !== '') names.push(name);
  }
  return root + names.join('\\').replace(/[. ]+$/, '');
}

/** Node spells every path as a long one, in which `NUL` would be the name of a file that Explorer cannot delete. */
export function hostPath(path: string): string {
  return /(^|[\\:])nul$/i.test(path) ? NULL_DEVICE : path;
}
