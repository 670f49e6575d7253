// One bundle, so that the packages agree on what a ClassFile is.
export * as classfile from '../../packages/classfile/src/index.ts';
export { Memory } from '../../packages/heap-gc/src/memory.ts';
export * as loader from '../../packages/loader/src/index.ts';
export * as loaderNode from '../../packages/loader/src/node/index.ts';
export * as verifier from '../../packages/verifier/src/index.ts';
