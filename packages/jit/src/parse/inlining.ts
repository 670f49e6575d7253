import { WASM_TYPES } from '@tazza/semantics';
import { type Method, MethodRecord } from '@tazza/loader';
import { typeLetter } from '@tazza/runtime';
import { Exit, type Node } from '../graph/ir.ts';
import type { MethodFacts } from '../method-facts.ts';
import { Tuning } from '../tuning.ts';
import { catchFromCall, hasCompiledHandler } from './exceptions.ts';
import { Frame } from './frame.ts';
import type { GraphBuilder } from './graph-builder.ts';
import { callIntrinsic } from './library-calls.ts';

function shouldInline(b: GraphBuilder, caller: Frame, method: Method, facts: MethodFacts): boolean {
  if (!b.environment.optimizations.inline || facts.obstacle !== undefined || facts.isNeverInlined) return false;
  const bytes = method.code?.bytecode.length ?? 0;
  const { nodeCount } = b.graph;
  let activations = 0;
  let depth = 0;
  let slots = 0;
  for (let frame: Frame | undefined = caller; frame; frame = frame.caller?.frame) {
    if (frame.method === method) activations++;
    if (!frame.facts.isForcedInline) depth++;
    slots += frame.top;
  }
  if (slots > Tuning.hugeFrameSlots) return false;
  if (caller.depth >= Tuning.forcedInlineDepth || nodeCount > Tuning.forcedInlineNodes) return false;
  if (facts.isForcedInline && (b.frequency > 0 || bytes <= Tuning.warmBytes)) return true;
  if (depth >= Tuning.inlineDepth || activations > Number(bytes <= Tuning.warmBytes)) return false;
  if (b.promotionThreshold !== undefined) return bytes <= Tuning.trivialBytes && caller.depth < Tuning.quickInlineDepth;
  const isSmall = facts.compiledNodes <= Tuning.compiledNodes;
  if (bytes <= Tuning.trivialBytes && isSmall) return true;
  if (nodeCount > Tuning.inlineNodes || !isSmall || method.word(MethodRecord.invocations) === 0) return false;
  return bytes <= Tuning.warmBytes
    ? b.frequency >= Tuning.warmFrequency
    : bytes <= Tuning.hotBytes && b.frequency >= Tuning.hotFrequency;
}

/** Calls the method whose record is `target`. Unless `isVerified`, that may have another type of result. */
export function callThrough(
  b: GraphBuilder,
  caller: Frame,
  target: Node,
  args: readonly Node[],
  returnType: string,
  isVerified = true,
  entry?: number,
): Node | undefined {
  const exit = new Exit(caller.stateDuring(), 'call');
  const call = b.graph.call(WASM_TYPES[typeLetter(returnType)], [target, ...args], exit, isVerified);
  call.entry = entry;
  b.add(call);
  b.checkpoint = undefined;
  if (hasCompiledHandler(b, caller)) {
    call.isCaught = true;
    catchFromCall(b, caller);
  }
  return returnType === 'V' ? undefined : call;
}

/** Calls, inlines or stands in for exactly that method. A receiver has been checked. */
export function callDirectly(b: GraphBuilder, caller: Frame, method: Method, args: readonly Node[]): Node | undefined {
  b.assumptions.noteClass(method.holder);
  b.assumptions.calledClasses.add(method.holder.address);
  let entry;
  if (!method.isAbstract && method.word(MethodRecord.probes) === 0) {
    if (b.vm.supervisor) b.assumptions.callees.add(method);
    const facts = b.environment.factsOf(method);
    const intrinsic = callIntrinsic(b, caller, method, facts, args);
    // The method's own entry tries its intrinsic first, which may still do for most calls.
    const isDirect = b.environment.optimizations.intrinsics && !facts.intrinsic?.emit;
    entry = isDirect && !intrinsic ? b.environment.directCalls.entryOf(method) : undefined;
    const isInlined = !intrinsic && shouldInline(b, caller, method, facts);
    b.calls?.push({
      callee: method,
      bci: caller.bci,
      depth: caller.depth,
      outcome: intrinsic || entry !== undefined ? 'intrinsic' : isInlined ? 'inlined' : 'called',
    });
    if (intrinsic) return intrinsic.result;
    if (isInlined) {
      return caller.parser.inline(new Frame(method, facts, { frame: caller, state: caller.stateDuring() }), args);
    }
  }
  const result = callThrough(b, caller, b.graph.int(method.address), args, method.returnType, true, entry);
  return result && b.declare(result, method.returnType, method.holder.loader);
}
