export * from './arithmetic.ts';
export * from './intrinsics.ts';
export * from './objects.ts';
export * from './prepared-code.ts';
export * from './support.ts';
