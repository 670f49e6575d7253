// A snapshot that can be shipped with its class library. It boots on no machine in particular, and is told on which it
// runs when it is restored. That takes knowing all that one library has kept by then, so it is for the bundled release.
import type { Task } from '@tazza/loader';
import { Settings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { expectArgument } from './arguments.ts';
import { PropertySources } from './properties.ts';
import { putProperty, setSearchPath, setStaticProperty } from './snapshot.ts';
import type { SnapshotPlan } from './snapshot-plan.ts';

/** What it boots with for these facts of the platform. `StaticProperty` has each under its name in capitals. */
const STAND_INS = { os_name: 'Linux', os_arch: 'amd64', os_version: '0', java_io_tmpdir: '/tmp' };
const LOCALE_FACT = /^(display|format)_/;
/** It must boot with a real home, which is no part of its key. */
const FROM_HOME = ['java.home', 'sun.boot.library.path'];
/** The classes of javac's snapshot whose initializers make paths into the home, and do nothing else. */
const WITH_PATHS = ['jdk/internal/jrtfs/SystemImage', 'com/sun/tools/javac/file/Locations'];
/** A run that sets one of these has a snapshot of its own. */
const OVERRIDE = /^(user|os)\./;

/** The plan of a portable snapshot that serves where `plan` would, if there is one, and what to keep it under. */
export function portablePlan(plan: SnapshotPlan): { plan: SnapshotPlan; key: unknown } | undefined {
  expectArgument(plan?.properties instanceof PropertySources, 'a plan, as planSnapshots gives it', plan);
  const { vm, platform } = plan.properties;
  if (vm.get('java.vm.specification.version') !== '25') return undefined;
  if ([...vm.keys()].some((name) => OVERRIDE.test(name))) return undefined;
  if (FROM_HOME.some((name) => /^(true|false|)$/.test(vm.get(name) ?? ''))) return undefined;
  const facts = {
    ...Object.fromEntries(Object.entries(platform).filter(([name]) => !LOCALE_FACT.test(name))),
    ...STAND_INS,
    ...(platform.file_separator === '\\' && { os_name: 'Windows 11' }),
  };
  return {
    plan: { ...plan, properties: new PropertySources(vm, facts) },
    key: [plan.hasModules, plan.hasCompiler, new Map([...vm].filter(([name]) => !FROM_HOME.includes(name))), facts],
  };
}

/** As `SystemProps.fillI18nProps` does. */
function* putLocale(vm: Runtime, platform: PropertySources['platform']): Task {
  for (const part of ['language', 'script', 'country', 'variant']) {
    const [display, format] = [platform[`display_${part}`], platform[`format_${part}`]];
    if (display !== undefined) yield* putProperty(vm, `user.${part}`, display);
    if (format !== undefined && format !== display) yield* putProperty(vm, `user.${part}.format`, format);
  }
  yield* vm.call(vm.method('jdk/internal/util/StaticProperty', '<clinit>'));
  const locale = vm.area.bootLoader.find('java/util/Locale');
  if (!locale?.isInitialized) return;
  const initial = yield* vm.call(vm.method('java/util/Locale', 'initDefault', '()Ljava/util/Locale;'));
  vm.objects.setStatic(locale, 'defaultLocale', initial);
  for (const field of ['defaultDisplayLocale', 'defaultFormatLocale']) vm.objects.setStatic(locale, field, 0);
}

/** Tells a VM that was restored from a portable snapshot where it is. Call it before `adaptSnapshot`. */
export function* settleSnapshot(vm: Runtime): Task {
  const { defaults, platform } = vm.provided(PropertySources);
  setStaticProperty(vm, 'JAVA_HOME', defaults.get('java.home') as string);
  yield* setSearchPath(vm, 'SUN_BOOT_LIBRARY_PATH', 'SYS_PATHS', defaults.get('sun.boot.library.path') as string);
  for (const name of Object.keys(STAND_INS)) setStaticProperty(vm, name.toUpperCase(), platform[name] as string);
  yield* putLocale(vm, platform);
  for (const type of WITH_PATHS.flatMap((name) => vm.area.loaders.flatMap((loader) => loader.find(name) ?? []))) {
    const initializer = type.isInitialized && type.declaredMethod('<clinit>', '()V');
    if (initializer) yield* vm.call(initializer);
  }
  vm.objects.setStatic(
    vm.classes.boot('java/util/concurrent/ConcurrentHashMap'),
    'NCPU',
    vm.provided(Settings).processors,
  );
}
