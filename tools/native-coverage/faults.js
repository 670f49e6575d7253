// What can be wrong with a declaration of a library method.
import { join } from 'node:path';
import { Access, JImage, openFile, parseClass } from './sources.js';

/** A method of one of these may be unknown to the others, so only with all of them can a declaration be called idle. */
export const RELEASES = [17, 21, 25];

/** For each declaration, its method in each JDK that has it. */
function methodsOf(declarations, jdks) {
  const found = new Map(declarations.map((declaration) => [declaration, []]));
  for (const { home } of jdks) {
    const image = new JImage(openFile(join(home, 'lib/modules')));
    const classes = new Map();
    for (const [{ className, name, descriptor, isStatic }, methods] of found) {
      if (!classes.has(className)) {
        const file = image.find(className);
        classes.set(className, file ? parseClass(file.bytes).methods : []);
      }
      const isIt = (info) =>
        info.name === name && info.descriptor === descriptor && Boolean(info.accessFlags & Access.Static) === isStatic;
      methods.push(...classes.get(className).filter(isIt));
    }
    image.close();
  }
  return found;
}

/** A line for each fault. */
export function faultsOf(declarations, jdks) {
  const hasAllReleases = RELEASES.every((release) => jdks.some(({ feature }) => feature === release));
  const methods = methodsOf(declarations, jdks);
  const real = declarations.filter((declaration) => methods.get(declaration).length > 0);
  const faults = new Set();
  const seen = new Set();
  for (const declaration of declarations) {
    const { className, name, descriptor, isStatic, method, effects, entry, source } = declaration;
    const report = (fault) => faults.add(`${isStatic ? 'static ' : ''}${method} ${fault}`);
    if (effects.length > 1) report(`has a body under each of ${effects.join(' and ')}`);
    if (effects.length === 0 && !entry.intrinsic) report('has no body');
    const hasBytecode = methods.get(declaration).map(({ accessFlags }) => (accessFlags & Access.Native) === 0);
    if (hasBytecode.length === 0) {
      // Of several classes that are declared together, each needs some of the methods, and each method some class.
      const siblings = real.filter((other) => other.source === source);
      const isShared =
        siblings.some((other) => other.className === className) &&
        siblings.some((other) => other.name === name && other.descriptor === descriptor && other.entry === entry);
      if (hasAllReleases && !isShared) report('matches no method of any installed JDK');
      continue;
    }
    if (seen.has(`${isStatic} ${method}`)) report('is declared twice');
    seen.add(`${isStatic} ${method}`);
    // A body alone may be for the releases in which the method is native.
    const isIdle = hasAllReleases && hasBytecode.every(Boolean);
    if (entry.reason === undefined && (isIdle || (entry.intrinsic && hasBytecode.includes(true))))
      report('has bytecode, and no reason');
  }
  return [...faults];
}
