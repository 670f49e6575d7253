import type { JavaClass, LoaderData, Task } from '@tazza/loader';
import type { Values } from '../format/types.ts';
import type { Recorder } from '../recorder.ts';

export function recordClasses(recorder: Recorder): void {
  const { vm, clock, constants } = recorder;
  const [load, define, unload] = ['ClassLoad', 'ClassDefine', 'ClassUnload'].map((name) => recorder.kind(name));

  function* timed<T extends JavaClass | undefined>(loader: LoaderData, task: Task<T>, isDefinition: boolean): Task<T> {
    const start = clock.ticks();
    const type = yield* task;
    if (!type) return type;
    // The VM loads those in the middle of compiled code, or of the compiler.
    const stackTrace = vm.classes.isLoadingAtOnce ? 0 : undefined;
    const definingClassLoader = (): number => constants.loader(type.loader);
    if (isDefinition)
      recorder.emit(define, () => ({
        stackTrace,
        definedClass: constants.class(type),
        definingClassLoader: definingClassLoader(),
      }));
    // No loader is asked for these, so to define is to load.
    if (isDefinition && !loader.isBoot && !type.isHidden) return type;
    const describe = (): Values => ({
      stackTrace,
      loadedClass: constants.class(type),
      definingClassLoader: definingClassLoader(),
      initiatingClassLoader: constants.loader(loader),
    });
    recorder.emit(load, describe, clock.ticks() - start);
    return type;
  }
  recorder.switches.push(() => (vm.classes.aroundLoading = load.isEnabled || define.isEnabled ? timed : undefined));

  recorder.listen('classUnloading', (type) =>
    recorder.emit(unload, () => ({
      eventThread: constants.ownThread('VM Thread'),
      // First, so that the class finds it described. The loader of a hidden class may live on.
      definingClassLoader: constants.loader(type.loader, !type.loader.isPermanent),
      unloadedClass: constants.class(type),
    })),
  );
}
