import { Access, ClassWriter, parseCheckedClass } from '@tazza/classfile';

export const OBJECT = 'java/lang/Object';
export const THROWABLE = 'java/lang/Throwable';
export const ERROR = 'java/lang/Error';
export const STRING = 'java/lang/String';
export const LIST = 'java/util/List';
export const ABSTRACT_LIST = 'java/util/AbstractList';
export const ARRAY_LIST = 'java/util/ArrayList';
export const LINKED_LIST = 'java/util/LinkedList';

const INTERFACES = [LIST, 'java/lang/Cloneable', 'java/io/Serializable'];
const SUPERCLASSES = { [ERROR]: THROWABLE, [ARRAY_LIST]: ABSTRACT_LIST, [LINKED_LIST]: ABSTRACT_LIST };

/** A likeness of the JDK's hierarchy. Names that end in `Error` are errors; `asked` lists what was looked up. */
export function hierarchy() {
  const infos = new Map();
  const infoOf = (name) => {
    const superName = SUPERCLASSES[name] ?? (name.endsWith('Error') ? ERROR : OBJECT);
    if (!infos.has(name)) {
      infos.set(name, {
        name,
        isInterface: INTERFACES.includes(name),
        superclass: name === OBJECT ? undefined : infoOf(superName),
        samePackageAsCurrent: !name.includes('/'),
        declaredMemberFlags: (member) => (name === OBJECT && member === 'clone' ? Access.Protected : undefined),
      });
    }
    return infos.get(name);
  };
  const asked = new Set();
  const lookup = (name) => {
    asked.add(name);
    return infoOf(name);
  };
  return { asked, lookup };
}

/** A class `Sample` with an int field `own` and one method, which is static unless it is a constructor. */
export function sample(version, signature, body) {
  const [name, descriptor] = signature.split(/(?=\()/);
  const flags = name === '<init>' ? 0 : Access.Static;
  return new ClassWriter('Sample', { version }).field(0, 'own', 'I').method(flags, name, descriptor, body).toBytes();
}

export function parse(bytes) {
  return parseCheckedClass(bytes, { maxMajorVersion: 69, enablePreview: false });
}
