import { Header, Shape, ShapeKind } from '@tazza/heap-gc';
import { STORAGE, storageKind } from '@tazza/semantics';
import { ClassTrait, Field } from '@tazza/loader';
import type { Type } from '@tazza/wasm';
import type { Graph } from '../graph/graph.ts';
import type { Allocation, Block, Exit, Node, Phi, Place } from '../graph/ir.ts';
import { actual, forEachExit, forEachExitValue, isIntConstant, knownLength, loweringOf } from '../graph/nodes.ts';
import { Lowerings } from '../lowerings.ts';

/** The places of an object that have been assigned. A map is replaced, never changed, so blocks can share it. */
type Fields = ReadonlyMap<Place, Node>;
type Objects = Map<Node, Fields>;
/** Each object that no other code can see, with its elements if it is an array. */
type Captured = Map<Node, readonly Place[]>;

const LONGEST_REPLACED_ARRAY = 16;

/** Undefined if it cannot be replaced. */
function elementsOf(node: Allocation): Place[] | undefined {
  const type = node.javaClass;
  const length = knownLength(node);
  if (!length)
    return type.word(Shape.kind) === ShapeKind.Instance && !type.has(ClassTrait.HasFinalizer) ? [] : undefined;
  // A store into a narrower array may lose bits.
  if (!type.component || type.elementShift < 2) return undefined;
  if (!isIntConstant(length) || length.value >>> 0 > LONGEST_REPLACED_ARRAY) return undefined;
  const { descriptor } = type.component;
  return Array.from({ length: length.value }, (_, i) => ({
    offset: Header.elements + (i << type.elementShift),
    descriptor,
  }));
}

/** What a node loads or stores, if that is a known part of its first input. */
function placeOf(node: Node, captured: Captured): Place | undefined {
  if (node.kind !== 'load' && node.kind !== 'store') return undefined;
  const { alias } = node;
  const [object, index] = node.inputs;
  // Behind a cast that must fail, code may name a field or a kind of element that the object does not have.
  if (alias instanceof Field) return object.stamp.javaClass?.isSubtypeOf(alias.holder) ? alias : undefined;
  const element = alias && index && isIntConstant(index) ? captured.get(object)?.[index.value] : undefined;
  return element && alias === STORAGE[storageKind(element.descriptor)] ? element : undefined;
}

/** The allocations that are only read, written, locked and named in exits. */
function findCaptured({ blocks }: Graph): Captured {
  const captured: Captured = new Map();
  for (const { nodes } of blocks) {
    for (const node of nodes) {
      const elements = node.kind === 'allocation' && elementsOf(node);
      if (elements) captured.set(node, elements);
    }
  }
  if (captured.size === 0) return captured;
  for (const { phis, nodes, terminator } of blocks) {
    for (const phi of phis) for (const input of phi.inputs) captured.delete(input);
    for (const node of nodes) {
      const isHarmless = placeOf(node, captured) || loweringOf(node) === Lowerings.requireFreeMonitor;
      for (let i = isHarmless ? 1 : 0; i < node.inputs.length; i++) captured.delete(node.inputs[i]);
    }
    if ('value' in terminator && terminator.value) captured.delete(terminator.value);
  }
  return captured;
}

/** Turns the fields of captured objects into SSA values. */
class ScalarReplacement {
  private readonly graph: Graph;
  private readonly captured: Captured;
  private readonly atEnd = new Map<Block, Objects>();
  /** Phis of loop headers, which get their other inputs last. */
  private readonly unfinished: { phi: Phi; object: Node; field: Place }[] = [];

  constructor(graph: Graph, captured: Captured) {
    this.graph = graph;
    this.captured = captured;
  }

