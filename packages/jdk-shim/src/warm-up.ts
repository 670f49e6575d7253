// A small program that runs before a snapshot is taken, so that what nearly every program needs is loaded and linked:
// the launcher, the class path, lambdas, streams, concatenation, reflection, printing and the end of a thread. It must
// initialize no class that reads the clock, the environment or the time zone.
import { Access, ClassWriter, type CodeWriter, type Handle, ReferenceKind } from '@tazza/classfile';
import type { Task } from '@tazza/loader';
import { Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { callMain, loadMainClass } from './launcher.ts';
import { PropertySources } from './properties.ts';
import { newClassPath, staticOf } from './snapshot.ts';

const NAME = 'WarmUp';
const OBJECT = 'Ljava/lang/Object;';
const STRING = 'Ljava/lang/String;';
const OUTPUT = 'Ljava/io/OutputStream;';
const STREAM = 'java/util/stream/Stream';
const TYPE = 'Ljava/lang/invoke/MethodType;';

function bootstrap(owner: string, name: string, parameters: string): Handle {
  const descriptor = `(Ljava/lang/invoke/MethodHandles$Lookup;${STRING}${TYPE}${parameters})Ljava/lang/invoke/CallSite;`;
  return { kind: ReferenceKind.InvokeStatic, owner: `java/lang/invoke/${owner}`, name, descriptor };
}

const ZEROS = { I: 'iconst_0', Z: 'iconst_0', C: 'iconst_0', J: 'lconst_0', D: 'dconst_0' } as const;

function pushSamples(code: CodeWriter, types: readonly string[]): void {
  for (const type of types) {
    if (type in ZEROS) code.op(ZEROS[type as keyof typeof ZEROS]);
    else code.ldc('text');
  }
}

/** Leaves a lambda on the stack whose body returns `true`, a string, or nothing. */
function lambda(
  writer: ClassWriter,
  code: CodeWriter,
  type: string,
  name: string,
  descriptor: string,
  captured: string[] = [],
): void {
  const body = {
    kind: ReferenceKind.InvokeStatic,
    owner: NAME,
    name: `${name}${captured.length}`,
    descriptor: `(${captured.join('')}${descriptor.slice(1)}`,
  };
  writer.method(Access.Private | Access.Static, body.name, body.descriptor, (inner) => {
    if (descriptor.endsWith('V')) inner.op('return');
    else if (descriptor.endsWith('Z')) inner.op('iconst_1', 'ireturn');
    else inner.ldc('text').op('areturn');
  });
  const args = [{ methodType: descriptor }, { methodHandle: body }, { methodType: descriptor }];
  pushSamples(code, captured);
  code.invokedynamic({
    name,
    descriptor: `(${captured.join('')})L${type};`,
    // The VM links the usual kind itself. The other warms up the library's method handles and bytecode generator.
    ...(captured.length === 0
      ? {
          bootstrap: bootstrap('LambdaMetafactory', 'metafactory', `${TYPE}Ljava/lang/invoke/MethodHandle;${TYPE}`),
          args,
        }
      : { bootstrap: bootstrap('LambdaMetafactory', 'altMetafactory', `[${OBJECT}`), args: [...args, 0] }),
  });
}

function concatenate(code: CodeWriter, types: readonly string[]): void {
  pushSamples(code, types);
  code.invokedynamic({
    name: 'makeConcatWithConstants',
    descriptor: `(${types.join('')})${STRING}`,
    bootstrap: bootstrap('StringConcatFactory', 'makeConcatWithConstants', `${STRING}[${OBJECT}`),
    args: [types.map(() => ' \u0001').join('')],
  });
  code.op('pop');
}

function reflect(code: CodeWriter): void {
  const [type, constructor, method] = ['Class', 'reflect/Constructor', 'reflect/Method'].map(
    (name) => `java/lang/${name}`,
  );
  code.ldc({ class: NAME }).ldc('run0').op('aconst_null');
  code.invoke('invokevirtual', type, 'getDeclaredMethod', `(${STRING}[L${type};)L${method};`).op('aconst_null', 'dup');
  code.invoke('invokevirtual', method, 'invoke', `(${OBJECT}[${OBJECT})${OBJECT}`).op('pop');
  code.ldc({ class: 'java/lang/Object' }).op('aconst_null');
  code.invoke('invokevirtual', type, 'getConstructor', `([L${type};)L${constructor};`).op('aconst_null');
  code.invoke('invokevirtual', constructor, 'newInstance', `([${OBJECT})${OBJECT}`).op('pop');
}

function writeMain(writer: ClassWriter, code: CodeWriter): void {
  concatenate(code, [STRING]);
  concatenate(code, [STRING, 'I', 'J', 'Z', 'C', 'D']);
  reflect(code);
  for (const captured of [[], [STRING], ['I', STRING]]) {
    lambda(writer, code, 'java/lang/Runnable', 'run', '()V', captured);
    code.invoke('invokeinterface', 'java/lang/Runnable', 'run', '()V');
  }

  // As `System.out` is made.
  for (const stream of ['Print', 'BufferedOutput', 'FileOutput']) code.type('new', `java/io/${stream}Stream`).op('dup');
  code
    .op('aload_0', 'iconst_0', 'aaload')
    .invoke('invokespecial', 'java/io/FileOutputStream', '<init>', `(${STRING})V`);
  code.invoke('invokespecial', 'java/io/BufferedOutputStream', '<init>', `(${OUTPUT})V`).op('iconst_1');
  code.invoke('invokespecial', 'java/io/PrintStream', '<init>', `(${OUTPUT}Z)V`).op('dup');
  pushSamples(code, [STRING, STRING, STRING]);
  code.invoke('invokestatic', 'java/util/List', 'of', `(${OBJECT.repeat(3)})Ljava/util/List;`, true);
  code.invoke('invokeinterface', 'java/util/List', 'stream', `()L${STREAM};`);
  lambda(writer, code, 'java/util/function/Predicate', 'test', `(${OBJECT})Z`);
  code.invoke('invokeinterface', STREAM, 'filter', `(Ljava/util/function/Predicate;)L${STREAM};`);
  lambda(writer, code, 'java/util/function/Function', 'apply', `(${OBJECT})${OBJECT}`);
  code.invoke('invokeinterface', STREAM, 'map', `(Ljava/util/function/Function;)L${STREAM};`);
  code.invoke('invokestatic', 'java/util/stream/Collectors', 'toList', '()Ljava/util/stream/Collector;');
  code.invoke('invokeinterface', STREAM, 'collect', `(Ljava/util/stream/Collector;)${OBJECT}`);
  code.invoke('invokevirtual', 'java/lang/Object', 'toString', `()${STRING}`);
  code.invoke('invokevirtual', 'java/io/PrintStream', 'println', `(${STRING})V`);
  code.invoke('invokevirtual', 'java/io/PrintStream', 'close', '()V');

  code.type('new', NAME).op('dup').invoke('invokespecial', NAME, '<init>', '()V').op('dup');
  code
    .invoke('invokevirtual', 'java/lang/Thread', 'start', '()V')
    .invoke('invokevirtual', 'java/lang/Thread', 'join', '()V');
  code.op('return');
}

/** A thread that has looked at a file has buffers to free when it ends, as the main thread does. */
function writeRun(code: CodeWriter): void {
  const [path, option] = ['Ljava/nio/file/Path;', 'java/nio/file/LinkOption'];
  code.ldc('/').op('iconst_0').type('anewarray', 'java/lang/String');
  code.invoke('invokestatic', 'java/nio/file/Paths', 'get', `(${STRING}[${STRING})${path}`);
  code.op('iconst_0').type('anewarray', option);
  code.invoke('invokestatic', 'java/nio/file/Files', 'exists', `(${path}[L${option};)Z`).op('pop', 'return');
}

function warmUpClass(): Uint8Array {
  const writer = new ClassWriter(NAME, { version: 61, superName: 'java/lang/Thread' });
  return writer
    .method(Access.Public, '<init>', '()V', (code) =>
      code
        .op('aload_0')
        .ldc('warm-up')
        .invoke('invokespecial', 'java/lang/Thread', '<init>', `(${STRING})V`)
        .op('return'),
    )
    .method(Access.Public, 'run', '()V', writeRun)
    .method(Access.Public | Access.Static, 'main', `([${STRING})V`, (code) => writeMain(writer, code))
    .toBytes();
}

/** Launches the program from `folder`, which must be empty, in a class loader that no later program can see. */
export function* warmUp(vm: Runtime, folder: string): Task {
  const { classes, objects } = vm;
  const file = vm.provided(Host).files.open(`${folder}/${NAME}.class`, { write: true, create: true, mode: 0o600 });
  try {
    file.write(warmUpClass());
  } finally {
    file.close();
  }

  // The jar, which every JDK has, is searched in vain first.
  const properties = vm.provided(PropertySources);
  const path = `${properties.vm.get('java.home')}/lib/jrt-fs.jar${properties.platform.path_separator}${folder}`;
  const classPath = vm.handle(yield* newClassPath(vm, path));
  const loaders = 'jdk/internal/loader/ClassLoaders';
  const { holder, descriptor } = vm.method(`${loaders}$AppClassLoader`, '<init>');
  const loader = yield* vm.construct(holder, descriptor, staticOf(vm, loaders, 'PLATFORM_LOADER'), classPath.object);
  objects.setStatic(classes.boot('java/lang/ClassLoader'), 'scl', loader);
  const mainClass = yield* loadMainClass(vm, 'class', NAME);
  yield* callMain(vm, mainClass, [`${folder}/output`]);
  objects.setStatic(classes.boot('java/lang/ClassLoader'), 'scl', staticOf(vm, loaders, 'APP_LOADER'));
  yield* vm.call(vm.method('jdk/internal/loader/URLClassPath', 'closeLoaders'), classPath.object);
  yield* vm.initialize(classes.boot('java/lang/Shutdown'));
}
