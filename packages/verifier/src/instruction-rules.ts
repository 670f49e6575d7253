import { ARRAY_TYPES, Opcode, OPCODES, Tag, u2, type LocalAccess } from '@tazza/classfile';
import type { Member } from './class-context.ts';
import { FrameMachine } from './frame-machine.ts';
import { depthOf } from './operand-stack.ts';
import { constantIndex } from './static-constraints.ts';
import {
  arrayOf,
  describeType,
  DOUBLE,
  FLOAT,
  INT,
  isArray,
  isNewObject,
  isReference,
  isReturnAddress,
  LONG,
  NULL,
  OBJECT,
  offsetOf,
  referenceComponent,
  THROWABLE,
  typeOf,
  uninitialized,
  UNINITIALIZED_THIS,
  type Type,
} from './types.ts';

/** The arrays that `iaload` to `saload`, and `iastore` to `sastore`, work on. */
const ARRAYS = ['[I', '[J', '[F', '[D', arrayOf(OBJECT), '[B', '[C', '[S'];

/** For `dup` to `dup2_x2`: how many slots it copies, and under how many more it puts them. */
const DUPLICATIONS = [
  [1, 0],
  [1, 1],
  [1, 2],
  [2, 0],
  [2, 1],
  [2, 2],
];

const CONSTANT_TYPES: Readonly<Record<number, Type>> = {
  [Tag.Integer]: INT,
  [Tag.Float]: FLOAT,
  [Tag.Long]: LONG,
  [Tag.Double]: DOUBLE,
  [Tag.Class]: 'java/lang/Class',
  [Tag.String]: 'java/lang/String',
  [Tag.MethodHandle]: 'java/lang/invoke/MethodHandle',
  [Tag.MethodType]: 'java/lang/invoke/MethodType',
};

/**
 * What each instruction requires of the frame and does to it (JVMS 4.10.1.9), for both verifiers. The instruction's
 * static constraints must hold. Control flow is left to the subclasses.
 */
export abstract class InstructionRules extends FrameMachine {
  /** Whether this is type inference, which HotSpot does with an older verifier that differs in a few rules. */
  protected abstract readonly infers: boolean;

  /** Whether the current class may reach a protected member of a superclass through a receiver of this type. */
  protected abstract isOwnKind(receiver: Type): boolean;

  /** Gives an object its class, wherever the frame holds it, once its constructor has been called. */
  protected abstract initialize(object: Type, type: string): void;

  /** Runs a load, a store or `iinc`. */
  protected accessLocal({ slot, type, kind }: LocalAccess): void {
    if (type !== 'A') {
      const primitive = typeOf(type);
      if (kind === 'store') this.setLocal(slot, this.pop(primitive));
      else this.requireLocal(slot, primitive);
      if (kind === 'load') this.push(primitive);
    } else if (kind === 'store') {
      this.setLocal(slot, this.stack && isReturnAddress(this.stack.type) ? this.popSlot() : this.popReference());
    } else {
      const actual = this.context.tree.get(this.locals, slot);
      if (!isReference(actual)) this.badLocal(slot, 'reference type');
      this.pushSlot(actual);
    }
  }

  /** Runs any instruction that uses no local variable, other than `jsr`. */
  protected execute(opcode: number): void {
    if (opcode >= Opcode.new) this.executeObjectInstruction(opcode);
    else if (opcode >= Opcode.invokevirtual) this.invoke(opcode, this.member());
    else if (opcode >= Opcode.getstatic) this.accessField(opcode, this.member());
    else if (opcode >= Opcode.ireturn) this.returnFromMethod(opcode);
    else if (opcode >= Opcode.iadd) this.executeByTable(opcode);
    else if (opcode >= Opcode.pop) this.shuffle(opcode);
    else if (opcode >= Opcode.iastore) this.storeElement(opcode);
    else if (opcode >= Opcode.iaload) this.loadElement(opcode);
    else if (opcode >= Opcode.ldc) this.loadConstant();
    else if (opcode === Opcode.aconst_null) this.pushSlot(NULL);
    else this.executeByTable(opcode);
  }

