export { ClassVerifier, verifyClass, verifyMethod } from './class-verifier.ts';
export type { ClassHierarchy, ClassInfo } from './hierarchy.ts';
export { VerifyError } from './verify-error.ts';
