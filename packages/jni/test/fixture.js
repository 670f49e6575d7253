import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, newFolder } from '@tazza/testkit';
import { provideCompiler } from '../../../tools/setup/programs.js';

export const source = (name) => fileURLToPath(new URL(`programs/${name}`, import.meta.url));

/** Builds each `NAME.c` as `libNAME.so`, against the headers of a JDK, and gives the folder. */
export function compileLibraries({ home }, names) {
  const [gcc, folder] = [provideCompiler(), newFolder()];
  const headers = [`-I${home}/include`, `-I${home}/include/linux`];
  for (const name of names) {
    const output = join(folder, `lib${name}.so`);
    const linked = name === 'waiting' ? [join(folder, 'libthreads.so')] : [];
    execFileSync(gcc, ['-shared', '-fPIC', '-pthread', ...headers, '-o', output, source(`${name}.c`), ...linked]);
  }
  return folder;
}

/** Compiles the programs and libraries, and gives the options that run them. */
export async function prepare(jdk, programs, libraries) {
  const preview = jdk.feature === 21 ? ['--enable-preview'] : [];
  const sources = programs.map((name) => source(`${name}.java`));
  const classes = await compile(sources, { jdk, options: [...preview, '--source', String(jdk.feature)] });
  const path = `-Djava.library.path=${compileLibraries(jdk, libraries)}`;
  return [...preview, '--enable-native-access=ALL-UNNAMED', '-Xmx24m', path, '-cp', classes];
}
