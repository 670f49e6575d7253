import type { ObjectReference, RecordAddress, Slot } from '../addresses.ts';
import type { CollectionEvent } from '../binding.ts';
import { Header, ShapeKind } from '../layout.ts';
import { type Group, type MockVm, Reference } from './mock-vm.ts';

export class ConformanceError extends Error {
  override readonly name = 'ConformanceError';
}

export function ensure(condition: boolean, problem: string): asserts condition {
  if (!condition) throw new ConformanceError(problem);
}

/** What an object in the heap should be. Its id is kept in the VM's bits of the status word. */
export interface Node {
  readonly id: number;
  readonly kind: ShapeKind;
  readonly shape: RecordAddress;
  readonly size: number;
  /** The offsets of its strong slots, and what each refers to. */
  readonly offsets: readonly number[];
  readonly fields: (Node | undefined)[];
  /** Words that never change, as pairs of an offset and a value. */
  readonly data: readonly (readonly [number, number])[];
  referent?: Node;
  flag?: boolean;
  /** The class loader that it is an instance of, or stands for. */
  group?: Group;
}

const ID_SHIFT = 4;
const isFinal = (node: Node): boolean => node.kind === ShapeKind.FinalReference;
const isKeptSoft = (node: Node): boolean => node.kind === ShapeKind.SoftReference && node.flag === true;
const isHandedOver = (node: Node): boolean => isFinal(node) && node.flag === true;

/** The object graph as it should be, in JavaScript objects that no collector under test can harm. */
export class Model {
  /** By root slot, conditional ones included. */
  readonly roots = new Map<Slot, Node | undefined>();
  readonly weakRoots: (Node | undefined)[] = [];
  vm: MockVm;
  private readonly nodes: Node[] = [];

  constructor(vm: MockVm) {
    this.vm = vm;
  }

  /** Writes the header and data of a new object. */
  add(object: ObjectReference, description: Omit<Node, 'id'>): Node {
    const node = { ...description, id: this.nodes.length };
    this.nodes.push(node);
    this.vm.write(object + Header.shape, node.shape);
    this.vm.write(object + Header.status, node.id << ID_SHIFT);
    for (const [offset, value] of node.data) this.vm.write(object + offset, value);
    return node;
  }

  /** Throws unless `object` is `node`. */
  expectAt(object: ObjectReference, node: Node | undefined, where: () => string): void {
    const { vm } = this;
    if (node === undefined ? object === 0 : vm.read(object) === node.shape && this.nodeAt(object) === node) return;
    const found = `0x${object.toString(16)}`;
    if (node === undefined) throw new ConformanceError(`${where()} should be null, but is ${found}`);
    const fault = object === 0 ? 'is null' : `${found} has been moved, freed or overwritten`;
    throw new ConformanceError(`${where()} should refer to object ${node.id}, but ${fault}`);
  }

  /** The nodes that the strong roots lead to, through the referents that `follows` picks. */
  reachable(follows: (reference: Node) => boolean): Set<Node> {
    const found = new Set<Node>();
    const reach = (node: Node | undefined): unknown => node !== undefined && found.add(node);
    for (const slot of this.vm.roots) reach(this.roots.get(slot));
    for (const node of found) {
      node.fields.forEach(reach);
      if (node.referent !== undefined && follows(node)) reach(node.referent);
      if (node.group !== undefined) for (const slot of node.group.slots) reach(this.roots.get(slot));
    }
    return found;
  }

  /** Judges what a pause has let go of, takes that into the model, and compares the rest with the heap. */
  checkPause(event: CollectionEvent, enqueued: ObjectReference[], dropped: Group[]): void {
    try {
      this.checkDeaths(enqueued, dropped);
      if (event.kind === 'full') this.checkThoroughness();
      for (const reference of enqueued) {
        const node = this.nodeAt(reference) as Node;
        if (isFinal(node)) this.vm.write(reference + Reference.flag, Number((node.flag = true)));
      }
      this.compare();
    } catch (error) {
      if (error instanceof ConformanceError) error.message = `after GC(${event.id}) ${event.name}, ${error.message}`;
      throw error;
    }
  }

  /** Walks the heap from every root, and throws at the first difference. */
  compare(): void {
    const { vm } = this;
    const addresses = new Map<Node, ObjectReference>();
    const reach = (object: ObjectReference, node: Node | undefined, where: () => string): void => {
      this.expectAt(object, node, where);
      if (node === undefined) return;
      if ((addresses.get(node) ?? object) !== object) throw new ConformanceError(`object ${node.id} has two copies`);
      addresses.set(node, object);
    };
    for (const slot of [...vm.roots, ...vm.groups.flatMap(({ slots }) => slots)])
      reach(vm.reference(slot), this.roots.get(slot), () => `the root at ${slot}`);
    this.weakRoots.forEach((node, index) => reach(vm.weakRoots[index], node, () => `weak root ${index}`));
    for (const [node, object] of addresses) {
      node.offsets.forEach((offset, index) =>
        reach(vm.reference(object + offset), node.fields[index], () => `offset ${offset} of object ${node.id}`),
      );
      if (node.kind >= ShapeKind.SoftReference)
        reach(vm.reference(object + Reference.referent), node.referent, () => `the referent of object ${node.id}`);
      for (const [offset, value] of node.data)
        if (vm.read(object + offset) !== value) throw new ConformanceError(`object ${node.id} has lost its data`);
    }
  }

  private nodeAt(object: ObjectReference): Node | undefined {
    return this.nodes[this.vm.read(object + Header.status) >>> ID_SHIFT];
  }

  private checkDeaths(enqueued: ObjectReference[], dropped: Group[]): void {
    const strong = this.reachable(isHandedOver);
    const finalizable = this.reachable(isFinal);
    ensure(new Set(enqueued).size === enqueued.length, 'a reference was enqueued twice');
    for (const reference of enqueued) {
      const node = this.nodeAt(reference);
      ensure(node?.referent !== undefined && !isHandedOver(node), 'something was enqueued that is no active reference');
      this.expectAt(reference, node, () => 'an enqueued reference');
      const alive = node.kind === ShapeKind.PhantomReference ? finalizable : strong;
      ensure(!alive.has(node.referent), `reference ${node.id} was enqueued though its referent is alive`);
      if (!isFinal(node)) node.referent = undefined;
    }
    this.weakRoots.forEach((node, index) => {
      if (node === undefined || this.vm.weakRoots[index] !== 0) return;
      ensure(!finalizable.has(node), `weak root ${index} was cleared though object ${node.id} is alive`);
      this.weakRoots[index] = undefined;
    });
    for (const { slots } of dropped)
      ensure(!finalizable.has(this.roots.get(slots[0]) as Node), 'a class loader was dropped while in use');
  }

  private checkThoroughness(): void {
    const strong = this.reachable((node) => isHandedOver(node) || isKeptSoft(node));
    // What a finalizer can reach may keep its referents for one more collection.
    const kept = this.reachable(() => true);
    for (const { id, kind, referent } of strong) {
      if (referent === undefined || strong.has(referent)) continue;
      ensure(kind >= ShapeKind.FinalReference, `reference ${id} was not cleared though its referent is dead`);
    }
    for (const node of this.weakRoots) ensure(node === undefined || kept.has(node), 'a dead weak root was kept');
    for (const { slots } of this.vm.groups)
      ensure(kept.has(this.roots.get(slots[0]) as Node), 'a dead class loader was kept');
  }
}
