// The macros that only compiled code needs.
import { Header } from '@tazza/heap-gc';
import {
  classOf,
  elementBase,
  enterMonitor,
  exitMonitor,
  global,
  isLastMonitor,
  lookUpImt,
  mirrorOf,
  unlessOwnedOrFree,
} from '@tazza/interpreter/semantics';
import { canStore, newArray, refill, setGlobal, storeReference } from '@tazza/interpreter/semantics';
import { targetOfHandle, targetOfMember } from '@tazza/interpreter/semantics';
import { ClassRecord, ClassState, ClassTrait, ImtEntry, MethodRecord } from '@tazza/loader/internal';
import { SCRATCH, Status } from '@tazza/runtime/internal';
import {
  add,
  and,
  bind,
  block,
  br,
  cold,
  ne,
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
  shl,
  store,
  sub,
  Type,
  when,
  whileLoop,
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
  canStore: (context, array, value) => canStore(array, value, context),
  /** The value is known to suit an array of class `usual`. */
  canStoreUsually: (context, array, value, usual) =>
    ifElse(eq(classOf(array), usual), 1, canStore(array, value, context), Type.I32),
  newArray: (context, type, shift, length) =>
    newArray(context, type, shift, length, (size) => refill(context, size, context.outOfMemory)),
  /** `System.arraycopy` between primitive arrays of one type, whose ranges have been checked. */
  copyElements: (context, from, fromIndex, to, toIndex, count, shift) => {
    const at = (array: Expr, index: Expr): Expr => add(elementBase(array, index, shift), Header.elements);
    return context.call('copyBytes', at(to, toIndex), at(from, fromIndex), shl(count, shift));
  },
  newMatrix: (context, type, rows, columns, rowType, shift) => {
    const slow = (size: Expr): Expr => refill(context, size, context.fail);
    return bind(newArray(context, type, 2, rows, slow), (matrix) => [
      bind(0, (index) => [
        whileLoop(
          ne(index, rows),
          bind(newArray(context, rowType, shift, columns, slow), (row) => [
            storeReference(context, matrix, add(elementBase(matrix, index, 2), Header.elements), row),
          ]),
          set(index, add(index, 1)),
        ),
      ]),
      matrix,
    ]);
  },
  newArrays: (context, type, ...lengths) =>
    seq(
      ...lengths.map((length, index) => store(0, SCRATCH + index * 4, length)),
      bind(context.call('newArrays', type, lengths.length), (array) => [when(eqz(array), context.fail), array]),
    ),

  selectByVtable: (context, type, resolved, offset) => selected(context, load(type, offset as number), type, resolved),
  selectByImt: (context, type, resolved, offset) =>
    bind(load(type, offset as number), (entry) => {
      const isOther = ne(load(entry, ImtEntry.resolved), resolved);
      const search = bind(context.call('selectByImt', type, resolved), (found) => [
        when(eqz(found), context.fail),
        found,
      ]);
      return [
        block(
          (done) => [
            when(isOther, set(entry, load(entry, ImtEntry.next)), when(isOther, cold(search), br(done))),
            load(entry, ImtEntry.selected),
          ],
          Type.I32,
        ),
      ];
    }),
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

  lock: (context, object) => enterMonitor(object, context.fail, context),
  requireFreeMonitor: (context, object) =>
    unlessOwnedOrFree(object, load(object, Header.status), context.fail, context),
  isLastMonitor: (_, object) => isLastMonitor(object),
  unlock: (context) => exitMonitor((object) => context.call('release', object)),
  raise: (_, exception) => seq(setGlobal('exception', exception), setGlobal('status', Status.Throwing)),
} satisfies Record<string, (context: IntrinsicContext, ...inputs: Expr[]) => Expr>;
