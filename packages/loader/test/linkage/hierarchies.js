// Random hierarchies that declare one method and one field in every way, for resolution (JVMS 5.4.3), access control
// (5.4.4), overriding (5.4.5) and selection (5.4.6).
import { Access, ReferenceKind } from '@tazza/classfile';
import { anInterface, create, OBJECT, returning, RETURNS_OBJECT, scenario, STATIC, type } from './scenario.js';

const { Public, Protected, Private, Static, Abstract } = Access;
const CLASS_METHODS = [
  Public,
  Public,
  Protected,
  0,
  0,
  Private,
  Public | Abstract,
  Abstract,
  STATIC,
  Protected | Static,
];
const INTERFACE_METHODS = [Public, Public, Public, Public | Abstract, Public | Abstract, Private, STATIC];
const FIELDS = [Public, Protected, 0, Private, STATIC, Protected | Static, Public | Access.Final];
const KINDS = {
  invokevirtual: ReferenceKind.InvokeVirtual,
  invokeinterface: ReferenceKind.InvokeInterface,
  invokespecial: ReferenceKind.InvokeSpecial,
  invokestatic: ReferenceKind.InvokeStatic,
};

function hierarchy(name, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const nodes = [];
  let hasDefault = false;
  const add = (isInterface) => {
    const parent = isInterface ? undefined : nodes.findLast((node) => !node.isInterface);
    const interfaces = nodes.filter((node) => node.isInterface && random() < 0.35);
    const className = `${pick(['p', 'q'])}/${isInterface ? 'I' : 'C'}${nodes.length}`;
    const options = { superName: parent?.name, interfaces: interfaces.map((node) => node.name) };
    const writer = (isInterface ? anInterface : type)(className, options);
    const flags = random() < 0.55 ? pick(isInterface ? INTERFACE_METHODS : CLASS_METHODS) : undefined;
    // Against JVMS 5.4.6, HotSpot lets a private or static method of a class hide a default method.
    const hidesDefault = !isInterface && flags & (Private | Static) && hasDefault;
    hasDefault ||= isInterface && flags === Public;
    if (flags !== undefined && !hidesDefault) {
      writer.method(flags, 'm', RETURNS_OBJECT, flags & Abstract ? undefined : returning(className));
    }
    if (random() < 0.3) writer.field(isInterface ? STATIC | Access.Final : pick(FIELDS), 'f', OBJECT);
    nodes.push({ name: className, isInterface, writer, parent, interfaces });
  };
  for (let i = 0; i < 7; i++) add(i < 3);
  const classes = nodes.filter((node) => !node.isInterface);
  const superclasses = (node) => (node ? [node, ...superclasses(node.parent)] : []);

  const use = (index) => {
    const caller = pick(classes);
    const opcode = pick([...Object.keys(KINDS), 'invokevirtual', 'invokeinterface', 'field']);
    const candidates = {
      invokeinterface: nodes.filter((node) => node.isInterface),
      invokespecial: [...superclasses(caller), ...caller.interfaces],
      invokestatic: nodes,
    };
    const owner = pick(candidates[opcode] ?? classes);
    const isBelow = (node, other) => other.isInterface || superclasses(node).includes(other);
    const receiver = pick(classes.filter((node) => isBelow(node, owner) && isBelow(node, caller)));
    const { isInterface } = owner;
    const usesHandle = random() < 0.25;
    const fieldOpcode = pick(['getfield', 'getstatic', 'putfield']);
    caller.writer.method(STATIC, `use${index}`, RETURNS_OBJECT, (code) => {
      if (opcode === 'field') {
        create(code, receiver.name).op(fieldOpcode === 'putfield' ? 'dup' : 'nop');
        code.field(fieldOpcode, owner.name, 'f', OBJECT).ldc('accessed');
      } else if (usesHandle) {
        code.ldc({
          methodHandle: { kind: KINDS[opcode], owner: owner.name, name: 'm', descriptor: RETURNS_OBJECT, isInterface },
        });
        if (opcode !== 'invokestatic') create(code, receiver.name);
        code.invoke(
          'invokevirtual',
          'java/lang/invoke/MethodHandle',
          'invoke',
          `(${opcode === 'invokestatic' ? '' : OBJECT})${OBJECT}`,
        );
      } else {
        create(code, receiver.name).invoke(opcode, owner.name, 'm', RETURNS_OBJECT, isInterface);
      }
      code.op('areturn');
    });
    return (code) => code.invoke('invokestatic', caller.name, `use${index}`, RETURNS_OBJECT);
  };
  const runs = Array.from({ length: 10 }, (_, index) => use(index));
  return scenario(
    name,
    nodes.map((node) => node.writer),
    runs,
  );
}

export function hierarchies(count, seed) {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1103515245) + 12345) >>> 0) / 2 ** 32;
  return Array.from({ length: count }, (_, i) => hierarchy(`hierarchy${i}`, random));
}
