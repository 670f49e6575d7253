export { ByteWriter } from './bytes.ts';
export { Code, type Expr, type FunctionRef, type Label, type Local, type Signature } from './code.ts';
export * from './expressions.ts';
export { type DefinedFunction, ModuleBuilder } from './module.ts';
export { Op, Type } from './opcodes.ts';
