import { defineRecord } from '@tazza/heap-gc';
import type { JavaClass } from './java-class.ts';
import { Arena, ArenaRecord } from './memory/arena.ts';
import { RecordView } from './memory/record-view.ts';
import { readList, SymbolTable } from './memory/tables.ts';
import type { MethodArea } from './method-area.ts';

export const LoaderRecord = defineRecord(
  [
    'next',
    'id',
    'permanent',
    'keySlot', // the object whose death unloads this: the ClassLoader, or a hidden class's mirror
    'owner', // the record of the defining loader: this one, but for a hidden class
    'classes',
    'dictionary',
    'constraints',
    'packages',
    'modules',
    'unnamedModule',
    'dependencies',
  ],
  ArenaRecord.SIZE,
);

/**
 * The VM's side of a class loader (JVMS 5.3), and the unit of class unloading.
 * A hidden class that may be unloaded before its loader has one to itself.
 */
export class LoaderData extends RecordView {
  readonly arena: Arena;
  private readonly area: MethodArea;
  private readonly tables = new Map<number, SymbolTable>();
  private readonly known = new Map<string, JavaClass>();

  constructor(area: MethodArea, address: number) {
    super(area.memory, address);
    this.area = area;
    this.arena = new Arena(area.native, address, (bytes) => area.addCommitted(this, bytes));
  }

  /** Never reused, unlike the address. */
  get id(): number {
    return this.word(LoaderRecord.id);
  }

  get isBoot(): boolean {
    return this === this.area.bootLoader;
  }

  get isPermanent(): boolean {
    return this.word(LoaderRecord.permanent) !== 0;
  }

  /** The `ClassLoader`, or null for the boot loader. */
  get object(): number {
    return this.memory.u32[this.word(LoaderRecord.keySlot) >>> 2];
  }

  set object(object: number) {
    this.memory.u32[this.word(LoaderRecord.keySlot) >>> 2] = object;
  }

  get owner(): LoaderData {
    return this.area.loaderAt(this.word(LoaderRecord.owner));
  }

  /** The records of the classes that this defined. */
  get classRecords(): number[] {
    return readList(this.memory, this.address + LoaderRecord.classes);
  }

  /** One of the tables that {@link LoaderRecord} names. */
  table(offset: number): SymbolTable {
    let table = this.tables.get(offset);
    if (!table) this.tables.set(offset, (table = new SymbolTable(this.arena, this.address + offset)));
    return table;
  }

  /** The class of that name for which this is recorded as an initiating loader. */
  find(name: string): JavaClass | undefined {
    let found = this.known.get(name);
    if (found) return found;
    const record = this.table(LoaderRecord.dictionary).get(name);
    if (record !== 0) this.known.set(name, (found = this.area.classAt(record)));
    return found;
  }

  record(javaClass: JavaClass, name = javaClass.name): void {
    this.table(LoaderRecord.dictionary).set(name, javaClass.address);
    this.known.set(name, javaClass);
    this.dependOn(javaClass.data);
  }

  /** Keeps `other` loaded for as long as this is. */
  dependOn(other: LoaderData): void {
    if (other === this || other.isPermanent) return;
    const dependencies = this.table(LoaderRecord.dependencies);
    const key = String(other.id);
    if (dependencies.get(key) === 0) dependencies.set(key, this.arena.newRoot(other.object));
  }
}
