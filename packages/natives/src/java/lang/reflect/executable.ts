import { Tag } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { type JavaAccess, libraryClass } from '@tazza/runtime';
import { bytesOrNull, illegalArgument, initialized, instanceWith } from '../../../support/types.ts';
import { reflectAll, reflectedMethod, TYPE_ANNOTATIONS } from './members.ts';

function getParameters(vm: JavaAccess, executable: ObjectReference): ObjectReference | Task<ObjectReference> {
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
}

export const executableMethods = libraryClass('java/lang/reflect/Executable', {
  'getParameters0()[Ljava/lang/reflect/Parameter;': { callsJava: getParameters },
  'getTypeAnnotationBytes0()[B': {
    allocates: (vm, executable) => bytesOrNull(vm, reflectedMethod(vm, executable).info.attribute(TYPE_ANNOTATIONS)),
  },
});
