import { defineRecord, type ObjectReference, type RecordAddress, type Slot } from '@tazza/heap-gc';
import { Arena, ArenaRecord } from './memory/arena.ts';
import type { NativeMemory } from './memory/native-memory.ts';
import { RecordView } from './memory/record-view.ts';
import { readList, SymbolTable } from './memory/tables.ts';

/** The record of a class loader. */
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

/** What a loader needs to know of a class. */
export interface LoadedClass {
  readonly name: string;
  readonly address: RecordAddress;
  readonly data: LoaderOf<LoadedClass>;
}

/** What a loader needs of the method area. */
export interface LoaderArea<Class extends LoadedClass> {
  readonly native: NativeMemory;
  readonly bootLoader: LoaderOf<Class>;
  loaderAt(address: RecordAddress): LoaderOf<Class>;
  classAt(address: RecordAddress): Class;
  addCommitted(loader: LoaderOf<Class>, bytes: number): void;
}

/**
 * The VM's side of a class loader (JVMS 5.3), and the unit of class unloading.
 * A hidden class that may be unloaded before its loader has one to itself.
 */
export class LoaderOf<Class extends LoadedClass> extends RecordView {
  readonly arena: Arena;
  private readonly area: LoaderArea<Class>;
  private readonly tables = new Map<number, SymbolTable<RecordAddress>>();
  private readonly known = new Map<string, Class>();
  private dependencies: SymbolTable<Slot> | undefined;

  constructor(area: LoaderArea<Class>, address: RecordAddress) {
    super(area.native.memory, address);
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
  get object(): ObjectReference {
    return this.memory.reference(this.slotIn(LoaderRecord.keySlot));
  }

  set object(object: ObjectReference) {
    this.memory.setReference(this.slotIn(LoaderRecord.keySlot), object);
  }

  get owner(): LoaderOf<Class> {
    return this.area.loaderAt(this.recordIn(LoaderRecord.owner));
  }

  /** The records of the classes that this defined. */
  get classRecords(): RecordAddress[] {
    return readList(this.memory, this.addressOfWord(LoaderRecord.classes)) as RecordAddress[];
  }

  /** One of the tables of records that {@link LoaderRecord} names. */
  table(offset: number): SymbolTable<RecordAddress> {
    let table = this.tables.get(offset);
    if (!table) this.tables.set(offset, (table = new SymbolTable(this.arena, this.addressOfWord(offset))));
    return table;
  }

  /** The class of that name for which this is recorded as an initiating loader. */
  find(name: string): Class | undefined {
    let found = this.known.get(name);
    if (found) return found;
    const record = this.table(LoaderRecord.dictionary).get(name);
    if (record !== 0) this.known.set(name, (found = this.area.classAt(record)));
    return found;
  }

  record(javaClass: Class, name = javaClass.name): void {
    this.table(LoaderRecord.dictionary).set(name, javaClass.address);
    this.known.set(name, javaClass);
    this.dependOn(javaClass.data);
  }

  /** Keeps `other` loaded for as long as this is. */
  dependOn(other: LoaderOf<LoadedClass>): void {
    if (other === this || other.isPermanent) return;
    const dependencies = (this.dependencies ??= new SymbolTable(
      this.arena,
      this.addressOfWord(LoaderRecord.dependencies),
    ));
    const key = String(other.id);
    if (dependencies.get(key) === 0) dependencies.set(key, this.arena.newRoot(other.object));
  }
}
