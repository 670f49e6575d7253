import { type Address, defineRecord, type ObjectReference, type RecordAddress } from '@tazza/heap-gc';
import { type LoadedClass, type LoaderArea, type LoaderOf, LoaderRecord } from './class-loader.ts';
import { readRecord, RecordView } from './memory/record-view.ts';
import { pushToList, readList, readSymbol } from './memory/tables.ts';

const ModuleRecord = defineRecord([
  'id',
  'loader',
  'name',
  'version',
  'location',
  'objectSlot',
  'isOpen',
  'reads',
  'isDefined',
]);
const PackageRecord = defineRecord(['module', 'exportedTo']);
/** In lists of module ids, which start above these. */
const ALL_UNNAMED = 1;
const EVERYONE = 2;

type AnyModule = ModuleOf<LoadedClass>;

/** Whom a package is exported to. */
export type ExportTarget = AnyModule | 'all' | 'all-unnamed';

/** A run-time module (JVMS 5.3.6). */
export class ModuleOf<Class extends LoadedClass> extends RecordView {
  readonly loader: LoaderOf<Class>;
  /** Undefined for an unnamed module. */
  readonly name: string | undefined;

  constructor(area: LoaderArea<Class>, address: RecordAddress) {
    super(area.native.memory, address);
    this.loader = area.loaderAt(this.recordIn(ModuleRecord.loader));
    this.name = this.text(ModuleRecord.name);
  }

  get version(): string | undefined {
    return this.text(ModuleRecord.version);
  }

  get location(): string | undefined {
    return this.text(ModuleRecord.location);
  }

  /** The `java.lang.Module`, or null early in the boot. */
  get object(): ObjectReference {
    return this.memory.reference(this.slotIn(ModuleRecord.objectSlot));
  }

  set object(object: ObjectReference) {
    this.memory.setReference(this.slotIn(ModuleRecord.objectSlot), object);
  }

  /** Whether it has its packages. */
  get isDefined(): boolean {
    return this.word(ModuleRecord.isDefined) !== 0;
  }

  define({ version, location, isOpen, packages }: ModuleDefinition): void {
    const { arena } = this.loader;
    if (version !== undefined) this.setWord(ModuleRecord.version, arena.newSymbol(version));
    if (location !== undefined) this.setWord(ModuleRecord.location, arena.newSymbol(location));
    this.setWord(ModuleRecord.isDefined, 1);
    this.setWord(ModuleRecord.isOpen, Number(isOpen));
    for (const name of packages) this.addPackage(name);
  }

  addPackage(name: string): void {
    const record = this.loader.arena.allocateRecord(PackageRecord.SIZE);
    this.memory.setWord(record, PackageRecord.module, this.address);
    this.loader.table(LoaderRecord.packages).set(name, record);
  }

  addReads(other: AnyModule | 'all-unnamed'): void {
    pushToList(this.loader.arena, this.addressOfWord(ModuleRecord.reads), idOf(other));
  }

  /** The package must be one of this module's. */
  addExports(packageName: string, target: ExportTarget): void {
    if (this.name !== undefined) pushToList(this.loader.arena, this.exportList(packageName), idOf(target));
  }

  reads(other: AnyModule): boolean {
    if (this.name === undefined || other === this || other.name === 'java.base') return true;
    return this.listHas(this.addressOfWord(ModuleRecord.reads), other);
  }

  exports(packageName: string, to: AnyModule): boolean {
    if (this.name === undefined || to === this || this.word(ModuleRecord.isOpen) !== 0) return true;
    return this.listHas(this.exportList(packageName), to);
  }

  private exportList(packageName: string): Address {
    return (this.loader.table(LoaderRecord.packages).get(packageName) + PackageRecord.exportedTo) as Address;
  }

  private listHas(list: Address, module: AnyModule): boolean {
    const wanted = idOf(module);
    return readList(this.memory, list).some(
      (id) => id === wanted || id === EVERYONE || (id === ALL_UNNAMED && module.name === undefined),
    );
  }

  private text(offset: number): string | undefined {
    const symbol = this.addressIn(offset);
    return symbol === 0 ? undefined : readSymbol(this.memory, symbol);
  }
}

function idOf(target: ExportTarget): number {
  if (typeof target !== 'string') return target.word(ModuleRecord.id);
  return target === 'all' ? EVERYONE : ALL_UNNAMED;
}

/** What a named module is defined with (JVMS 5.3.6). */
export interface ModuleDefinition {
  version?: string;
  location?: string;
  isOpen: boolean;
  /** Internal names, such as `java/lang`. */
  packages: readonly string[];
}

interface ModuleArea<Class extends LoadedClass> extends LoaderArea<Class> {
  nextId(): number;
}

/** All modules of a VM. */
export class Modules<Class extends LoadedClass> {
  private readonly area: ModuleArea<Class>;
  private readonly views = new Map<RecordAddress, ModuleOf<Class>>();

  constructor(area: ModuleArea<Class>) {
    this.area = area;
  }

  /** It exists before the library defines it, since the first classes belong to it. */
  get javaBase(): ModuleOf<Class> {
    return this.named(this.area.bootLoader, 'java.base') ?? this.create(this.area.bootLoader, 'java.base');
  }

  /** Whether `java.base` is defined. Until then every class is in it. */
  get isStarted(): boolean {
    return this.javaBase.isDefined;
  }

  at(address: RecordAddress): ModuleOf<Class> {
    let view = this.views.get(address);
    if (!view) this.views.set(address, (view = new ModuleOf(this.area, address)));
    return view;
  }

  named(loader: LoaderOf<Class>, name: string): ModuleOf<Class> | undefined {
    const record = loader.table(LoaderRecord.modules).get(name);
    return record === 0 ? undefined : this.at(record);
  }

  unnamed(loader: LoaderOf<Class>): ModuleOf<Class> {
    const record = loader.recordIn(LoaderRecord.unnamedModule);
    return record === 0 ? this.create(loader, undefined) : this.at(record);
  }

  /** The named module of `loader` that holds the package. */
  ofPackage(loader: LoaderOf<Class>, packageName: string): ModuleOf<Class> | undefined {
    const record = loader.table(LoaderRecord.packages).get(packageName);
    return record === 0 ? undefined : this.at(readRecord(loader.memory, record, PackageRecord.module));
  }

  create(loader: LoaderOf<Class>, name: string | undefined): ModuleOf<Class> {
    const { arena } = loader;
    const record = new RecordView(arena.memory, arena.allocateRecord(ModuleRecord.SIZE));
    record.setWord(ModuleRecord.id, EVERYONE + this.area.nextId());
    record.setWord(ModuleRecord.loader, loader.address);
    record.setWord(ModuleRecord.objectSlot, arena.newRoot(0));
    if (name === undefined) {
      loader.setWord(LoaderRecord.unnamedModule, record.address);
    } else {
      record.setWord(ModuleRecord.name, arena.newSymbol(name));
      loader.table(LoaderRecord.modules).set(name, record.address);
    }
    return this.at(record.address);
  }

  forget(loader: LoaderOf<Class>): void {
    this.views.delete(loader.recordIn(LoaderRecord.unnamedModule));
    if (loader.word(LoaderRecord.modules) === 0) return;
    for (const [, record] of loader.table(LoaderRecord.modules).entries()) this.views.delete(record);
  }
}
