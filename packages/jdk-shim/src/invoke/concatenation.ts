// String concatenation without StringConcatFactory, which takes milliseconds to link each new shape.
import { Access, ClassWriter, type CodeWriter, MajorVersion, parameterSlots, Tag } from '@tazza/classfile';
import type { JavaClass, Method, Task } from '@tazza/loader';
import type { JavaAccess, LinkedCall } from '@tazza/runtime';
import { argumentsFor, loadParameter, resolveType, slotsOf } from './call-sites.ts';

const OBJECT = 'Ljava/lang/Object;';
const STRING = 'Ljava/lang/String;';
const BUILDER = 'java/lang/StringBuilder';
const HELPER = 'java/lang/StringConcatHelper';
/** In that package for the helper's sake. */
const CLASS_NAME = 'java/lang/String$$StringConcat';
/** In a recipe: an argument, and a further constant. */
const [ARGUMENT, CONSTANT] = ['\u0001', '\u0002'];
const MAX_SLOTS = 200;
/** How many characters to expect of a primitive. */
const USUAL_LENGTHS: Readonly<Record<string, number>> = { Z: 5, C: 1, B: 4, S: 6, I: 11, J: 20, F: 15, D: 24 };

export interface ConcatenationPlan {
  readonly parameters: JavaClass[];
  /** The text before each argument, and after the last. */
  readonly texts: string[];
}

/** Undefined for any other call site, and for an unusual one. It throws what resolving the site's type throws. */
export function* planConcatenation(
  vm: JavaAccess,
  from: JavaClass,
  index: number,
): Task<ConcatenationPlan | undefined> {
  const { pool } = from.file;
  const args = yield* argumentsFor(
    vm,
    from,
    index,
    'StringConcatFactory.makeConcatWithConstants',
    `${STRING}[${OBJECT}`,
  );
  if (args?.length !== 1 || pool.tag(args[0]) !== Tag.String) return undefined;
  const recipe = pool.string(args[0]);
  const { descriptor, parameters, result } = yield* resolveType(vm, from, pool.dynamic(index).descriptor);
  const texts = recipe.split(ARGUMENT);
  const isUsual = result.descriptor === STRING && !recipe.includes(CONSTANT) && parameterSlots(descriptor) <= MAX_SLOTS;
  return isUsual && texts.length === parameters.length + 1 ? { parameters, texts } : undefined;
}

function writeBody(code: CodeWriter, { parameters, texts }: ConcatenationPlan): void {
  const slots = slotsOf(parameters, 0);
  const parts = texts.flatMap((text, index) => [...(text ? [text] : []), ...(index < slots.length ? [index] : [])]);
  const load = (part: string | number): CodeWriter =>
    typeof part === 'string' ? code.ldc(part) : loadParameter(code, parameters[part], slots[part]);
  const appended = (part: string | number): string =>
    typeof part === 'string' || !parameters[part].isPrimitive
      ? STRING
      : parameters[part].descriptor.replace(/[BS]/, 'I');
  // As in the library, so that a boolean gives the interned string.
  if (parts.length === 1 && appended(parts[0]) !== STRING) {
    load(parts[0])
      .invoke('invokestatic', 'java/lang/String', 'valueOf', `(${appended(parts[0])})${STRING}`)
      .op('areturn');
    return;
  }
  // Two strings are copied once, where a builder would copy them twice.
  if (parts.length === 2 && !parameters.some(({ isPrimitive }) => isPrimitive)) {
    parts.forEach(load);
    code.invoke('invokestatic', HELPER, 'simpleConcat', `(${OBJECT}${OBJECT})${STRING}`).op('areturn');
    return;
  }
  const known = parameters.reduce(
    (sum, { descriptor }) => sum + (USUAL_LENGTHS[descriptor] ?? 0),
    texts.join('').length,
  );
  code.type('new', BUILDER).op('dup').ldc(known);
  parameters.forEach(({ isPrimitive }, index) => {
    if (isPrimitive) return;
    load(index)
      .invoke('invokestatic', HELPER, 'stringOf', `(${OBJECT})${STRING}`)
      .op('dup')
      .local('astore', slots[index]);
    code.invoke('invokevirtual', 'java/lang/String', 'length', '()I').op('iadd');
  });
  // If the sum has overflowed, appending throws the right error.
  code
    .int(0)
    .invoke('invokestatic', 'java/lang/Math', 'max', '(II)I')
    .invoke('invokespecial', BUILDER, '<init>', '(I)V');
  for (const part of parts) load(part).invoke('invokevirtual', BUILDER, 'append', `(${appended(part)})L${BUILDER};`);
  code.invoke('invokevirtual', BUILDER, 'toString', `()${STRING}`).op('areturn');
}

export function* linkConcatenation(vm: JavaAccess, from: JavaClass, plan: ConcatenationPlan): Task<LinkedCall> {
  const descriptor = `(${plan.parameters.map((type) => (type.isPrimitive ? type.descriptor : OBJECT)).join('')})${STRING}`;
  const writer = new ClassWriter(CLASS_NAME, {
    version: MajorVersion.Java17,
    accessFlags: Access.Final | Access.Synthetic,
  });
  writer.method(Access.Static, 'concat', descriptor, (code) => writeBody(code, plan));
  const hidden = { isStrong: from.data.isPermanent, isPrivileged: false };
  const type = yield* vm.classes.define(vm.area.bootLoader, writer.toBytes(), {
    name: CLASS_NAME,
    hidden,
    source: from.externalName,
  });
  vm.handle(type.mirror);
  yield* vm.initialize(type);
  return { method: type.declaredMethod('concat') as Method, appendix: 0 };
}
