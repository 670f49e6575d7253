// The bodies of the functions that both tiers call.
import { Header, Shape, ShapeKind } from '@tazza/heap-gc';
import { ClassRecord, MethodRecord } from '@tazza/loader';
import { FrameRecord, HostStack, Status, Stub } from '@tazza/runtime';
import {
  add,
  and,
  bind,
  call,
  eq,
  eqz,
  type Expr,
  type FunctionRef,
  geU,
  gtU,
  ifElse,
  increase,
  load,
  type Local,
  ltS,
  ltU,
  ne,
  or,
  ret,
  seq,
  set,
  shl,
  store,
  sub,
  Type,
  when,
  whileLoop,
} from '@tazza/wasm';
import { Operation } from '../operations.ts';
import {
  classOf,
  elementBase,
  global,
  type HELPER_FUNCTIONS,
  identityHash,
  isInstance,
  isSubtype,
  lengthOf,
  lookUpImt,
  newInstance,
  refill,
  remainder,
  searchSecondaries,
  setGlobal,
  slowBarrier,
  spend,
  storeReference,
  type Support,
  unlessOwned,
} from '@tazza/semantics';
import { BASE64_HELPERS } from './base64.ts';
import { bigNumberHelpers } from './big-numbers.ts';
import { vectorHelpers } from './vector-helpers.ts';

type Body = (...params: Local[]) => Expr[];

function arraycopy(support: Support): Body {
  const refuse = ret(0);
  const kindOf = (array: Expr): Expr => load(classOf(array), Shape.kind);
  const slotOf = (array: Expr, index: Expr, shift: Expr): Expr =>
    add(elementBase(array, index, shift), Header.elements);
  const eachFits = (from: Local, count: Local, component: Local): Expr =>
    bind(0, (i) => [
      whileLoop(
        ltU(i, count),
        bind(load(add(from, shl(i, 2))), (value) => [when(eqz(isInstance(value, component, 1)), refuse)]),
        increase(i, 1),
      ),
    ]);
  return (source, sourceIndex, target, targetIndex, count) => [
    when(ltS(or(or(sourceIndex, targetIndex), count), 0), refuse),
    when(geU(sub(kindOf(source), ShapeKind.PrimitiveArray), 2), refuse),
    when(ne(kindOf(source), kindOf(target)), refuse),
    when(or(gtU(add(sourceIndex, count), lengthOf(source)), gtU(add(targetIndex, count), lengthOf(target))), refuse),
    when(
      eq(kindOf(source), ShapeKind.PrimitiveArray),
      when(ne(classOf(source), classOf(target)), refuse),
      bind(load(classOf(source), Shape.elementShift), (shift) => [
        support.call(
          'copyBytes',
          slotOf(target, targetIndex, shift),
          slotOf(source, sourceIndex, shift),
          shl(count, shift),
        ),
      ]),
      ret(1),
    ),
    set(sourceIndex, slotOf(source, sourceIndex, 2)),
    set(targetIndex, slotOf(target, targetIndex, 2)),
    bind(classOf(source), (sourceType) => [
      bind(classOf(target), (targetType) => [
        when(
          eqz(isSubtype(sourceType, targetType)),
          bind(load(targetType, ClassRecord.component), (component) => [eachFits(sourceIndex, count, component)]),
        ),
      ]),
    ]),
    spend(count),
    when(count, support.heap.copyReferences(target, targetIndex, sourceIndex, count, slowBarrier(support))),
    1,
  ];
}

function clone(support: Support): Body {
  const copyFields = (object: Local, copy: Local, type: Local, size: Local): Expr =>
    seq(
      support.call('copyBytes', add(copy, Header.SIZE), add(object, Header.SIZE), sub(size, Header.SIZE)),
      // Storing each reference again runs the barrier. A primitive array has none.
      bind(load(type, Shape.referenceOffsets), (at) => [
        bind(add(at, shl(load(type, Shape.referenceCount), 2)), (end) => [
          whileLoop(
            ltU(at, end),
            bind(load(add(object, load(at))), (value) => [storeReference(support, copy, add(copy, load(at)), value)]),
            increase(at, 4),
          ),
        ]),
      ]),
    );
  const copyElements = (object: Local, copy: Local): Expr =>
    bind(lengthOf(object), (count) => [
      store(copy, Header.length, count),
      bind(add(copy, Header.elements), (to) => [
        bind(add(object, Header.elements), (from) => [
          when(count, support.heap.copyReferences(copy, to, from, count, slowBarrier(support))),
        ]),
      ]),
    ]);
  return (object) => [
    bind(classOf(object), (type) => {
      const arraySize = and(add(shl(lengthOf(object), load(type, Shape.elementShift)), Header.elements + 7), -8);
      return [
        bind(ifElse(load(type, ClassRecord.component), arraySize, load(type, Shape.size), Type.I32), (size) => [
          bind(newInstance(support, type, size, refill(support, size, ret(0))), (copy) => [
            ifElse(
              eq(load(type, Shape.kind), ShapeKind.ReferenceArray),
              copyElements(object, copy),
              copyFields(object, copy, type, size),
            ),
            copy,
          ]),
        ]),
      ];
    }),
  ];
}

function callInterpreted(support: Support, interpret: FunctionRef): Body {
  return (method, hostStack) => [
    bind(sub(global('frame'), FrameRecord.SIZE), (frame) => [
      store(frame, FrameRecord.method, 0),
      store(frame, FrameRecord.pc, Stub.nested),
      store(frame, FrameRecord.fp, global('sp')),
      store(frame, FrameRecord.resume, method),
      setGlobal('frame', frame),
    ]),
    setGlobal('sp', add(global('sp'), load(method, MethodRecord.argumentBytes))),
    setGlobal('nesting', add(global('nesting'), 1)),
    bind(global('hostStack'), (outer) => [
      setGlobal('hostStack', sub(hostStack, HostStack.ACTIVATION)),
      store(hostStack, HostStack.CALL_SITES - HostStack.ACTIVATION, 0),
      call(interpret, Operation.invokeNested),
      setGlobal('hostStack', outer),
    ]),
    setGlobal('nesting', sub(global('nesting'), 1)),
    when(eq(global('status'), Status.Unwinding), support.call('passActivation'), ret()),
    setGlobal('sp', load(global('frame'), FrameRecord.fp)),
    setGlobal('frame', add(global('frame'), FrameRecord.SIZE)),
  ];
}

export function helperBodies(support: Support, interpret: FunctionRef): Record<keyof typeof HELPER_FUNCTIONS, Body> {
  return {
    callInterpreted: callInterpreted(support, interpret),
    arraycopy: arraycopy(support),
    ...vectorHelpers(support),
    ...BASE64_HELPERS,
    remainder: (a, b) => [remainder(a, b, support.call('anyRemainder', a, b))],
    clone: clone(support),
    ...bigNumberHelpers(support),
    isSecondary: (type, target) => [searchSecondaries(type, target)],
    selectByImt: (type, resolved) => [
      bind(lookUpImt(load(add(type, load(resolved, MethodRecord.imtOffset))), resolved), (method) => [
        ifElse(method, method, support.call('select', type, resolved), Type.I32),
      ]),
    ],
    ownsMonitor: (object) => [unlessOwned(object, ret(0)), 1],
    assignHash: (object) => [identityHash(object)],
  };
}
