import { checkFeature } from './arguments.ts';

/** The module and class that compile and run a source file. JEP 458 renamed it in 22. */
export function sourceLauncher(feature: number): string {
  checkFeature(feature);
  return `jdk.compiler/com.sun.tools.javac.launcher.${feature >= 22 ? 'SourceLauncher' : 'Main'}`;
}
