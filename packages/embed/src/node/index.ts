// TypeScript declarations for Java classes.
export { findJdk } from '@tazza/jdk-shim/node';
export { declareJars } from './declare-jars.ts';

// For whoever starts the VM: its host, and what a policy allows it.
export { EmbeddedHost } from './embedded-host.ts';
export { grantsOf } from './policy/grants.ts';
export { metaspaceOf, nativeSizeOf } from './policy/limits.ts';