  run(): void {
    for (const block of this.graph.blocks) {
      const objects = this.enter(block);
      this.atEnd.set(block, objects);
      block.nodes = block.nodes.filter((node) => this.visit(node, objects));
      if (block.terminator.kind === 'exit') this.describe(block.terminator.exit, objects);
      // Guards may yet be hoisted to the end of a preheader.
      const loop = block.successors[0]?.loop;
      if (loop?.preheader === block) this.describe(loop.exit, objects);
    }
    for (const { phi, object, field } of this.unfinished) {
      for (const latch of (phi.block as Block).predecessors.slice(1))
        phi.inputs.push(this.valueAtEnd(latch, object, field, phi.type));
    }
    for (const object of this.captured.keys() as Iterable<Allocation>) {
      object.block = undefined;
      object.isVirtual = true;
    }
  }

  private valueAtEnd(block: Block, object: Node, field: Place, type: Type): Node {
    return this.atEnd.get(block)?.get(object)?.get(field) ?? this.graph.zero(type);
  }

  private enter(block: Block): Objects {
    const { predecessors, loop } = block;
    const objects = new Map(this.atEnd.get(predecessors[0]));
    if (loop?.header === block) {
      for (const store of this.graph.blocks.slice(block.index, loop.last + 1).flatMap(({ nodes }) => nodes)) {
        const [object, value] = [store.inputs[0], store.inputs.at(-1) as Node];
        const fields = store.kind === 'store' ? objects.get(object) : undefined;
        const field = placeOf(store, this.captured) as Place;
        if (!fields || fields.get(field)?.block === block) continue;
        const phi = this.graph.phi(block, [fields.get(field) ?? this.graph.zero(value.type as Type)]);
        objects.set(object, new Map(fields).set(field, phi));
        this.unfinished.push({ phi, object, field });
      }
    } else if (predecessors.length > 1) {
      for (const [object, first] of objects) {
        const all = predecessors.map((from) => this.atEnd.get(from)?.get(object));
        if (all.includes(undefined)) objects.delete(object);
        else if (all.some((fields) => fields !== first))
          objects.set(object, this.merge(block, object, all as Fields[]));
      }
    }
    return objects;
  }

  private merge(block: Block, object: Node, all: Fields[]): Fields {
    const merged = new Map(all.flatMap((fields) => [...fields]));
    for (const [field, value] of merged) {
      const inputs = block.predecessors.map((from) => this.valueAtEnd(from, object, field, value.type as Type));
      if (inputs.some((input) => input !== value)) merged.set(field, this.graph.phi(block, inputs));
    }
    return merged;
  }

  /** Returns whether the node stays. */
  private visit(node: Node, objects: Objects): boolean {
    if (this.captured.has(node)) {
      objects.set(node, new Map());
      return false;
    }
    if (loweringOf(node) === Lowerings.requireFreeMonitor && this.captured.has(node.inputs[0])) return false;
    const [base] = node.inputs;
    const field = placeOf(node, this.captured);
    const fields = field && objects.get(base);
    if (!field || !fields) {
      if (objects.size > 0) forEachExit(node, (exit) => this.describe(exit, objects));
      return true;
    }
    if (node.kind === 'load') node.replacement = fields.get(field) ?? this.graph.zero(node.type);
    else objects.set(base, new Map(fields).set(field, actual(node.inputs.at(-1) as Node)));
    return false;
  }

  /** The guards that share an exit have no store between them, so any of them gives the same description. */
  private describe(exit: Exit | undefined, objects: Objects): void {
    if (!exit || objects.size === 0) return;
    forEachExitValue(exit, (node) => {
      if (node.kind !== 'allocation') return;
      const fields = objects.get(node);
      if (fields && !exit.virtuals?.has(node)) (exit.virtuals ??= new Map()).set(node, new Map(fields));
    });
  }
}

/** Removes the allocations that no other code can see. Returns whether there were any. Uses must be up to date. */
export function eliminateAllocations(graph: Graph): boolean {
  const captured = findCaptured(graph);
  if (captured.size > 0) new ScalarReplacement(graph, captured).run();
  return captured.size > 0;
}
