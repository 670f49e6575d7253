// A graph as text, for people. Nothing loads this until it is asked for.
import { OPCODES } from '@tazza/classfile';
import { Field } from '@tazza/loader';
import { ARITHMETIC, STORAGE } from '@tazza/semantics';
import { Op, Type } from '@tazza/wasm';
import type { Graph } from './graph.ts';
import type { Block, Constant, Exit, FrameState, Load, Macro, Node, Store } from './ir.ts';
import { actual, forEachExit, isClassWord, isLength, unknownKind } from './nodes.ts';

function nameIn<T>(table: Readonly<Record<string, T>>, value: T): string | undefined {
  return Object.keys(table).find((name) => table[name] === value);
}

const typeText = (type: Type): string | undefined => nameIn<Type>(Type, type)?.toLowerCase();
const blockName = ({ index }: Block): string => `B${index}`;
const list = (nodes: readonly (Node | undefined)[]): string => nodes.map(operand).join(', ');

function constantText({ type, value, wide, recordOf }: Constant): string {
  if (type === Type.F32) return `${new Float32Array(Int32Array.of(value).buffer)[0]}f`;
  if (type === Type.F64) return `${new Float64Array(BigInt64Array.of(wide).buffer)[0]}d`;
  return type === Type.I64 ? `${wide}L` : recordOf ? `<class ${recordOf}>` : String(value);
}

function operand(given: Node | undefined): string {
  if (!given) return '_';
  const node = actual(given);
  if (node.kind === 'constant') return constantText(node);
  return node.kind === 'object' ? `<a ${node.javaClass}>` : `v${node.id}`;
}

function locationText(node: Load | Store): string {
  const { alias, storage, offset } = node;
  if (alias instanceof Field) return `${alias.holder}.${alias.name}`;
  if (isLength(node)) return 'length';
  return isClassWord(node) ? 'class' : `${nameIn<object>(STORAGE, storage)}+${offset}`;
}

function macroText({ lower, intrinsicOf }: Macro): string {
  if (intrinsicOf) return `macro[${intrinsicOf.holder}.${intrinsicOf.name}]`;
  const [opcode] = [...ARITHMETIC].find(([, { emit }]) => emit === lower) ?? [];
  const name = opcode === undefined ? lower.name : OPCODES[opcode].mnemonic;
  return name ? `macro[${name}]` : 'macro';
}

/** What stands before a node's inputs. */
function mnemonic(node: Node): string {
  switch (node.kind) {
    case 'operation':
      return nameIn<Op>(Op, node.op) as string;
    case 'macro':
      return macroText(node);
    case 'load':
    case 'store':
      return `${node.kind}[${locationText(node)}]`;
    case 'instanceOf':
      return `instanceOf[${node.target}${node.ifNull ? ' or null' : ''}]`;
    case 'allocation':
      return `new[${node.javaClass}]`;
    case 'guard':
    case 'call':
    case 'phi':
    case 'parameter':
    case 'constant':
    case 'object':
      return node.kind;
    default:
      return unknownKind(node);
  }
}

function stateText({ method, bci, slots, caller }: FrameState): string {
  const own = `${method.name}@${bci} [${list([...slots])}]`;
  return caller ? `${own} in ${stateText(caller)}` : own;
}

function exitText({ cause, state, virtuals = new Map(), locks }: Exit): string {
  const objects = Array.from(
    virtuals,
    ([object, fields]) => `; ${operand(object)} is ${mnemonic(object)} ${list([...fields.values()])}`,
  );
  return `{${cause}: ${stateText(state)}${objects.join('').trimEnd()}${locks ? `; locks ${list(locks)}` : ''}}`;
}

function nodeLine(node: Node): string {
  const parts = [mnemonic(node), list(node.inputs)];
  if (node.type !== undefined) parts.unshift(`v${node.id}: ${typeText(node.type)} =`);
  forEachExit(node, (exit) => parts.push(exitText(exit)));
  return `  ${parts.filter(Boolean).join(' ')}`;
}

function terminatorText({ terminator, successors }: Block): string {
  const to = successors.map(blockName);
  switch (terminator.kind) {
    case 'goto':
      return `goto ${to[0]}`;
    case 'branch':
      return `if ${operand(terminator.value)} then ${to[0]} else ${to[1]}`;
    case 'switch': {
      const cases = terminator.keys.map((key, index) => `${key}: ${to[terminator.cases[index]]}`);
      return `switch ${operand(terminator.value)} ${[...cases, `default: ${to[terminator.defaultCase]}`].join(', ')}`;
    }
    case 'return':
      return terminator.value ? `return ${operand(terminator.value)}` : 'return';
    case 'exit':
      return `exit ${exitText(terminator.exit)}`;
  }
}

function headerLine(block: Block): string {
  const { predecessors, loop, frequency } = block;
  const notes = [
    predecessors.length > 0 && `from ${predecessors.map(blockName).join(' ')}`,
    loop && `in loop ${blockName(loop.header)}`,
    `frequency ${Number(frequency.toPrecision(3))}`,
  ];
  return `${blockName(block)}: ${notes.filter(Boolean).join(', ')}`;
}

/** It changes nothing in the graph, so printing does not change the code. */
export function graphText({ blocks, parameters }: Graph): string {
  const lines = blocks.flatMap((block, index) => [
    headerLine(block),
    ...[...(index === 0 ? parameters : []), ...block.phis, ...block.nodes].map(nodeLine),
    `  ${terminatorText(block)}`,
  ]);
  return lines.join('\n');
}