  /** For instructions whose types the opcode table gives in full. */
  private executeByTable(opcode: number): void {
    const { pops = '', pushes } = OPCODES[opcode];
    for (let i = pops.length - 1; i >= 0; i--) {
      if (pops[i] !== 'A') this.pop(typeOf(pops[i]));
      else if (this.infers && opcode !== Opcode.ifnull && opcode !== Opcode.ifnonnull) this.pop(OBJECT);
      else this.popReference();
    }
    if (pushes) this.push(typeOf(pushes));
  }

  private executeObjectInstruction(opcode: number): void {
    const { bytecode, bci } = this.context;
    switch (opcode) {
      case Opcode.new:
        return this.pushSlot(uninitialized(bci));
      case Opcode.checkcast:
        this.pop(OBJECT);
        return this.pushSlot(this.classOperand());
      case Opcode.instanceof:
        this.pop(OBJECT);
        return this.pushSlot(INT);
      case Opcode.athrow:
        this.pop(THROWABLE);
        return;
      case Opcode.newarray:
        this.pop(INT);
        return this.pushSlot(`[${ARRAY_TYPES[bytecode[bci + 1]]}`);
      case Opcode.anewarray:
        this.pop(INT);
        return this.pushSlot(arrayOf(this.classOperand()));
      case Opcode.multianewarray:
        for (let left = bytecode[bci + 3]; left > 0; left--) this.pop(INT);
        return this.pushSlot(this.classOperand());
      case Opcode.arraylength: {
        const array = this.popReference();
        if (array !== NULL && !isArray(array)) this.badOperand(array, 'array type', badOperandIn(opcode));
        return this.pushSlot(INT);
      }
      default:
        this.executeByTable(opcode);
    }
  }

  private shuffle(opcode: number): void {
    if (opcode <= Opcode.pop2) {
      this.popWholeValues(opcode - Opcode.pop + 1, this.infers);
      return;
    }
    const [count, skipCount] = opcode === Opcode.swap ? [1, 1] : DUPLICATIONS[opcode - Opcode.dup];
    const moved = this.popWholeValues(count, this.infers);
    const skipped = this.popWholeValues(skipCount, this.infers);
    this.pushSlots(moved);
    this.pushSlots(skipped);
    if (opcode !== Opcode.swap) this.pushSlots(moved);
  }

  private pushSlots(topFirst: readonly Type[]): void {
    for (let i = topFirst.length - 1; i >= 0; i--) this.pushSlot(topFirst[i]);
  }

  private loadConstant(): void {
    const { pool } = this.context.owner.file;
    const index = constantIndex(this.context);
    this.push(CONSTANT_TYPES[pool.tag(index)] ?? typeOf(pool.dynamic(index).descriptor));
  }

  private loadElement(opcode: number): void {
    const expected = ARRAYS[opcode - Opcode.iaload];
    const array = this.popArrayAndIndex(opcode, expected);
    if (opcode !== Opcode.aaload) this.push(typeOf(expected[1]));
    else this.pushSlot(typeof array === 'string' ? typeOf(array.slice(1)) : NULL);
  }

  /** Whether a reference suits the array is checked when `aastore` runs. */
  private storeElement(opcode: number): void {
    const expected = ARRAYS[opcode - Opcode.iastore];
    this.pop(opcode === Opcode.aastore ? OBJECT : typeOf(expected[1]));
    this.popArrayAndIndex(opcode, expected);
  }

  private popArrayAndIndex(opcode: number, expected: string): Type {
    this.pop(INT);
    const array = this.popReference();
    if (array === expected || array === NULL || (expected === '[B' && array === '[Z')) return array;
    if (expected[1] === 'L' && typeof array === 'string' && referenceComponent(array)) return array;
    this.badOperand(array, describeType(expected), badOperandIn(opcode));
  }

  private returnFromMethod(opcode: number): void {
    const { context } = this;
    const { returnType } = context;
    if (opcode === Opcode.return) {
      if (returnType !== undefined)
        context.fail('Method expects a return value', `Expected ${describeType(returnType)}.`);
      if (this.thisUninitialized) context.fail('Constructor must call super() or this() before return');
      return;
    }
    const actual = opcode === Opcode.areturn ? this.popReference() : this.pop(typeOf(OPCODES[opcode].pops as string));
    if (returnType === undefined) this.badOperand(actual, 'void', 'Method does not expect a return value');
    if (actual !== returnType) this.requireAssignable(actual, returnType, depthOf(this.stack), 'Bad return type');
  }

