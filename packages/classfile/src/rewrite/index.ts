export { ClassEditor, computeFrames, rewriteClass, type RewriteOptions } from './class-editor.ts';
export type { CodeBody } from './code/fragment.ts';
export { RewriteError } from './errors.ts';
export type { Instruction } from './instruction.ts';
export { rewriteJar, writeJar } from './jar.ts';
export type { MemberEditor } from './member-editor.ts';
export type { MethodEditor } from './method-editor.ts';
