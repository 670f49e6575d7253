import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { loader } from './packages.js';
import { createLoader, refusal } from './tazza.js';

/**
 * Format-checks, loads and verifies the JDK's own classes, which a VM would trust.
 * @param {{ home: string, feature: number }} jdk
 * @param {string} [prefix] of the names of the classes to take
 */
export function verifyJdk(jdk, prefix = '') {
  const options = { encoding: 'utf8', maxBuffer: Infinity };
  const listing = execFileSync(join(jdk.home, 'bin/jimage'), ['list', join(jdk.home, 'lib/modules')], options);
  const names = [...listing.matchAll(/^\s+(\S+\/\S+)\.class\r?$/gm)]
    .map(([, name]) => name)
    .filter((name) => name.startsWith(prefix));
  const { classes, linker, image } = createLoader(jdk, 'all');
  // The JDK's own classes may depend on its preview features.
  classes.options.enablePreview = true;
  const failures = [];
  for (const name of names) {
    try {
      loader.runNow(linker.link(classes.boot(name)));
    } catch (error) {
      failures.push({ name, ...refusal(error) });
    }
  }
  image.close();
  return { count: names.length, failures };
}
