import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loader, loaderNode } from './packages.js';

const SUFFIX = '.class';

/** The classes of the sources in `seeds`, by name. */
export function compileSeeds(home, folder) {
  const sources = ['Classic', 'Modern'].map((name) => fileURLToPath(new URL(`seeds/${name}.java`, import.meta.url)));
  const output = join(folder, 'seeds');
  execFileSync(join(home, 'bin/javac'), ['-g', '-parameters', '--release', '17', '-d', output, ...sources]);
  const files = readdirSync(output).sort();
  return new Map(files.map((file) => [file.slice(0, -SUFFIX.length), readFileSync(join(output, file))]));
}

/** The classes of these jars, by name. */
export function readJars(home, paths) {
  const classes = new Map();
  for (const path of paths.toReversed()) {
    const jar = new loader.JarSource(loaderNode.openFile(path), path);
    const listing = execFileSync(join(home, 'bin/jar'), ['tf', path], { encoding: 'utf8', maxBuffer: Infinity });
    for (const entry of listing.split(/\r?\n/)) {
      if (!entry.endsWith(SUFFIX) || entry.startsWith('META-INF/')) continue;
      classes.set(entry.slice(0, -SUFFIX.length), jar.entry(entry));
    }
    jar.close();
  }
  return classes;
}
