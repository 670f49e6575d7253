import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { provideJavaClasses } from '../../tools/java-classes.js';

export const here = fileURLToPath(new URL('.', import.meta.url));

/** The files that esbuild makes of the sources. It ends the process if they have errors. */
export async function bundleFiles(options) {
  await provideJavaClasses();
  const { outputFiles } = await build({
    absWorkingDir: here,
    bundle: true,
    conditions: ['@tazza/source'],
    // Inlines constants across modules. Names and lines stay, for profiles and stack traces.
    minifySyntax: true,
    legalComments: 'eof',
    write: false,
    ...options,
  }).catch((error) => {
    if (!error.errors) throw error;
    process.exit(1); // esbuild has printed them.
  });
  return outputFiles;
}
