// With classes from a class path
export { hierarchyOf, UnloadableClassError } from './class-path-hierarchy.ts';
export { type JarOptions, type JarReport, verifyJar } from './verify-jar.ts';

// With classes from anywhere, such as a VM's loaders
export { ClassVerifier, verifyClass, verifyMethod } from './class-verifier.ts';
export type { ClassHierarchy, ClassInfo } from './hierarchy.ts';
export { VerifyError } from './verify-error.ts';
