// Methods of the class library that the compiler knows.
import { Access } from '@tazza/classfile';
import { Shape, ShapeKind } from '@tazza/heap-gc';
import { type Intrinsic, WASM_TYPES } from '@tazza/semantics';
import { ClassRecord, type JavaClass, type Method } from '@tazza/loader';
import { PIECE_BYTES, typeLetter } from '@tazza/runtime';
import { Code, Op, seq, Type } from '@tazza/wasm';
import { Exit, type Node } from '../graph/ir.ts';
import { Lowerings } from '../lowerings.ts';
import type { MethodFacts } from '../method-facts.ts';
import type { Frame } from './frame.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { newArray, newInstance } from './heap-access.ts';
import { callLeaf, LEAF_NATIVES } from './leaf-natives.ts';

interface Site {
  readonly b: GraphBuilder;
  readonly caller: Frame | undefined;
  /** For a guess. If it fails, the call is next compiled as an ordinary one. */
  failure(): Exit;
}

/** Gives the result, or undefined to leave the call as it is. */
type Rule = (site: Site, ...args: Node[]) => Node | undefined;

/** The class that a constant `Class` object stands for. */
function classIn({ vm }: GraphBuilder, mirror: Node): JavaClass | undefined {
  return mirror.kind === 'object' && mirror.javaClass.name === 'java/lang/Class'
    ? vm.mirrors.classOf(mirror.address)
    : undefined;
}

const withClass =
  (rule: (site: Site, type: JavaClass, ...args: Node[]) => Node | undefined): Rule =>
  (site, mirror, ...args) => {
    const type = classIn(site.b, mirror);
    return type && rule(site, type, ...args);
  };
const asks = (question: (type: JavaClass) => boolean): Rule =>
  withClass(({ b }, type) => b.graph.int(Number(question(type))));

const RULES = new Map(
  Object.entries<Rule>({
    'java/lang/Object.getClass': ({ b }, object) => {
      const word = b.classOf(object);
      if (word.kind === 'constant') return b.object((word.recordOf as JavaClass).mirror);
      const mirror = b.macro(Lowerings.mirror, Type.I32, 'pure', [word]);
      return b.narrow(b.markNonNull(mirror), b.vm.classes.boot('java/lang/Class'));
    },
    'java/lang/System.arraycopy': ({ b, failure }, from, fromIndex, to, toIndex, count) => {
      const type = b.exactClassOf(from);
      if (!type?.component?.isPrimitive || b.exactClassOf(to) !== type) return undefined;
      const exit = failure();
      const isBelow = (x: Node, y: Node): Node => b.int(Op.I32LtS, x, y);
      for (const array of [from, to]) b.guard(array, exit);
      b.guard(b.not(isBelow(b.int(Op.I32Or, b.int(Op.I32Or, fromIndex, toIndex), count), b.graph.int(0))), exit);
      b.guard(b.not(isBelow(b.int(Op.I32Sub, b.lengthOf(from), fromIndex), count)), exit);
      b.guard(b.not(isBelow(b.int(Op.I32Sub, b.lengthOf(to), toIndex), count)), exit);
      b.guard(b.not(isBelow(b.graph.int(PIECE_BYTES >> type.elementShift), count)), b.exitFor('long run'));
      const inputs = [from, fromIndex, to, toIndex, count, b.graph.int(type.elementShift)];
      return b.macro(Lowerings.copyElements, undefined, 'arrays', inputs);
    },
    'java/lang/Class.isInstance': withClass(({ b }, type, object) =>
      type.isPrimitive ? undefined : b.instanceOf(object, type, 0),
    ),
    'java/lang/Class.cast': withClass(({ b, failure }, type, object) => {
      if (type.isPrimitive) return undefined;
      b.guard(b.instanceOf(object, type, 1), failure());
      return object;
    }),
    'java/lang/Class.isAssignableFrom': withClass(({ b }, type, mirror) => {
      const other = classIn(b, mirror);
      return other && b.graph.int(Number(other.isSubtypeOf(type)));
    }),
    'java/lang/Class.isArray': asks((type) => type.isArray),
    'java/lang/Class.isPrimitive': asks((type) => type.isPrimitive),
    'java/lang/Class.isInterface': asks((type) => type.isInterface),
    'java/lang/reflect/Array.newArray': withClass(({ b }, type, length) =>
      type.word(ClassRecord.arrayClass) === 0 ? undefined : newArray(b, b.vm.classes.arrayOf(type), length),
    ),
    'jdk/internal/misc/Unsafe.allocateInstance': ({ b }, _, mirror) => {
      const type = classIn(b, mirror);
      const isPlain =
        type?.isInitialized &&
        !type.is(Access.Abstract | Access.Interface) &&
        type.word(Shape.kind) === ShapeKind.Instance;
      return type && isPlain ? newInstance(b, type) : undefined;
    },
    'jdk/internal/util/Preconditions.checkIndex': ({ b, failure }, index, length) => {
      if (index.type !== Type.I32) return undefined;
      const exit = failure();
      b.guard(b.not(b.int(Op.I32LtS, length, b.graph.int(0))), exit);
      b.guard(b.int(Op.I32LtU, index, length), exit);
      return index;
    },
    'java/lang/invoke/MethodHandleImpl.isCompileConstant': ({ b }, object) =>
      b.graph.int(Number(object.kind === 'object')),
    // The caller-sensitive method is inlined, so its caller is known, unless that is a frame that the search skips.
    'jdk/internal/reflect/Reflection.getCallerClass': ({ b, caller }) => {
      const holder = caller?.method.isCallerSensitive ? caller.caller?.frame.method.holder : undefined;
      const maySkip = !holder || /^(java\/lang\/(invoke|reflect)|jdk\/internal\/reflect)\//.test(holder.name);
      return maySkip ? undefined : b.object(holder.mirror);
    },
  }),
);

