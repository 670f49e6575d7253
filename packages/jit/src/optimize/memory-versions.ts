import { Field } from '@tazza/loader';
import type { Graph } from '../graph/graph.ts';
import type { Alias, Block, Loop, Node } from '../graph/ir.ts';
import { unknownKind } from '../graph/nodes.ts';

/** Keys for what is changed wholesale. */
const EVERYTHING = 'everything';
const ARRAYS = 'arrays';
type Region = Alias | typeof EVERYTHING | typeof ARRAYS;
type Versions = Map<Region, number>;

function regionChangedBy(node: Node): Region {
  switch (node.kind) {
    case 'operation':
    case 'load':
    case 'guard':
    case 'instanceOf':
    case 'allocation':
    case 'phi':
    case 'constant':
    case 'object':
    case 'parameter':
      return undefined;
    case 'store':
      return node.alias;
    case 'call':
      return EVERYTHING;
    case 'macro':
      return node.effect === 'writes' ? EVERYTHING : node.effect === 'arrays' ? ARRAYS : undefined;
    default:
      return unknownKind(node);
  }
}

function versionIn(versions: Versions, region: Region): number {
  const arrays = region instanceof Field || region === EVERYTHING ? 0 : (versions.get(ARRAYS) ?? 0);
  return Math.max(versions.get(region) ?? 0, versions.get(EVERYTHING) ?? 1, arrays);
}

/** Numbers the states of each part of memory, for a walk of the blocks in order. A later state has a higher number. */
export class MemoryVersions {
  private readonly changedIn = new Map<Loop, Versions>();
  private readonly atEnd = new Map<Block, Versions>();
  private current: Versions = new Map();
  private latest = 1;

  constructor({ loops, blocks }: Graph) {
    for (const loop of loops) this.changedIn.set(loop, new Map());
    for (const { nodes, loop: innermost, successors } of blocks) {
      // What a block that leaves the method changes, no later iteration sees.
      for (const node of innermost && successors.length > 0 ? nodes : []) {
        const region = regionChangedBy(node);
        for (let loop = innermost; loop && region; loop = loop.parent) this.changedIn.get(loop)?.set(region, 2);
      }
    }
  }

  isChangedIn(loop: Loop, alias: Alias): boolean {
    return versionIn(this.changedIn.get(loop) as Versions, alias) !== 1;
  }

  versionOf(alias: Alias): number {
    return versionIn(this.current, alias);
  }

  enter(block: Block): void {
    const isHeader = block.loop?.header === block;
    const [first, ...others] = (isHeader ? block.predecessors.slice(0, 1) : block.predecessors).map(
      (from) => this.atEnd.get(from) as Versions,
    );
    this.atEnd.set(block, (this.current = new Map(first)));
    const differing = new Set<Region>(isHeader ? this.changedIn.get(block.loop as Loop)?.keys() : []);
    for (const other of others) {
      for (const [region, version] of first) if (other.get(region) !== version) differing.add(region);
      for (const region of other.keys()) if (!first.has(region)) differing.add(region);
    }
    for (const region of differing) this.change(region);
  }

  /** Passes a node that may change memory. */
  pass(node: Node): void {
    const region = regionChangedBy(node);
    if (region) this.change(region);
  }

  private change(region: Region): void {
    if (region === EVERYTHING) this.current.clear();
    this.current.set(region, ++this.latest);
  }
}
