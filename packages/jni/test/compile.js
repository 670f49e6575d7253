import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const source = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Builds `NAME.c` as `libNAME.so` in a folder, against the headers of a JDK. */
export function compileLibraries(home, folder, names) {
  const headers = [`-I${home}/include`, `-I${home}/include/linux`];
  for (const name of names) {
    const output = join(folder, `lib${name}.so`);
    const linked = name === 'waiting' ? [join(folder, 'libthreads.so')] : [];
    execFileSync('gcc', ['-shared', '-fPIC', '-pthread', ...headers, '-o', output, source(`${name}.c`), ...linked]);
  }
}
