// The least class library that the runtime and an engine can do with. Fields have the names that they have in the JDK.
import { Access, ClassWriter, type CodeWriter } from '@tazza/classfile';

const { Public, Static, Native, Final } = Access;
const OBJECT = 'Ljava/lang/Object;';
const STRING = 'Ljava/lang/String;';
const THROWABLE = 'java/lang/Throwable';

/** Each class of `java.lang`, and its subclasses. */
const THROWABLES = {
  Throwable: 'Exception Error',
  Exception: 'RuntimeException InterruptedException CloneNotSupportedException ReflectiveOperationException',
  ReflectiveOperationException: 'ClassNotFoundException',
  RuntimeException: `ArithmeticException ArrayStoreException ClassCastException IllegalArgumentException
    IllegalMonitorStateException IllegalStateException IndexOutOfBoundsException NegativeArraySizeException
    NullPointerException SecurityException UnsupportedOperationException`,
  IndexOutOfBoundsException: 'ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException',
  Error: 'LinkageError VirtualMachineError',
  VirtualMachineError: 'InternalError OutOfMemoryError StackOverflowError',
  LinkageError: `BootstrapMethodError ClassCircularityError ClassFormatError ExceptionInInitializerError
    IncompatibleClassChangeError NoClassDefFoundError UnsatisfiedLinkError VerifyError`,
  ClassFormatError: 'UnsupportedClassVersionError',
  IncompatibleClassChangeError: `AbstractMethodError IllegalAccessError InstantiationError NoSuchFieldError
    NoSuchMethodError`,
};

function withFields(writer: ClassWriter, fields: Record<string, string>, flags: number = Public): ClassWriter {
  for (const [name, descriptor] of Object.entries(fields)) writer.field(flags, name, descriptor);
  return writer;
}

function anInterface(name: string): ClassWriter {
  return new ClassWriter(name, { accessFlags: Public | Access.Interface | Access.Abstract });
}

function object(name: string): ClassWriter {
  return new ClassWriter(name, { superName: null })
    .defaultConstructor()
    .method(Public | Native, 'hashCode', '()I')
    .method(Public | Native | Final, 'getClass', '()Ljava/lang/Class;')
    .method(Access.Protected | Native, 'clone', `()${OBJECT}`)
    .method(Public, 'equals', `(${OBJECT})Z`, (code) => {
      code.op('aload_0', 'aload_1').jump('if_acmpne', 'other').op('iconst_1', 'ireturn');
      code.label('other').frame([name, name]).op('iconst_0', 'ireturn');
    });
}

function string(name: string): ClassWriter {
  return withFields(new ClassWriter(name, { accessFlags: Public | Final }), { value: '[B', coder: 'B' })
    .method(Public | Native, 'length', '()I')
    .method(Public | Native, 'charAt', '(I)C');
}

function thread(name: string): ClassWriter {
  const fields = { eetop: 'J', interrupted: 'Z', threadStatus: 'I', daemon: 'Z', priority: 'I' };
  return withFields(new ClassWriter(name), { ...fields, name: STRING, group: OBJECT, parkBlocker: OBJECT })
    .defaultConstructor()
    .method(Public, 'run', '()V', (code) => code.op('return'))
    .method(Public, 'exit', '()V', (code) => code.op('return'))
    .method(Public | Native, 'dispatchUncaughtException', `(L${THROWABLE};)V`);
}

/** Constructors that take nothing, a message or a cause. `begin` writes what comes before that is stored. */
function withConstructors(writer: ClassWriter, begin: (code: CodeWriter) => CodeWriter): ClassWriter {
  const storing = (field: string, type: string) => (code: CodeWriter) =>
    begin(code).op('aload_0', 'aload_1').field('putfield', THROWABLE, field, type).op('return');
  return writer
    .method(Public, '<init>', '()V', (code) => begin(code).op('return'))
    .method(Public, '<init>', `(${STRING})V`, storing('detailMessage', STRING))
    .method(Public, '<init>', `(L${THROWABLE};)V`, storing('cause', `L${THROWABLE};`));
}

function throwable(name: string): ClassWriter {
  const writer = withFields(new ClassWriter(name), {
    detailMessage: STRING,
    cause: `L${THROWABLE};`,
    stackTrace: OBJECT,
    suppressedExceptions: OBJECT,
    backtrace: OBJECT,
    depth: 'I',
    extendedMessageState: 'I',
  });
  withFields(writer, { UNASSIGNED_STACK: OBJECT, SUPPRESSED_SENTINEL: OBJECT }, Public | Static);
  const begin = (code: CodeWriter): CodeWriter =>
    code
      .op('aload_0', 'dup')
      .invoke('invokespecial', 'java/lang/Object', '<init>', '()V')
      .invoke('invokevirtual', name, 'fillInStackTrace', `()L${THROWABLE};`)
      .op('pop');
  const getter = (field: string, type: string) => (code: CodeWriter) =>
    code.op('aload_0').field('getfield', name, field, type).op('areturn');
  return withConstructors(writer, begin)
    .method(Public | Native, 'fillInStackTrace', `()L${THROWABLE};`)
    .method(Public, 'getMessage', `()${STRING}`, getter('detailMessage', STRING));
}

/** A function that writes each class, by its name. */
export function bootClasses(): Map<string, (name: string) => ClassWriter> {
  const mirrorFields = { classLoader: OBJECT, module: OBJECT, classRedefinedCount: 'I' };
  const classes = new Map<string, (name: string) => ClassWriter>([
    ['java/lang/Object', object],
    ['java/lang/Cloneable', anInterface],
    ['java/io/Serializable', anInterface],
    ['java/lang/Class', (name) => withFields(new ClassWriter(name), mirrorFields)],
    ['java/lang/String', string],
    ['java/lang/Thread', thread],
    [THROWABLE, throwable],
  ]);
  for (const [parent, children] of Object.entries(THROWABLES)) {
    const superName = `java/lang/${parent}`;
    const begin = (code: CodeWriter): CodeWriter =>
      code.op('aload_0').invoke('invokespecial', superName, '<init>', '()V');
    for (const child of children.split(/\s+/))
      classes.set(`java/lang/${child}`, (name) => withConstructors(new ClassWriter(name, { superName }), begin));
  }
  return classes;
}
