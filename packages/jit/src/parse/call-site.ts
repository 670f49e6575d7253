import type { ObjectReference } from '@tazza/heap-gc';
import { ClassRecord, type JavaClass } from '@tazza/loader';
import type { CallSite } from '@tazza/semantics';
import { Op, Type } from '@tazza/wasm';
import { Exit, type Lowering, type Node } from '../graph/ir.ts';
import { Lowerings } from '../lowerings.ts';
import type { Frame } from './frame.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { newArray, newInstance } from './heap-access.ts';

const CLASS = 'java/lang/Class';

/** What an intrinsic's `specialize` may ask of the graph, and add to it, at one call. */
export class GraphCallSite implements CallSite {
  private readonly b: GraphBuilder;
  private readonly caller: Frame | undefined;
  /** Under which a failed guess is remembered. */
  private readonly key: number;
  private exit: Exit | undefined;

  constructor(b: GraphBuilder, caller: Frame | undefined, key: number) {
    this.b = b;
    this.caller = caller;
    this.key = key;
  }

  /** Once this is taken, the call is compiled as an ordinary one. */
  get failure(): Exit {
    const { state } = this.b.exitFor('failed guard');
    if (this.exit?.state !== state) this.exit = Object.assign(new Exit(state, 'failed intrinsic'), { key: this.key });
    return this.exit;
  }

  int(value: number): Node {
    return this.b.graph.int(value);
  }

  object(object: ObjectReference): Node {
    return this.b.object(object);
  }

  operation(op: Op, ...inputs: Node[]): Node {
    return this.b.operation(op, Type.I32, ...inputs);
  }

  not(condition: Node): Node {
    return this.b.not(condition);
  }

  isConstantObject(value: Node): boolean {
    return value.kind === 'object';
  }

  constantClass(mirror: Node): JavaClass | undefined {
    return mirror.kind === 'object' && mirror.javaClass.name === CLASS
      ? this.b.vm.mirrors.classOf(mirror.address)
      : undefined;
  }

  exactClassOf(object: Node): JavaClass | undefined {
    return this.b.exactClassOf(object);
  }

  sensitiveCaller(): JavaClass | undefined {
    const { caller } = this;
    return caller?.method.isCallerSensitive ? caller.caller?.frame.method.holder : undefined;
  }

  mirrorOf(object: Node): Node {
    const { b } = this;
    const word = b.classOf(object);
    if (word.kind === 'constant') return b.object((word.recordOf as JavaClass).mirror);
    return b.narrow(b.markNonNull(b.macro(Lowerings.mirror, Type.I32, 'pure', [word])), b.vm.classes.boot(CLASS));
  }

  lengthOf(array: Node): Node {
    return this.b.lengthOf(array);
  }

  instanceOf(object: Node, type: JavaClass, ifNull: 0 | 1): Node {
    return this.b.instanceOf(object, type, ifNull);
  }

  newInstance(type: JavaClass): Node {
    return newInstance(this.b, type);
  }

  newArray(component: JavaClass, length: Node): Node | undefined {
    const { b } = this;
    return component.word(ClassRecord.arrayClass) === 0
      ? undefined
      : newArray(b, b.vm.classes.arrayOf(component), length);
  }

  changeArrays(emit: Lowering, ...inputs: Node[]): Node {
    return this.b.macro(emit, undefined, 'arrays', inputs);
  }

  assume(condition: Node): void {
    this.b.guard(condition, this.failure);
  }

  leaveIfLong(isLong: Node): void {
    this.b.guard(this.b.not(isLong), this.b.exitFor('long run'));
  }
}
