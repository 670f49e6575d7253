import { wrongArgument } from '../arguments.ts';
import { type ClassSource, joinSources } from './class-source.ts';
import { JarSource } from './jar.ts';

const VERSIONED = /^META-INF\/versions\/(\d+)\//;

/** A class file in a jar. */
export interface JarClass {
  /** The name of its entry. */
  entry: string;
  /** The jar's classes as this one sees them. */
  siblings(className: string): ClassSource;
}

/** The classes of a jar, without the descriptors of modules. */
export function classesOf(jar: JarSource): JarClass[] {
  if (!(jar instanceof JarSource)) throw wrongArgument('The jar', 'a JarSource, as `openJar` gives', jar);
  const entries = jar.names().filter((name) => name.endsWith('.class') && !/(^|\/)module-info\.class$/.test(name));
  const releases = [...new Set(entries.map(releaseOf))].filter(Boolean).sort((a, b) => b - a);
  return entries.map((entry) => ({
    entry,
    // A class of a multi-release jar sees those of its release and of earlier ones. One under a folder such as
    // `WEB-INF/classes` sees the others there.
    siblings(className) {
      const path = `${className}.class`;
      const earlier = releases.filter((release) => release < releaseOf(entry));
      const own = entry.endsWith(`/${path}`) ? [entry.slice(0, -path.length)] : [];
      const roots = [...own, ...earlier.map((release) => `META-INF/versions/${release}/`), ''];
      return joinSources(roots.map((root) => ({ find: (name) => jar.find(root + name) })));
    },
  }));
}

function releaseOf(entry: string): number {
  return Number(VERSIONED.exec(entry)?.[1] ?? 0);
}
