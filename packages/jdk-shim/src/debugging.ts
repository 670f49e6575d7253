import { checkJdk } from './arguments.ts';
import type { Jdk } from './properties.ts';

/** What JDWP says of the release. `@tazza/jdwp` declares the same, as a part of its `Target`. */
export function jdwpRelease(jdk: Jdk): {
  feature: number;
  version: string;
  isWaitContention: boolean;
} {
  checkJdk(jdk);
  const { feature, runtimeVersion } = jdk;
  return { feature, version: /^[\d.]*/.exec(runtimeVersion)?.[0] ?? '', isWaitContention: feature < 23 };
}