interface WaysOut {
  fails: boolean;
  allocates: boolean;
  mayBeLong: boolean;
}

const waysOut = new WeakMap<Intrinsic, WaysOut>();

/** Which exits an intrinsic's code takes, found by writing it once. */
function exitsOf({ vm }: GraphBuilder, intrinsic: Intrinsic, argumentCount: number): WaysOut {
  const known = waysOut.get(intrinsic);
  if (known) return known;
  const found = { fails: false, allocates: false, mayBeLong: false };
  const code = new Code({ params: [] }, () => 0);
  const context = {
    heap: vm.heap.fastPaths,
    call: () => seq(),
    fail: () => void (found.fails = true),
    outOfMemory: () => void (found.allocates = true),
    tooLong: () => void (found.mayBeLong = true),
  };
  code.emit(intrinsic.emit(context, ...Array.from({ length: argumentCount }, () => code.local(Type.I32))));
  waysOut.set(intrinsic, found);
  return found;
}

/** Stands in for a call, if the method has a rule or an intrinsic. `caller` is undefined when it is itself compiled. */
export function callIntrinsic(
  b: GraphBuilder,
  caller: Frame | undefined,
  method: Method,
  { intrinsic, qualifiedName }: MethodFacts,
  args: readonly Node[],
): { result: Node | undefined } | undefined {
  // A referent must be read through the collector's barrier, which the method's own code lacks.
  const isWanted = b.environment.optimizations.intrinsics || qualifiedName === 'java/lang/ref/Reference.get';
  if (!method.holder.loader.isBoot || !isWanted) return undefined;
  if (method.isNative && LEAF_NATIVES.test(qualifiedName)) return { result: callLeaf(b, method, args) };
  const rule = RULES.get(qualifiedName);
  if (!rule && !intrinsic) return undefined;
  const key = caller?.wordIndex ?? method.address >>> 2;
  if (b.environment.failedGuesses.has(key)) return undefined;
  const failure = (): Exit => Object.assign(new Exit(b.exitFor('failed guard').state, 'failed intrinsic'), { key });
  const ruled = rule?.({ b, caller, failure }, ...args);
  if (ruled) return { result: method.returnType === 'V' ? undefined : ruled };
  if (!intrinsic) return undefined;

  const type = WASM_TYPES[typeLetter(method.returnType)];
  if (intrinsic.op !== undefined) return { result: b.operation(intrinsic.op, type, ...args) };
  const { fails, allocates, mayBeLong } = exitsOf(b, intrinsic, args.length);
  const exit = fails ? failure() : undefined;
  const node = b.macro(
    intrinsic.emit,
    type,
    intrinsic.effect,
    [...args],
    exit,
    allocates || mayBeLong ? b.exitFor(allocates ? 'collection' : 'long run') : undefined,
  );
  node.vectorOp = intrinsic.vectorOp;
  if (allocates) b.markNonNull(node);
  const receiver = method.name === 'clone' ? args[0].stamp : undefined;
  if (receiver?.javaClass) b.narrow(node, receiver.javaClass, receiver.isExact);
  return { result: method.returnType === 'V' ? undefined : b.declare(node, method.returnType, method.holder.loader) };
}
