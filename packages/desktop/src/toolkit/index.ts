// The toolkit itself is Java, in `java/java.desktop/tazza/awt`. These are its native methods, and where the JDK finds it.
import type { ToDisplay } from '@tazza/display';
import type { ObjectReference } from '@tazza/heap-gc';
import { langError } from '@tazza/loader';
import { delegateTo, NativeLibraries, type OwnClasses } from '@tazza/natives';
import { type LibraryClass, libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import compiled from '../../java/java.desktop.js';
import { Connection, type DisplayOpener } from './connection.ts';

const classes = (): OwnClasses => compiled;
const fieldOf = (vm: Runtime, name: string): unknown => vm.state(Connection).current[name];

function messageOf(json: string): object {
  try {
    return Object(JSON.parse(json)) as object;
  } catch {
    throw langError('IllegalArgumentException', 'a message to the display must be JSON');
  }
}

const displayMethods = libraryClass('tazza/awt/Display', {
  'static open()V': { blocks: (vm) => vm.state(Connection).open() },
  'static send(Ljava/lang/String;[B)V': {
    throws(vm, json, bytes) {
      const { data: _, ...fields } = messageOf(vm.strings.read(json)) as { data?: unknown };
      vm.state(Connection).send({ ...fields, ...(bytes && { data: vm.objects.bytes(bytes).slice() }) } as ToDisplay);
    },
  },
  'static receive()Ljava/lang/String;': {
    *blocks(vm) {
      return vm.strings.create(yield* vm.state(Connection).receive());
    },
  },
  'static number(Ljava/lang/String;)D': { throws: (vm, name) => Number(fieldOf(vm, vm.strings.read(name))) || 0 },
  'static text(Ljava/lang/String;)Ljava/lang/String;': {
    throws(vm, name) {
      const text = fieldOf(vm, vm.strings.read(name));
      return vm.strings.create(typeof text === 'string' ? text : '');
    },
  },
  'static data()[B': {
    *callsJava(vm) {
      const given = fieldOf(vm, 'data');
      const data = given instanceof Uint8Array ? given : new Uint8Array();
      const array = yield* vm.objects.allocateArray('[B', data.length);
      vm.objects.bytes(array).set(data);
      return array;
    },
  },
  'static attach(I[IIIZ)V': {
    throws: (vm, id, pixels, width, scale, hasAlpha) =>
      vm.state(Connection).images.attach(id, pixels, width, scale, Boolean(hasAlpha)),
  },
  'static damage(IIIII)V': {
    writes: (vm, id, left, top, right, bottom) => vm.state(Connection).images.damage(id, left, top, right, bottom),
  },
});

const reason = "the JDK's own toolkit needs an X server";

const platformMethods = libraryClass('sun/awt/PlatformGraphicsInfo', {
  'static getDefaultHeadlessProperty()Z': { reason, pure: () => false },
  'static createGE()Ljava/awt/GraphicsEnvironment;': {
    reason,
    blocks: delegateTo<ObjectReference>(
      classes,
      'tazza/awt/DisplayEnvironment',
      'create()Ljava/awt/GraphicsEnvironment;',
    ),
  },
  'static createToolkit()Ljava/awt/Toolkit;': {
    reason,
    blocks: delegateTo<ObjectReference>(classes, 'tazza/awt/DisplayToolkit', 'create()Ljava/awt/Toolkit;'),
  },
});

/** For every VM. One with a display has other answers declared before these. */
export const toolkitMethods: readonly LibraryClass[] = [
  libraryClass('sun/awt/PlatformGraphicsInfo', {
    'static getDefaultHeadlessProperty()Z': { reason: 'DISPLAY names a server that is out of reach', pure: () => true },
  }),
  // Whether there is a libcups. Without one the JDK asks the commands `lpstat` and `lpc`.
  libraryClass('sun/print/CUPSPrinter', { 'static initIDs()Z': { pure: () => false } }),
];

/** Has a VM show its windows on a display. It must come first, as the first declaration of a method wins. */
export function installToolkit(vm: Runtime, opener: DisplayOpener): void {
  vm.state(Connection).opener = opener;
  vm.state(NativeLibraries).supplied.add('splashscreen');
  vm.natives.table.add([
    displayMethods,
    platformMethods,
    libraryClass('sun/awt/SunToolkit', { 'static closeSplashScreen()V': NOTHING_TO_DO }),
    libraryClass('java/awt/SplashScreen', { 'static _getInstance()J': { pure: () => 0n } }),
    libraryClass('java/awt/AWTEvent', { 'nativeSetSource(Ljava/awt/peer/ComponentPeer;)V': NOTHING_TO_DO }),
  ]);
}
