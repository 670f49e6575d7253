// What the `java` command does once the VM is up. The library's LauncherHelper finds and checks the main class.
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, lookUpMethod, type Method, type Task, VmError } from '@tazza/loader';
import type { HeapAccess, JavaAccess, Runtime } from '@tazza/runtime';
import { mainThreadGroup } from './boot.ts';
import { putProperty } from './snapshot.ts';
import { attachCurrentThread } from './threads.ts';

const HELPER = 'sun/launcher/LauncherHelper';
const MODES = { class: 1, jar: 2, module: 3, source: 4 } as const;
/** The bits of `mainType` in 21. */
const MainType = { NoParameter: 1, Instance: 2 } as const;
/** How the command line names the program. */
export type LaunchMode = keyof typeof MODES;

/** JLS 12.1.4. Before 21 every `main` is static and has a parameter. */
function kindOfMain({ classes, objects }: HeapAccess): { isStatic: boolean; hasParameter: boolean } {
  const helper = classes.boot(HELPER);
  const read = (name: string): number | undefined =>
    helper.fieldNamed(name) && (objects.getStatic(helper, name) as number);
  const type = read('mainType') ?? 0;
  return {
    isStatic: (read('isStaticMain') ?? ~type & MainType.Instance) !== 0,
    hasParameter: (read('noArgMain') ?? type & MainType.NoParameter) === 0,
  };
}

/** Decodes an argument as the platform's encoding says, which the C launcher leaves to the library too. */
function* platformString(vm: JavaAccess, text: string): Task<ObjectReference> {
  if (/^[\0-\x7f]*$/.test(text)) return vm.strings.create(text);
  return yield* vm.call<ObjectReference>(
    vm.method(HELPER, 'makePlatformString'),
    true,
    vm.objects.newBytes(new TextEncoder().encode(text)),
  );
}

/** If there is no such class, or it has no `main`, the library says so and exits. */
export function* loadMainClass(vm: JavaAccess, mode: LaunchMode, what: string): Task<JavaClass> {
  const name = yield* platformString(vm, what);
  return vm.mirrors.classOf(
    yield* vm.call<ObjectReference>(vm.method(HELPER, 'checkAndLoadMain'), true, MODES[mode], name),
  );
}

/** Calls the `main` of the class that {@link loadMainClass} gave, of whichever kind that is. */
export function* callMain(vm: JavaAccess, mainClass: JavaClass, args: readonly string[]): Task {
  const { isStatic, hasParameter } = kindOfMain(vm);
  const array = vm.handle(yield* vm.objects.allocateArray('[Ljava/lang/String;', args.length));
  for (const [index, argument] of args.entries()) {
    const string = yield* platformString(vm, argument);
    vm.objects.setElement(array.object, index, string);
  }
  yield* vm.initialize(mainClass);
  const main: Method | undefined = lookUpMethod(mainClass, 'main', hasParameter ? '([Ljava/lang/String;)V' : '()V');
  if (main?.isStatic !== isStatic) throw new VmError(`the method main of ${mainClass} cannot be called`);
  const receiver = isStatic ? 0 : yield* vm.construct(mainClass, '()V');
  const parameters = hasParameter ? [array.object] : [];
  yield* isStatic ? vm.call(main, ...parameters) : vm.callVirtual(main, receiver, ...parameters);
}

/** `-version`. Start scripts look for "64-Bit" and "Server VM" after the VM's name, so for now that has them. */
export function* printVersion(vm: JavaAccess, toStandardError: boolean): Task {
  const name = vm.strings.read(
    yield* vm.call<ObjectReference>(
      vm.method('java/lang/System', 'getProperty', '(Ljava/lang/String;)Ljava/lang/String;'),
      vm.strings.create('java.vm.name'),
    ),
  );
  yield* putProperty(vm, 'java.vm.name', `${name} 64-Bit Server VM`);
  yield* vm.call(vm.method('java/lang/VersionProps', 'print', '(Z)V'), toStandardError);
  yield* putProperty(vm, 'java.vm.name', name);
}

/** `-XshowSettings`. The library takes a size of 0 to mean that none was given. */
export function* showSettings(
  vm: JavaAccess & Pick<Runtime, 'options'>,
  option: string,
  given: { initialHeapSize?: number; maxHeapSize?: number; stackSize?: number },
): Task {
  const { heap } = vm.options;
  const sizes = [
    given.initialHeapSize ? heap.initialSize : 0,
    given.maxHeapSize ? heap.maxSize : 0,
    given.stackSize ?? 0,
  ];
  yield* vm.call(vm.method(HELPER, 'showSettings'), true, yield* platformString(vm, option), ...sizes.map(BigInt));
}

/** `--list-modules` */
export function listModules(vm: JavaAccess): Task<unknown> {
  return vm.call(vm.method(HELPER, 'listModules'));
}

/** `--describe-module` */
export function* describeModule(vm: JavaAccess, name: string): Task {
  yield* vm.call(vm.method(HELPER, 'describeModule'), yield* platformString(vm, name));
}

/**
 * Ends the main thread, reporting `uncaught` if that is not null. Then it waits for the other threads that are not
 * daemons, and runs the shutdown hooks (JLS 12.8). It may be begun again while it waits.
 */
export function* shutDown(vm: Runtime, uncaught: ObjectReference): Task {
  if (vm.threads.of(vm.thread.object)) yield* vm.threads.detach(uncaught);
  yield* vm.threads.awaitNonDaemons();
  yield* attachCurrentThread(vm, mainThreadGroup(vm), 'DestroyJavaVM', true);
  yield* vm.call(vm.method('java/lang/Shutdown', 'shutdown'));
}
