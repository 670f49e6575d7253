// Random methods for type inference: what javac never writes, such as subroutines and half-made objects in locals.
import { classfile } from './packages.js';

const { Access, ClassWriter } = classfile;
const LOCALS = 4;
const MADE = ['java/lang/Object', 'java/util/ArrayList', 'java/util/LinkedList', 'java/lang/Error'];
const TYPES = [
  ...MADE,
  ...['java/util/AbstractList', 'java/util/List', 'java/lang/Cloneable', 'java/io/Serializable', 'java/lang/Throwable'],
  ...['[I', '[[I', '[B', '[Z', '[Ljava/lang/Object;', '[[Ljava/lang/Object;', '[Ljava/lang/Cloneable;'],
  ...['[Ljava/util/List;', '[Ljava/util/ArrayList;', '[[Ljava/util/ArrayList;', '[Ljava/util/LinkedList;'],
];
const SHUFFLES = ['pop', 'pop2', 'dup', 'dup_x1', 'dup_x2', 'dup2', 'dup2_x1', 'dup2_x2', 'swap'];

/** @param {import('./random.js').Random} random */
export function generateClass(random) {
  const isConstructor = random.oneIn(3);
  const writer = new ClassWriter('Generated', { version: random.pick([45, 48, 49, 50]) }).field(0, 'own', 'I');
  const descriptor = `(${'Ljava/lang/Error;'.repeat(LOCALS - 1)})V`;
  const body = (code) => writeBody(code, random, isConstructor);
  return writer.method(Access.Public, isConstructor ? '<init>' : 'run', descriptor, body).toBytes();
}

function writeBody(code, random, isConstructor) {
  const labels = [];
  const slot = () => random.below(LOCALS);
  const types = [random.pick(TYPES), random.pick(TYPES), random.pick(TYPES)];
  const made = random.pick(MADE);
  const describe = (type) => (type[0] === '[' ? type : `L${type};`);
  const value = () => code.op('aconst_null').type('checkcast', random.pick(types));
  const use = () => code.field('putstatic', 'Generated', 'sink', describe(random.pick(types)));
  const initializeThis = () => code.op('aload_0').invoke('invokespecial', 'java/lang/Object', '<init>', '()V');
  const subroutines = random.below(3);
  const statements = [
    () => value().local('astore', slot()),
    () => value().local('astore', 1 + random.below(2)),
    () => (code.local('aload', slot()), use()),
    () => code.local('aload', slot()).op('pop'),
    () => code.local('aload', slot()).local('astore', slot()),
    () => code.op('iconst_0').local('istore', slot()),
    () => code.local('iload', slot()).op('pop'),
    () => code.op('lconst_0').local('lstore', slot()),
    () => code.local('lload', slot()).op('pop2'),
    () => code.type('new', made).local('astore', slot()),
    () => code.local('aload', slot()).invoke('invokespecial', made, '<init>', '()V'),
    () => code.op('aload_0', 'iconst_0').field('putfield', 'Generated', 'own', 'I'),
    () => code.local('aload', slot()).op(random.pick(['monitorenter', 'monitorexit', 'athrow'])),
    () => code.local('aload', slot()).op('iconst_0', random.pick(['aaload', 'baload', 'iaload']), 'pop'),
    () =>
      code
        .local('aload', slot())
        .invoke('invokevirtual', 'java/lang/Object', 'clone', '()Ljava/lang/Object;')
        .op('pop'),
    () => code.local('aload', slot()).invoke('invokeinterface', 'java/util/List', 'clear', '()V'),
    () => code.op(random.pick(['iconst_0', 'lconst_0', 'aload_1']), random.pick(SHUFFLES)),
    () => code.type('new', made).op('dup'),
    () => code.invoke('invokespecial', made, '<init>', '()V'),
    initializeThis,
    value,
    use,
  ];
  // Few kinds of statement to a method, or hardly any would verify.
  const chosen = Array.from({ length: 2 + random.below(3) }, () => random.pick(statements));
  const block = (name, firstCallee) => {
    const count = 1 + random.below(6);
    for (let i = 0; i < count; i++) {
      labels.push(`${name} ${i}`);
      code.label(`${name} ${i}`);
      const kind = random.below(8);
      const target = random.oneIn(8) ? 'main 0' : `${name} ${random.below(count + 1)}`;
      if (kind === 0) code.op('iconst_0').jump('ifeq', target);
      else if (kind === 1) code.local('aload', slot()).jump(random.pick(['ifnull', 'ifnonnull']), target);
      else if (kind < 4 && firstCallee < subroutines) {
        code.jump('jsr', `subroutine ${random.oneIn(10) ? 0 : firstCallee + random.below(subroutines - firstCallee)}`);
      } else random.pick(chosen)();
    }
    labels.push(`${name} ${count}`);
    code.label(`${name} ${count}`);
  };
  if (isConstructor && random.oneIn(3)) initializeThis();
  else if (isConstructor) chosen.push(initializeThis);
  block('main', 0);
  code.op(...(random.oneIn(3) ? ['aconst_null', 'athrow'] : ['return']));
  for (let i = 0; i < subroutines; i++) {
    code.label(`subroutine ${i}`).local('astore', LOCALS + 1 + i);
    block(`inside ${i}`, i + 1);
    code.local('ret', LOCALS + 1 + (random.oneIn(6) ? random.below(subroutines) : i));
  }
  if (random.oneIn(2)) {
    const start = random.below(labels.length - 1);
    const end = start + 1 + random.below(labels.length - 1 - start);
    code.handler(labels[start], labels[end], 'handler').label('handler').op('pop');
    block('catch', 0);
    if (random.oneIn(2)) code.jump('goto', random.pick(labels));
    else code.op(...(random.oneIn(2) ? ['aconst_null', 'athrow'] : ['return']));
  }
  code.limits({ maxStack: 8, maxLocals: LOCALS + 3 });
}
