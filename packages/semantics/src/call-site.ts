// What a declaration sees of a compiler's graph, at one call of its method.
import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import type { Expr, Op, Type } from '@tazza/wasm';
import type { Support } from './support.ts';

/** A node of the compiler's graph. Only a {@link CallSite} can look into it. */
export interface GraphValue {
  readonly type: Type | undefined;
}

/** Asks what the compiler knows of values, and adds nodes where the call was. */
export interface CallSite {
  int(value: number): GraphValue;
  object(object: ObjectReference): GraphValue;
  /** One Wasm instruction that gives an `i32`. */
  operation(op: Op, ...inputs: GraphValue[]): GraphValue;
  not(condition: GraphValue): GraphValue;

  isConstantObject(value: GraphValue): boolean;
  /** The class that a constant `Class` object stands for. */
  constantClass(mirror: GraphValue): JavaClass | undefined;
  /** The object's class, if the compiler knows it. */
  exactClassOf(object: GraphValue): JavaClass | undefined;
  /** If the call is in a caller-sensitive method that is inlined, the class that calls that. */
  sensitiveCaller(): JavaClass | undefined;

  /** The `Class` object of an object that is not null. */
  mirrorOf(object: GraphValue): GraphValue;
  lengthOf(array: GraphValue): GraphValue;
  instanceOf(object: GraphValue, type: JavaClass, ifNull: 0 | 1): GraphValue;
  /** As `new`, of a class that is initialized. */
  newInstance(type: JavaClass): GraphValue;
  /** As `anewarray`. Undefined if the array's class is not loaded. */
  newArray(component: JavaClass, length: GraphValue): GraphValue | undefined;
  /** Code that gives no value, changes only elements of arrays, and cannot fail. */
  changeArrays(emit: (support: Support, ...inputs: Expr[]) => Expr, ...inputs: GraphValue[]): GraphValue;

  /** A guess. If it ever fails, the interpreter makes the call, which is next compiled as an ordinary one. */
  assume(condition: GraphValue): void;
  /** Leaves this one call to the interpreter if its work would keep other threads waiting. */
  leaveIfLong(isLong: GraphValue): void;
}

/** Gives the call's result, or any value for `void`. Undefined, with nothing built, leaves the call as it is. */
export type Specialization = (site: CallSite, ...args: GraphValue[]) => GraphValue | undefined;
