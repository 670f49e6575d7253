import type { ObjectReference } from '@tazza/heap-gc';
import { type Field, isReferenceType, sizeShiftOf } from '@tazza/loader';
import { Misuse } from '../misuse.ts';
import type { Descriptors } from '../options.ts';
import type { Arguments } from './arguments.ts';
import type { Environment } from './environment.ts';
import { forEachType, type JniFunction, type JniFunctions, letterOf, VALUES } from './functions.ts';

function complain({ holder, name, descriptor }: Field, problem: string): never {
  throw new Misuse(`${problem}: ${holder}.${name} ${descriptor}`);
}

/** Reads the object or class and the ID that come next, and gives the object that holds the field. */
function locate(
  { vm, session }: Environment,
  args: Arguments,
  isStatic: boolean,
  letter: string,
): [ObjectReference, Field] {
  const object = isStatic ? void args.skip() : args.object();
  const field = session.fields.get(args.pointer());
  const { descriptor, holder } = field;
  if (field.isStatic !== isStatic) complain(field, `${isStatic ? 'Non-static' : 'Static'} field ID passed to JNI`);
  if (object !== undefined && !vm.objects.isInstance(object, holder)) complain(field, 'Wrong field ID passed to JNI');
  if (letter !== letterOf(descriptor)) {
    // HotSpot lets C use part of a field's bits.
    const isWithin = letter !== 'L' && !isReferenceType(descriptor) && sizeShiftOf(letter) <= sizeShiftOf(descriptor);
    if (session.isChecked || !isWithin) {
      complain(field, `Field type (${isStatic ? 'static' : 'instance'}) mismatch in JNI get/set field operations`);
    }
  }
  return [object ?? holder.mirror, field];
}

/** Undefined unless the field is the number of a `FileDescriptor`. */
function descriptorsIn({ session }: Environment, { holder, name }: Field): Descriptors | undefined {
  return name === 'fd' && holder.name === 'java/io/FileDescriptor' ? session.options.descriptors : undefined;
}

function getter(isStatic: boolean, letter: string): JniFunction {
  return [
    letter,
    (env, args) => {
      const [object, field] = locate(env, args, isStatic, letter);
      const value = env.vm.objects.read(object, field.offset, letter);
      return descriptorsIn(env, field)?.toSystem(value as number) ?? value;
    },
  ];
}

function setter(isStatic: boolean, letter: string): JniFunction {
  return [
    'V',
    (env, args) => {
      const [object, field] = locate(env, args, isStatic, letter);
      // As `putfield` does, this keeps a boolean's lowest bit.
      const value = letter === 'Z' ? args.int() & 1 : args.value(letter);
      const fd = descriptorsIn(env, field)?.fromSystem(value as number);
      env.vm.objects.write(object, field.offset, letter, fd ?? value);
    },
  ];
}

export const fieldFunctions: JniFunctions = forEachType(VALUES, (word, letter) => ({
  [`Get${word}Field`]: getter(false, letter),
  [`Set${word}Field`]: setter(false, letter),
  [`GetStatic${word}Field`]: getter(true, letter),
  [`SetStatic${word}Field`]: setter(true, letter),
}));
