// Eager resolution (JVMS 5.4): what running each instruction of a class would resolve, short of running Java code.

import { instructionLength, Opcode, parseMethodDescriptor, ReferenceKind, Tag, u2 } from '@tazza/classfile';
import type { Task } from '../errors.ts';
import { checkFieldUse, checkInstantiable, checkStaticness } from '../instruction-checks.ts';
import type { JavaClass, Method } from '../java-class.ts';
import type { Linker } from '../linking.ts';
import type { Resolver } from '../resolver.ts';

/** An instruction or exception handler that names a constant, and the work of linking it. */
export interface Reference {
  bci: number;
  link: Task<unknown>;
}

/** The method must have been verified, or be trusted. */
export function* referencesOf(resolver: Resolver, linker: Linker, method: Method): Generator<Reference> {
  const { code, holder } = method;
  if (!code) return;
  const { bytecode } = code;
  for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
    const opcode = bytecode[bci];
    const index = opcode === Opcode.ldc ? bytecode[bci + 1] : u2(bytecode, bci + 1);
    if (namesConstant(opcode)) yield { bci, link: linkInstruction(resolver, linker, method, opcode, index) };
  }
  for (const { handler, catchType } of code.handlers) {
    if (catchType) yield { bci: handler, link: resolver.resolveClass(holder, catchType) };
  }
}

function namesConstant(opcode: number): boolean {
  return (
    (opcode >= Opcode.ldc && opcode <= Opcode.ldc2_w) ||
    (opcode >= Opcode.getstatic && opcode <= Opcode.new) ||
    opcode === Opcode.anewarray ||
    opcode === Opcode.checkcast ||
    opcode === Opcode.instanceof ||
    opcode === Opcode.multianewarray
  );
}

/** A class that the instruction would initialize is linked too (JVMS 5.5). */
function* linkInstruction(resolver: Resolver, linker: Linker, method: Method, opcode: number, index: number): Task {
  const from = method.holder;
  if (opcode >= Opcode.getstatic && opcode <= Opcode.putfield) {
    const field = yield* resolver.resolveField(from, index);
    checkFieldUse(from, method, opcode, from.file.pool.memberRef(index).className, field);
    if (opcode <= Opcode.putstatic) yield* linker.link(field.holder);
  } else if (opcode >= Opcode.invokevirtual && opcode <= Opcode.invokeinterface) {
    const isStatic = opcode === Opcode.invokestatic;
    const callee = yield* linkCall(resolver, from, index, isStatic, isStatic || opcode === Opcode.invokespecial);
    if (isStatic) yield* linker.link(callee.holder);
  } else if (opcode === Opcode.new) {
    const type = yield* resolver.resolveClass(from, index);
    checkInstantiable(type);
    yield* linker.link(type);
  } else {
    // A set visits what is added meanwhile, and only once: dynamic constants may name each other in a circle.
    const constants = new Set([index]);
    for (const constant of constants) yield* resolveConstant(resolver, from, constant, constants);
  }
}

function* linkCall(
  resolver: Resolver,
  from: JavaClass,
  index: number,
  isStatic: boolean,
  isDirect: boolean,
): Task<Method> {
  const method = yield* resolver.resolveMethod(from, index, isDirect);
  const { classIndex, descriptor } = from.file.pool.memberRef(index);
  checkStaticness(yield* resolver.resolveClass(from, classIndex), method, isStatic);
  if (method.isSignaturePolymorphic) yield* resolveTypes(resolver, from, descriptor);
  return method;
}

/** JVMS 5.4.3.5 and 5.4.3.6. A bootstrap method and its arguments go into `further`. */
function* resolveConstant(resolver: Resolver, from: JavaClass, index: number, further: Set<number>): Task {
  const { pool, bootstrapMethods } = from.file;
  const tag = pool.tag(index);
  if (tag === Tag.Class) {
    yield* resolver.resolveClass(from, index);
  } else if (tag === Tag.MethodType) {
    yield* resolveTypes(resolver, from, pool.methodType(index));
  } else if (tag === Tag.MethodHandle) {
    const { kind, reference } = pool.methodHandle(index);
    const isStatic = kind === ReferenceKind.InvokeStatic;
    if (kind <= ReferenceKind.PutStatic) yield* resolver.resolveField(from, reference);
    else yield* linkCall(resolver, from, reference, isStatic, isStatic || kind === ReferenceKind.InvokeSpecial);
    yield* resolveTypes(resolver, from, pool.memberRef(reference).descriptor);
  } else if (tag === Tag.Dynamic || tag === Tag.InvokeDynamic) {
    const { bootstrap, descriptor } = pool.dynamic(index);
    const { methodHandle, args } = bootstrapMethods[bootstrap];
    for (const constant of [methodHandle, ...args]) further.add(constant);
    yield* resolveTypes(resolver, from, descriptor);
  }
}

function* resolveTypes(resolver: Resolver, from: JavaClass, descriptor: string): Task {
  const { parameters, returnType } =
    descriptor[0] === '(' ? parseMethodDescriptor(descriptor) : { parameters: [], returnType: descriptor };
  for (const type of [...parameters, returnType]) {
    resolver.checkAccess(from, yield* resolver.classes.loadType(from.loader, type));
  }
}
