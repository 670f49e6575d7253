export * from './arithmetic.ts';
export type { Intrinsic, IntrinsicContext } from './intrinsic.ts';
export * from './intrinsics.ts';
export * from './objects.ts';
export * from './prepared-code.ts';
export * from './support.ts';
export { remainder } from './exact-arithmetic.ts';
export * from './runs.ts';
