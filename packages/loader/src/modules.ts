import { defineRecord } from '@tazza/heap-gc';
import { type LoaderData, LoaderRecord } from './class-loader.ts';
import { RecordView } from './memory/record-view.ts';
import { pushToList, readList, readSymbol } from './memory/tables.ts';
import type { MethodArea } from './method-area.ts';

const ModuleRecord = defineRecord(['id', 'loader', 'name', 'version', 'location', 'objectSlot', 'isOpen', 'reads']);
const PackageRecord = defineRecord(['module', 'exportedTo']);
/** In lists of module ids, which start above these. */
const ALL_UNNAMED = 1;
const EVERYONE = 2;

export type ExportTarget = RuntimeModule | 'all' | 'all-unnamed';

/** A run-time module (JVMS 5.3.6). */
export class RuntimeModule extends RecordView {
  readonly loader: LoaderData;
  /** Undefined for an unnamed module. */
  readonly name: string | undefined;

  constructor(area: MethodArea, address: number) {
    super(area.memory, address);
    this.loader = area.loaderAt(this.word(ModuleRecord.loader));
    this.name = this.text(ModuleRecord.name);
  }

  get version(): string | undefined {
    return this.text(ModuleRecord.version);
  }

  get location(): string | undefined {
    return this.text(ModuleRecord.location);
  }

  /** The `java.lang.Module`, or null early in the boot. */
  get object(): number {
    return this.memory.u32[this.word(ModuleRecord.objectSlot) >>> 2];
  }

  set object(object: number) {
    this.memory.u32[this.word(ModuleRecord.objectSlot) >>> 2] = object;
  }

  define({ version, location, isOpen, packages }: ModuleDefinition): void {
    const { arena } = this.loader;
    if (version !== undefined) this.setWord(ModuleRecord.version, arena.newSymbol(version));
    if (location !== undefined) this.setWord(ModuleRecord.location, arena.newSymbol(location));
    this.setWord(ModuleRecord.isOpen, Number(isOpen));
    for (const name of packages) {
      const record = arena.allocate(PackageRecord.SIZE);
      this.memory.u32[(record + PackageRecord.module) >>> 2] = this.address;
      this.loader.table(LoaderRecord.packages).set(name, record);
    }
  }

  addReads(other: RuntimeModule | 'all-unnamed'): void {
    pushToList(this.loader.arena, this.address + ModuleRecord.reads, idOf(other));
  }

  /** The package must be one of this module's. */
  addExports(packageName: string, target: ExportTarget): void {
    if (this.name !== undefined) pushToList(this.loader.arena, this.exportList(packageName), idOf(target));
  }

  reads(other: RuntimeModule): boolean {
    if (this.name === undefined || other === this || other.name === 'java.base') return true;
    return this.listHas(this.address + ModuleRecord.reads, other);
  }

  exports(packageName: string, to: RuntimeModule): boolean {
    if (this.name === undefined || to === this || this.word(ModuleRecord.isOpen) !== 0) return true;
    return this.listHas(this.exportList(packageName), to);
  }

  private exportList(packageName: string): number {
    return this.loader.table(LoaderRecord.packages).get(packageName) + PackageRecord.exportedTo;
  }

  private listHas(list: number, module: RuntimeModule): boolean {
    const wanted = idOf(module);
    return readList(this.memory, list).some(
      (id) => id === wanted || id === EVERYONE || (id === ALL_UNNAMED && module.name === undefined),
    );
  }

  private text(offset: number): string | undefined {
    const symbol = this.word(offset);
    return symbol === 0 ? undefined : readSymbol(this.memory, symbol);
  }
}

function idOf(target: ExportTarget): number {
  if (typeof target !== 'string') return target.word(ModuleRecord.id);
  return target === 'all' ? EVERYONE : ALL_UNNAMED;
}

export interface ModuleDefinition {
  version?: string;
  location?: string;
  isOpen: boolean;
  /** Internal names, such as `java/lang`. */
  packages: readonly string[];
}

/** All modules of a VM. */
export class Modules {
  private readonly area: MethodArea;
  private readonly views = new Map<number, RuntimeModule>();

  constructor(area: MethodArea) {
    this.area = area;
  }

  /** It exists before the library defines it, since the first classes belong to it. */
  get javaBase(): RuntimeModule {
    return this.named(this.area.bootLoader, 'java.base') ?? this.create(this.area.bootLoader, 'java.base');
  }

  /** Whether the library has defined `java.base`. Until then every class is in it. */
  get isStarted(): boolean {
    return this.javaBase.object !== 0;
  }

  at(address: number): RuntimeModule {
    let view = this.views.get(address);
    if (!view) this.views.set(address, (view = new RuntimeModule(this.area, address)));
    return view;
  }

  named(loader: LoaderData, name: string): RuntimeModule | undefined {
    const record = loader.table(LoaderRecord.modules).get(name);
    return record === 0 ? undefined : this.at(record);
  }

  unnamed(loader: LoaderData): RuntimeModule {
    const record = loader.word(LoaderRecord.unnamedModule);
    return record === 0 ? this.create(loader, undefined) : this.at(record);
  }

  /** The named module of `loader` that holds the package. */
  ofPackage(loader: LoaderData, packageName: string): RuntimeModule | undefined {
    const record = loader.table(LoaderRecord.packages).get(packageName);
    return record === 0 ? undefined : this.at(this.area.memory.u32[(record + PackageRecord.module) >>> 2]);
  }

  create(loader: LoaderData, name: string | undefined): RuntimeModule {
    const { arena } = loader;
    const record = new RecordView(arena.memory, arena.allocate(ModuleRecord.SIZE));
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

  forget(loader: LoaderData): void {
    this.views.delete(loader.word(LoaderRecord.unnamedModule));
    if (loader.word(LoaderRecord.modules) === 0) return;
    for (const [, record] of loader.table(LoaderRecord.modules).entries()) this.views.delete(record);
  }
}
