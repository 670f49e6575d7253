export * from './arithmetic.ts';
export type * from './call-site.ts';
export * from './compiler-support.ts';
export * from './intrinsic.ts';
export * from './objects.ts';
export * from './prepared-code.ts';
export * from './support.ts';
export { fmaDouble, fmaFloat, remainder } from './exact-arithmetic.ts';
export * from './runs.ts';
