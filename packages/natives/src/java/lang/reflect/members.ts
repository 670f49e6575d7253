// The objects of `java.lang.reflect` that stand for members. A member's `slot` is its index in the class file.

import { Access, type RecordComponent, Tag } from '@tazza/classfile';
import type { Field, JavaClass, Method, Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import {
  bytesOrNull,
  classArray,
  illegalArgument,
  initialized,
  instanceWith,
  loadTypes,
} from '../../../support/types.ts';

const ANNOTATIONS = 'RuntimeVisibleAnnotations';
const TYPE_ANNOTATIONS = 'RuntimeVisibleTypeAnnotations';

function holderOf(vm: Runtime, member: number): JavaClass {
  return vm.mirrors.classOf(vm.objects.get(member, 'clazz'));
}

/** The method behind a `Method` or a `Constructor`. */
export function reflectedMethod(vm: Runtime, executable: number): Method {
  return holderOf(vm, executable).methodAt(vm.objects.get(executable, 'slot'));
}

export function reflectedField(vm: Runtime, field: number): Field {
  return holderOf(vm, field).fields[vm.objects.get(field, 'slot')];
}

export function* reflectField(vm: Runtime, field: Field): Task<number> {
  const { holder, info } = field;
  const type = yield* vm.classes.loadType(holder.loader, field.descriptor);
  const fieldClass = yield* initialized(vm, 'java/lang/reflect/Field');
  return instanceWith(vm, fieldClass, {
    clazz: holder.mirror,
    slot: field.index,
    name: vm.strings.intern(field.name),
    type: type.mirror,
    modifiers: field.accessFlags,
    trustedFinal: field.isTrustedFinal,
    signature: vm.strings.create(info?.signature),
    annotations: bytesOrNull(vm, info?.attribute(ANNOTATIONS)),
  });
}

/** A `Method` or a `Constructor`. */
export function* reflectMethod(vm: Runtime, method: Method): Task<number> {
  const { holder, info } = method;
  const isConstructor = method.name === '<init>';
  const parameters = yield* loadTypes(vm, holder, method.parameters);
  const result = yield* vm.classes.loadType(holder.loader, method.returnType);
  const exceptions = [];
  for (const index of info.exceptions) {
    exceptions.push(yield* vm.classes.load(holder.loader, info.file.pool.className(index)));
  }
  const type = yield* initialized(vm, isConstructor ? 'java/lang/reflect/Constructor' : 'java/lang/reflect/Method');
  const executable = instanceWith(vm, type, {
    clazz: holder.mirror,
    slot: method.index,
    parameterTypes: classArray(vm, parameters),
    exceptionTypes: classArray(vm, exceptions),
    modifiers: method.accessFlags,
    signature: vm.strings.create(info.signature),
    annotations: bytesOrNull(vm, info.attribute(ANNOTATIONS)),
    parameterAnnotations: bytesOrNull(vm, info.attribute('RuntimeVisibleParameterAnnotations')),
  });
  if (isConstructor) return executable;
  vm.objects.set(executable, 'name', vm.strings.intern(method.name));
  vm.objects.set(executable, 'returnType', result.mirror);
  vm.objects.set(executable, 'annotationDefault', bytesOrNull(vm, info.attribute('AnnotationDefault')));
  return executable;
}

function* reflectComponent(vm: Runtime, holder: JavaClass, component: RecordComponent): Task<number> {
  const { name, descriptor } = component;
  const type = yield* vm.classes.loadType(holder.loader, descriptor);
  const componentClass = yield* initialized(vm, 'java/lang/reflect/RecordComponent');
  const method = holder.declaredMethod(name, `()${descriptor}`);
  const accessor = method ? yield* reflectMethod(vm, method) : 0;
  return instanceWith(vm, componentClass, {
    clazz: holder.mirror,
    name: vm.strings.intern(name),
    type: type.mirror,
    accessor,
    signature: vm.strings.create(component.signature),
    annotations: bytesOrNull(vm, component.attribute(ANNOTATIONS)),
    typeAnnotations: bytesOrNull(vm, component.attribute(TYPE_ANNOTATIONS)),
  });
}

function* reflectAll<T>(
  vm: Runtime,
  simpleName: string,
  items: readonly T[],
  reflect: (vm: Runtime, item: T, index: number) => Task<number>,
): Task<number> {
  const array = vm.handle(vm.objects.newArray(`[Ljava/lang/reflect/${simpleName};`, items.length));
  for (let i = 0; i < items.length; i++) {
    const element = yield* reflect(vm, items[i], i);
    vm.objects.setElement(array.object, i, element);
  }
  return array.object;
}

/** As on HotSpot, asking for a class's members links it. */
function* linked(vm: Runtime, mirror: number): Task<JavaClass> {
  const type = vm.mirrors.classOf(mirror);
  if (type.hasFile) yield* vm.linker.link(type);
  return type;
}

function visible<T extends Field | Method>(members: readonly T[], publicOnly: number): T[] {
  return members.filter((member) => member.info && (!publicOnly || member.is(Access.Public)));
}

/** The method that the VM adds to the class of a lambda. Reflection does not show it. */
export const LAMBDA_FACTORY = 'vm$instance';

export const memberNatives: NativeTable = {
  'java/lang/Class': {
    *getDeclaredFields0(vm, mirror: number, publicOnly: number): Task<number> {
      const { fields } = yield* linked(vm, mirror);
      return yield* reflectAll(vm, 'Field', visible(fields, publicOnly), reflectField);
    },

    *getDeclaredMethods0(vm, mirror: number, publicOnly: number): Task<number> {
      const { methods: all, isHidden } = yield* linked(vm, mirror);
      const methods = all.filter(({ name }) => name[0] !== '<' && !(isHidden && name === LAMBDA_FACTORY));
      return yield* reflectAll(vm, 'Method', visible(methods, publicOnly), reflectMethod);
    },

    *getDeclaredConstructors0(vm, mirror: number, publicOnly: number): Task<number> {
      const constructors = (yield* linked(vm, mirror)).methods.filter(({ name }) => name === '<init>');
      return yield* reflectAll(vm, 'Constructor', visible(constructors, publicOnly), reflectMethod);
    },

    getRecordComponents0(vm, mirror: number): Task<number> | number {
      const type = vm.mirrors.classOf(mirror);
      const components = type.hasFile && type.file.recordComponents;
      return components
        ? reflectAll(vm, 'RecordComponent', components, (_, item) => reflectComponent(vm, type, item))
        : 0;
    },
  },

  'java/lang/reflect/Executable': {
    getTypeAnnotationBytes0: (vm, executable: number) =>
      bytesOrNull(vm, reflectedMethod(vm, executable).info.attribute(TYPE_ANNOTATIONS)),

    getParameters0(vm, executable: number): Task<number> | number {
      const { parameters, file } = reflectedMethod(vm, executable).info;
      if (!parameters) return 0;
      const owner = vm.handle(executable);
      return reflectAll(vm, 'Parameter', parameters, function* (_, { name, accessFlags }, index) {
        if (name >= file.pool.count) throw illegalArgument('Constant pool index out of bounds');
        if (name !== 0 && file.pool.tag(name) !== Tag.Utf8) throw illegalArgument('Wrong type at constant pool index');
        const type = yield* initialized(vm, 'java/lang/reflect/Parameter');
        const text = name === 0 ? 0 : vm.strings.create(file.pool.utf8(name));
        return instanceWith(vm, type, { name: text, modifiers: accessFlags, executable: owner.object, index });
      });
    },
  },

  'java/lang/reflect/Field': {
    getTypeAnnotationBytes0: (vm, field: number) =>
      bytesOrNull(vm, reflectedField(vm, field).info?.attribute(TYPE_ANNOTATIONS)),
  },
};
