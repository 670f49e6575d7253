import type { ObjectReference } from '@tazza/heap-gc';
import { langError, lookUpMethod, type Method, type Task, VmError } from '@tazza/loader';
import type { JavaAccess, Runtime } from '@tazza/runtime';
import { PropertySources } from '../properties.ts';
import { Agents, BootSearchPath, INSTRUMENTATION } from './agents.ts';

const JAR_FILE = 'java/util/jar/JarFile';
const ATTRIBUTES = [
  'Premain-Class',
  'Launcher-Agent-Class',
  'Boot-Class-Path',
  'Can-Redefine-Classes',
  'Can-Retransform-Classes',
];

function* readManifest(vm: JavaAccess, jar: string): Task<Record<string, string | undefined>> {
  const file = vm.handle(
    yield* vm.construct(vm.classes.boot(JAR_FILE), '(Ljava/lang/String;Z)V', vm.strings.create(jar), false),
  );
  const values: Record<string, string | undefined> = {};
  const manifest = yield* vm.call<ObjectReference>(vm.method(JAR_FILE, 'getManifest'), file.object);
  const main = vm.handle(
    manifest && (yield* vm.call<ObjectReference>(vm.method('java/util/jar/Manifest', 'getMainAttributes'), manifest)),
  );
  const getValue = vm.method('java/util/jar/Attributes', 'getValue', '(Ljava/lang/String;)Ljava/lang/String;');
  for (const name of manifest ? ATTRIBUTES : []) {
    values[name] = vm.strings
      .readOptional(yield* vm.call<ObjectReference>(getValue, main.object, vm.strings.create(name)))
      ?.trim();
  }
  yield* vm.call(vm.method('java/util/zip/ZipFile', 'close'), file.object);
  return values;
}

export function* appendToClassPath(vm: JavaAccess, jar: string): Task {
  const loader = vm.objects.getStaticReference(vm.classes.boot('java/lang/ClassLoader'), 'scl');
  const append = lookUpMethod(
    vm.objects.classOf(loader),
    'appendToClassPathForInstrumentation',
    '(Ljava/lang/String;)V',
  );
  if (!append) throw langError('UnsupportedOperationException', 'Not supported');
  yield* vm.call(append, loader, vm.strings.create(jar));
}

/** Its entries are URI paths, relative to the agent's jar. */
function appendBootClassPath(vm: Pick<Runtime, 'provided'>, jar: string, entries: string): void {
  for (const entry of entries.split(' ').filter(Boolean)) {
    const path = entry.replace(/(%[\da-f]{2})+/gi, (run) =>
      new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (digits) => parseInt(digits, 16))),
    );
    const hasDrives = vm.provided(PropertySources).platform.file_separator === '\\';
    const whole = hasDrives ? path.replace(/^\/(?=[a-z]:)/i, '') : path;
    const folder = jar.replace(hasDrives ? /[^/\\]*$/ : /[^/]*$/, '');
    vm.provided(BootSearchPath).append((hasDrives ? /^([/\\]|[a-z]:)/i : /^\//).test(whole) ? whole : folder + path);
  }
}

/** Makes an `Instrumentation` for the agent in a jar, and calls its `premain` or, for an executable jar, `agentmain`. */
export function* runAgent(vm: Runtime, jar: string, isLauncherAgent: boolean, options?: string): Task {
  let manifest;
  try {
    manifest = yield* readManifest(vm, jar);
  } catch (error) {
    if (!vm.throwables.is(error, 'java/io/IOException')) throw error;
    const isMissing = vm.throwables.is(error, 'java/nio/file/NoSuchFileException');
    throw new VmError(
      `cannot open the agent ${jar}: ${isMissing ? 'no such file' : (vm.throwables.describe(error).message ?? 'it cannot be read')}`,
    );
  }
  const attribute = isLauncherAgent ? 'Launcher-Agent-Class' : 'Premain-Class';
  const className = manifest[attribute];
  if (!className) throw new VmError(`the manifest of the agent ${jar} has no ${attribute}`);
  const can = (name: string): boolean => manifest[`Can-${name}-Classes`]?.toLowerCase() === 'true';
  appendBootClassPath(vm, jar, manifest['Boot-Class-Path'] ?? '');
  if (!isLauncherAgent) yield* appendToClassPath(vm, jar);

  const agents = vm.state(Agents).all;
  const type = vm.classes.boot(INSTRUMENTATION);
  const { descriptor, parameters } = type.declaredMethod('<init>') as Method;
  // The others say that native methods can have no prefix, and that there is no warning to print.
  const args = [BigInt(agents.length), can('Redefine'), false, false].slice(0, parameters.length);
  const object = vm.handles.global(yield* vm.construct(type, descriptor, ...args));
  agents.push({
    jar,
    object,
    canRetransform: can('Retransform'),
    hasTransformers: [false, false],
    busyThreads: new Set(),
  });
  const start = vm.method(INSTRUMENTATION, isLauncherAgent ? 'loadClassAndCallAgentmain' : 'loadClassAndCallPremain');
  yield* vm.call(start, object.object, vm.strings.create(className), vm.strings.create(options));
}

/** Starts an agent, before `main`. `argument` is what follows `-javaagent:`, that is `JAR` or `JAR=OPTIONS`. */
export function startAgent(vm: Runtime, argument: string): Task {
  const [, jar, options] = /^([^=]*)(?:=(.*))?$/s.exec(argument) as RegExpExecArray;
  return runAgent(vm, jar, false, options);
}