  private accessField(opcode: number, field: Member): void {
    const { context } = this;
    const type = field.result as Type;
    const hasReceiver = opcode >= Opcode.getfield;
    if (hasReceiver && !this.infers && isArray(field.owner)) {
      context.fail(
        `Expecting reference to class in class ${context.owner.file.name} at constant pool index ${constantIndex(context)}`,
      );
    }
    const isPut = opcode === Opcode.putfield || opcode === Opcode.putstatic;
    if (isPut) this.pop(type);
    // A constructor may set its own class's fields before it calls `super()`.
    if (opcode === Opcode.putfield && this.stack?.type === UNINITIALIZED_THIS && context.owner.isOwnField(field))
      this.popSlot();
    else if (hasReceiver) this.checkProtected(opcode, field, this.pop(field.owner));
    if (!isPut) this.push(type);
  }

  private invoke(opcode: number, method: Member): void {
    const { parameters, result, owner } = method;
    if (parameters.length > 0) this.context.spend(parameters.length);
    for (let i = parameters.length - 1; i >= 0; i--) this.pop(parameters[i]);
    if (opcode === Opcode.invokevirtual) this.checkProtected(opcode, method, this.pop(owner));
    else if (opcode === Opcode.invokeinterface) this.pop(owner);
    else if (opcode === Opcode.invokespecial) {
      if (method.name === '<init>') this.construct(method);
      else this.popSpecialReceiver(method);
    }
    if (result !== undefined) this.push(result);
  }

  /** The receiver of `invokespecial` must be of the current class. */
  private popSpecialReceiver(method: Member): void {
    const receiver = this.pop(this.context.owner.current);
    if (this.infers) this.requireAssignable(receiver, method.owner, depthOf(this.stack));
  }

  private construct(method: Member): void {
    const { context } = this;
    const { owner } = context;
    const object = this.popReference();
    if (object === UNINITIALIZED_THIS) {
      if (method.owner !== owner.current && method.owner !== owner.file.superName) {
        context.fail(
          'Bad <init> method call',
          `Type ${describeType(method.owner)} is neither this class nor its superclass.`,
        );
      }
      this.initialize(object, owner.current);
      this.thisUninitialized = false;
      return;
    }
    if (!isNewObject(object)) this.badOperand(object, 'uninitialized type', 'Bad operand type when invoking <init>');
    // A stack map may name a `new` that lies ahead, whose operand has not been checked yet.
    const index = u2(context.bytecode, offsetOf(object) + 1);
    const made = owner.file.pool.tag(index) === Tag.Class ? owner.classAt(index) : undefined;
    if (made !== method.owner) {
      context.fail(
        'Call to wrong <init> method',
        `The instruction at ${offsetOf(object)} does not make a ${describeType(method.owner)}.`,
      );
    }
    if (owner.needsProtectedCheck(method) && !this.isOwnKind(method.owner)) {
      this.badOperand(method.owner, describeType(owner.current), 'Bad access to protected <init> method');
    }
    this.initialize(object, method.owner);
  }

  /** JVMS 4.10.1.8. */
  private checkProtected(opcode: number, member: Member, receiver: Type): void {
    const { owner } = this.context;
    if (receiver === owner.current || !owner.needsProtectedCheck(member)) return;
    // The `clone` of an array is public (JLS 10.7).
    if (opcode === Opcode.invokevirtual && member.owner === OBJECT && member.name === 'clone' && isArray(receiver))
      return;
    if (this.isOwnKind(receiver)) return;
    this.badOperand(
      receiver,
      describeType(owner.current),
      `Bad access to protected data in ${OPCODES[opcode].mnemonic}`,
    );
  }

  private member(): Member {
    return this.context.owner.memberAt(constantIndex(this.context));
  }

  private classOperand(): string {
    return this.context.owner.classAt(constantIndex(this.context));
  }
}

function badOperandIn(opcode: number): string {
  return `Bad type on operand stack in ${OPCODES[opcode].mnemonic}`;
}
