import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Access, declarations, JImage, openFile, parseClass } from './sources.js';
import { UNREACHABLE } from './unreachable.js';

const withBodies = new Set(
  declarations.filter(({ effects }) => effects.length > 0).map(({ method, isStatic }) => `${isStatic} ${method}`),
);

/** JVMS 2.9.3. The VM links a call of one of these to other code. */
function isSignaturePolymorphic(className, { accessFlags, descriptor }) {
  const isHolder = /^java\/lang\/invoke\/(Method|Var)Handle$/.test(className);
  return isHolder && (accessFlags & Access.Varargs) !== 0 && descriptor.startsWith('([Ljava/lang/Object;)');
}

function classFilesOf(jdk, module) {
  const command = ['list', '--include', `regex:/${module}/.*\\.class`, join(jdk.home, 'lib/modules')];
  const listing = execFileSync(join(jdk.home, 'bin/jimage'), command, { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return listing.match(/(?<=^ +)\S+\.class$/gm) ?? [];
}

/**
 * Every native method of a module, as `implemented`, `unreachable` with a `reason`, or `missing`.
 * @returns {{ method: string, status: string, reason?: string }[]}
 */
export function nativeCoverage(jdk, module = 'java.base') {
  const image = new JImage(openFile(join(jdk.home, 'lib/modules')));
  const found = [];
  for (const path of classFilesOf(jdk, module)) {
    const className = path.slice(0, -'.class'.length);
    for (const info of parseClass(image.findIn(module, path)).methods) {
      if ((info.accessFlags & Access.Native) === 0) continue;
      const method = `${className}.${info.name}${info.descriptor}`;
      const reason = UNREACHABLE.find(({ methods }) => methods.some((prefix) => method.startsWith(prefix)))?.reason;
      const hasBody = withBodies.has(`${(info.accessFlags & Access.Static) !== 0} ${method}`);
      if (hasBody || isSignaturePolymorphic(className, info)) found.push({ method, status: 'implemented' });
      else found.push(reason ? { method, status: 'unreachable', reason } : { method, status: 'missing' });
    }
  }
  image.close();
  return found;
}
