import { libraryClass } from '@tazza/runtime';

export const stringMethods = libraryClass('java/lang/String', {
  'intern()Ljava/lang/String;': { allocates: (vm, string) => vm.strings.internObject(string) },
});

export const stringUtf16Methods = libraryClass('java/lang/StringUTF16', {
  'static isBigEndian()Z': { pure: () => false },
});
