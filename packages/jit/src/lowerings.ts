// The macros that only compiled code needs.
import {
  classOf,
  enterMonitor,
  exitMonitor,
  global,
  isLastMonitor,
  lookUpImt,
  mirrorOf,
} from '@tazza/interpreter/semantics';
import { canStore, narrowForArray, newArray, refill, setGlobal } from '@tazza/interpreter/semantics';
import { targetOfHandle, targetOfMember } from '@tazza/interpreter/semantics';
import { ClassRecord, ClassState, ClassTrait, MethodRecord } from '@tazza/loader';
import { SCRATCH, Status } from '@tazza/runtime';
import {
  add,
  and,
  bind,
  cold,
  set,
  eq,
  eqz,
  type Expr,
  gtU,
  ifElse,
  load,
  ltS,
  or,
  select,
  seq,
  store,
  sub,
  Type,
  when,
} from '@tazza/wasm';
import type { IntrinsicContext } from '@tazza/interpreter/semantics';

/** A counted loop pays for at most this many iterations. */
const DEAREST_LOOP = 1 << 20;

/** More than any function takes of the `HostStack`. */
const MOST_FRAME_UNITS = 2048;

/** `found` is 0 until a class has selected the method. */
function selected(context: IntrinsicContext, found: Expr, type: Expr, resolved: Expr): Expr {
  return bind(found, (method) => [
    when(eqz(method), cold(set(method, context.call('select', type, resolved))), when(eqz(method), context.fail)),
    method,
  ]);
}

const spend = (fuel: Expr): Expr => setGlobal('fuel', sub(global('fuel'), fuel));

export const Lowerings = {
  poll: ({ fail }) => bind(sub(global('fuel'), 1), (fuel) => [setGlobal('fuel', fuel), when(ltS(fuel, 0), fail)]),
  payForLoop: (_, from, to) =>
    bind(sub(to, from), (count) => [when(ltS(from, to), spend(select(gtU(count, DEAREST_LOOP), DEAREST_LOOP, count)))]),
  /** Counts in quick code. */
  warm: (_, method) => store(method, MethodRecord.heat, add(load(method, MethodRecord.heat), 1)),
  heatOf: (_, method) => load(method, MethodRecord.heat),
  hasHostStack: () => ltS(MOST_FRAME_UNITS, global('hostStack')),
  status: () => global('status'),
  exception: () => global('exception'),
  catch: () => seq(setGlobal('exception', 0), setGlobal('status', Status.Running)),
  stackPointer: () => global('sp'),

  mayUse: (_, type) =>
    or(
      eq(load(type, ClassRecord.state), ClassState.Initialized),
      eq(load(type, ClassRecord.initializer), global('thread')),
    ),
  hasFinalizer: (_, type) => and(load(type, ClassRecord.traits), ClassTrait.HasFinalizer),
  mirror: (_, type) => mirrorOf(type),
  canStore: (_, array, value) => canStore(array, value),
  narrowForArray: (_, array, value) => narrowForArray(array, value, global('booleanArrayClass')),
  newArray: (context, type, shift, length) =>
    newArray(context, type, shift, length, (size) => refill(context, size, context.outOfMemory)),
  newArrays: (context, type, ...lengths) =>
    seq(
      ...lengths.map((length, index) => store(0, SCRATCH + index * 4, length)),
      bind(context.call('newArrays', type, lengths.length), (array) => [when(eqz(array), context.fail), array]),
    ),

  selectByVtable: (context, type, resolved, offset) => selected(context, load(type, offset as number), type, resolved),
  selectByImt: (context, type, resolved, offset) =>
    selected(context, lookUpImt(load(type, offset as number), resolved), type, resolved),
  selectAny: (context, receiver, resolved) =>
    bind(classOf(receiver), (type) => {
      const offset = load(resolved, MethodRecord.vtableOffset);
      const bucket = load(add(type, load(resolved, MethodRecord.imtOffset)));
      return [
        selected(
          context,
          ifElse(offset, load(add(type, offset)), lookUpImt(bucket, resolved), Type.I32),
          type,
          resolved,
        ),
      ];
    }),
  targetOfHandle: (_, handle) => targetOfHandle(handle),
  targetOfMember: (_, member) => targetOfMember(member),

  lock: ({ fail }, object) => enterMonitor(object, fail),
  isLastMonitor: (_, object) => isLastMonitor(object),
  unlock: (context) => exitMonitor((object) => context.call('release', object)),
  raise: (_, exception) => seq(setGlobal('exception', exception), setGlobal('status', Status.Throwing)),
} satisfies Record<string, (context: IntrinsicContext, ...inputs: Expr[]) => Expr>;
