// The compiler with no VM around it. A whole VM loads none of this.
export { type CompiledMethod, compileMethod, type CompileMethodOptions } from './compile-method.ts';

// For writing the classes that it compiles.
export { Access, ClassWriter } from '@tazza/classfile';
