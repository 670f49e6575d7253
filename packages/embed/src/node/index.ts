export { declareJars } from './declare-jars.ts';
export { EmbeddedHost } from './embedded-host.ts';
export { grantsOf } from './policy/grants.ts';
export { metaspaceOf, nativeSizeOf } from './policy/limits.ts';
