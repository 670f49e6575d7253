import { libraryClass } from '@tazza/runtime';
import { bytesOrNull } from '../../../support/types.ts';
import { reflectedField, TYPE_ANNOTATIONS } from './members.ts';

export const fieldMethods = libraryClass('java/lang/reflect/Field', {
  'getTypeAnnotationBytes0()[B': {
    allocates: (vm, field) => bytesOrNull(vm, reflectedField(vm, field).info?.attribute(TYPE_ANNOTATIONS)),
  },
});
