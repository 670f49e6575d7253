// Calls between the tiers. Compiled code takes its arguments, then its method's record, then what is left of the host's
// stack. So a method that is not compiled can be called in the same way, through an adapter for its signature.
import { type Method, MethodRecord } from '@tazza/loader';
import { Status, typeLetter } from '@tazza/runtime';
import { global, setGlobal, STORAGE, type Support, WASM_TYPES } from '@tazza/semantics';
import {
  add,
  bind,
  call,
  Code,
  eq,
  eqz,
  type Expr,
  type FunctionRef,
  ifElse,
  load,
  ltS,
  Op,
  ret,
  seq,
  set,
  type Signature,
  store,
  Type,
  when,
} from '@tazza/wasm';
import { STORES } from './exits.ts';

const LOADS = {
  [Type.I32]: STORAGE.I.load,
  [Type.I64]: STORAGE.J.load,
  [Type.F32]: STORAGE.F.load,
  [Type.F64]: STORAGE.D.load,
} as Record<Type, Op>;

export function signatureFor(argumentTypes: readonly Type[], result: Type | undefined): Signature {
  return { params: [...argumentTypes, Type.I32, Type.I32], result };
}

export function signatureOf({ isStatic, parameters, returnType }: Method): Signature {
  const types = [...(isStatic ? [] : ['L']), ...parameters].map((type) => WASM_TYPES[typeLetter(type)]);
  return signatureFor(types, WASM_TYPES[typeLetter(returnType)]);
}

function bytesOf(type: Type): number {
  return type === Type.I64 || type === Type.F64 ? 8 : 4;
}

/** Calls `access` for each argument, with its offset in a frame. */
function mapArguments({ params }: Signature, access: (type: Type, offset: number, index: number) => Expr): Expr[] {
  let end = 0;
  return params.slice(0, -2).map((type, index) => access(type, (end += bytesOf(type)) - bytesOf(type), index));
}

/** Pushes a result on the thread's stack, which may have moved while it was computed. */
export function pushResult(value: Expr, type: Type): Expr {
  const push = (result: Expr): Expr =>
    seq(store(global('sp'), 0, result, STORES[type]), setGlobal('sp', add(global('sp'), bytesOf(type))));
  return bind(value, (result) => [when(eq(global('status'), Status.Running), push(result))], type);
}

/** From the interpreter into compiled code. It has the `ENTRY_SIGNATURE`. */
export function writeEntryAdapter(code: Code, signature: Signature, callByIndex: Expr): void {
  const [method] = code.params;
  const args = mapArguments(signature, (type, offset) => load(global('sp'), offset, LOADS[type]));
  const call = seq(...args, method, global('hostStack'), load(method, MethodRecord.entry), callByIndex);
  code.emit(signature.result === undefined ? call : pushResult(call, signature.result));
}

/** Puts the arguments at the stack pointer, where `interpret` finds them and leaves the result. */
function interpreting({ params }: Code, signature: Signature, interpret: Expr): Expr {
  return seq(
    ...mapArguments(signature, (type, offset, index) => store(global('sp'), offset, params[index], STORES[type])),
    interpret,
    signature.result === undefined ? seq() : load(global('sp'), 0, LOADS[signature.result]),
  );
}

/** From compiled code into the interpreter. */
export function writeInterpreterAdapter(code: Code, signature: Signature, support: Support): void {
  code.emit(interpreting(code, signature, support.call('callInterpreted', ...code.params.slice(-2))));
}

/**
 * From compiled code into a body in TypeScript. With no fuel left it goes through the interpreter, which polls. A body
 * that sets the status has run, but needs a frame to end in.
 */
export function writeDirectAdapter(
  code: Code,
  signature: Signature,
  callBody: Expr,
  callInterpreted: FunctionRef,
  finishInFrame: FunctionRef,
): void {
  const hasRun = code.local(Type.I32);
  const keep = (result: Expr): Expr[] => [when(eqz(global('status')), ret(result))];
  const [method, hostStack] = code.params.slice(-2);
  code.emit(
    when(
      eqz(ltS(global('fuel'), 0)),
      signature.result === undefined
        ? seq(callBody, when(eqz(global('status')), ret()))
        : bind(callBody, keep, signature.result),
      setGlobal('status', Status.Running),
      set(hasRun, 1),
    ),
  );
  const finish = ifElse(hasRun, call(finishInFrame, method, hostStack), call(callInterpreted, method, hostStack));
  code.emit(interpreting(code, signature, finish));
}
