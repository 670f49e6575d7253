import { typeName } from '@tazza/classfile';
import type { RecordAddress } from '@tazza/heap-gc';
import { ClassRecord, type Field, ImtEntry, type JavaClass, type Method, MethodRecord } from '@tazza/loader';
import { check, checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { type PoolEntry, viewPool } from './constant-pool.ts';
import { loaderName, ownLoaderName } from './loader-names.ts';
import {
  type ClassName,
  findClass,
  isOfProgram,
  loadedClasses,
  methodLabel,
  type MethodName,
  modifiersOf,
  nameClass,
  nameMethod,
  withoutPackage,
} from './names.ts';
import { type ValueView, viewValue } from './values.ts';

export interface FieldView {
  readonly name: string;
  readonly type: string;
  readonly modifiers: string;
  readonly declaredIn: string;
  /** In an instance. A static field lies in its class's `Class` object. */
  readonly offset: number;
}

export interface StaticView extends FieldView {
  readonly value: ValueView;
}

export interface MethodView extends MethodName {
  readonly returnType: string;
  readonly modifiers: string;
  readonly codeLength: number;
  readonly tier: 'not yet run' | 'interpreted' | 'compiled' | 'native' | 'abstract';
}

/** Tables are filled as calls need them, so `selected` is undefined until the first call on an instance of the class. */
export interface TableEntry {
  readonly slot: number;
  readonly resolved: string;
  readonly selected: string | undefined;
}

/** What the method area (JVMS 2.5.4) holds for one class. */
export interface ClassView extends ClassName {
  readonly isInterface: boolean;
  readonly version: string;
  readonly loader: string;
  readonly module: string | undefined;
  readonly superclass: ClassName | undefined;
  readonly interfaces: readonly ClassName[];
  readonly instanceSize: number;
  /** Inherited ones too, by offset. */
  readonly fields: readonly FieldView[];
  readonly statics: readonly StaticView[];
  readonly methods: readonly MethodView[];
  readonly vtable: readonly TableEntry[];
  /** For calls through an interface. A slot is a bucket, which entries can share. */
  readonly itable: readonly TableEntry[];
  readonly pool: readonly PoolEntry[];
}

function viewField({ name, descriptor, accessFlags, holder, offset }: Field): FieldView {
  return {
    name,
    type: withoutPackage(typeName(descriptor)),
    modifiers: modifiersOf(accessFlags, 'Transient', 'Volatile'),
    declaredIn: withoutPackage(holder.externalName),
    offset,
  };
}

function staticsOf(inspector: Inspector, { fields }: JavaClass): StaticView[] {
  return fields
    .filter(({ isStatic }) => isStatic)
    .map((field) => ({ ...viewField(field), value: viewValue(inspector, inspector.objects.getField(0, field)) }));
}

function tierOf(method: Method): MethodView['tier'] {
  if (method.isAbstract) return 'abstract';
  if (method.isNative) return 'native';
  if (method.word(MethodRecord.entry) !== 0) return 'compiled';
  return method.word(MethodRecord.code) === 0 ? 'not yet run' : 'interpreted';
}

function viewMethod(method: Method): MethodView {
  return {
    ...nameMethod(method),
    returnType: withoutPackage(typeName(method.returnType)),
    modifiers: modifiersOf(method.accessFlags, 'Synchronized'),
    codeLength: method.code?.bytecode.length ?? 0,
    tier: tierOf(method),
  };
}

function vtableOf(type: JavaClass): TableEntry[] {
  const entries: TableEntry[] = [];
  for (let holder: JavaClass | undefined = type; holder && !type.isInterface; holder = holder.superclass) {
    for (const method of holder.methods) {
      const offset = method.word(MethodRecord.vtableOffset);
      if (offset === 0 || method.name === '<init>') continue;
      const selected = type.word(offset) === 0 ? undefined : methodLabel(type.area.methodAt(type.recordIn(offset)));
      entries.push({ slot: (offset - ClassRecord.vtable) / 4, resolved: methodLabel(method), selected });
    }
  }
  return entries.sort((a, b) => a.slot - b.slot);
}

function itableOf(type: JavaClass): TableEntry[] {
  const { u32 } = type.memory;
  const labelAt = (address: number): string => methodLabel(type.area.methodAt(u32[address >>> 2] as RecordAddress));
  const entries: TableEntry[] = [];
  for (let bucket = ClassRecord.imt; bucket < ClassRecord.vtable; bucket += 4) {
    for (let entry = type.word(bucket); entry !== 0; entry = u32[(entry + ImtEntry.next) >>> 2]) {
      const [resolved, selected] = [ImtEntry.resolved, ImtEntry.selected].map((word) => labelAt(entry + word));
      entries.push({ slot: (bucket - ClassRecord.imt) / 4, resolved, selected });
    }
  }
  return entries;
}

/** Undefined if the class is not loaded. */
export function viewClass(inspector: Inspector, key: string): ClassView | undefined {
  checkInspector(inspector);
  check(typeof key === 'string', 'key', 'the `key` of a class, such as viewClasses gives');
  const type = findClass(inspector.vm, key);
  if (!type) return undefined;
  const fields = inspector.objects.fieldsOf(type).map(viewField);
  return {
    ...nameClass(type),
    isInterface: type.isInterface,
    version: `${type.file.majorVersion}.${type.file.minorVersion}`,
    loader: loaderName(inspector.vm, type.loader.object),
    module: type.module.name,
    superclass: type.superclass && nameClass(type.superclass),
    interfaces: type.interfaces.map(nameClass),
    instanceSize: type.instanceSize,
    fields: fields.sort((a, b) => a.offset - b.offset),
    statics: staticsOf(inspector, type),
    methods: type.methods.map(viewMethod),
    vtable: vtableOf(type),
    itable: itableOf(type),
    pool: viewPool(type),
  };
}

/** The first classes that the program has loaded, and all others that have static fields, which are roots of the heap. */
export function viewStatics(
  inspector: Inspector,
  limit = 24,
): (ClassName & { ownLoader: string | undefined; statics: StaticView[] })[] {
  checkInspector(inspector);
  return loadedClasses(inspector.vm)
    .filter((type) => isOfProgram(type) && !type.isHidden)
    .filter(({ fields }, index) => index < limit || fields.some(({ isStatic }) => isStatic))
    .map((type) => ({
      ...nameClass(type),
      ownLoader: ownLoaderName(inspector.vm, type),
      statics: staticsOf(inspector, type),
    }));
}
