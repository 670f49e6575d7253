// The library is Linux's on every system, and asks fontconfig for its fonts. A catalog of our own answers.

import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { Host, newArrayFrom, Release } from '@tazza/natives';
import { type Handle, libraryClass, type LibraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { assetsOf } from '../../assets.ts';
import { Catalog, isType1 } from '../catalog/catalog.ts';
import type { InstalledFace } from '../catalog/installed-face.ts';
import type { Generic } from '../catalog/preferences.ts';

const FONT = 'sun/font/FontConfigManager$FontConfigFont';
const MANAGER = 'sun/font/SunFontManager';
// The constants of that class, and of Font2D.
const FONTFORMAT_TRUETYPE = 0;
const FONTFORMAT_TYPE1 = 1;
const TTF_RANK = 3;
const TYPE1_RANK = 4;
const NO_FALLBACK = 0;
// The styles of java.awt.Font.
const BOLD = 1;
const ITALIC = 2;
const TEXT_ANTIALIAS_ON = 2;
/** The fuel for describing one file. */
const FILE_COST = 100_000;

class Installed {
  readonly catalog: Catalog;
  /** The files that `findByName` has given to the library. */
  readonly registered = new Set<string>();

  constructor(vm: Runtime) {
    this.catalog = new Catalog(vm.provided(Host), (name) => assetsOf(vm).pathOf(name));
  }
}

function* wholeCatalog(vm: Runtime): Task<Catalog> {
  const { catalog } = vm.state(Installed);
  while (catalog.readNext()) {
    vm.fuel.spend(FILE_COST);
    yield* vm.fuel.pause();
  }
  return catalog;
}

function fontPath(vm: Runtime): string {
  const separator = vm.objects.getStaticReference(vm.classes.boot('java/io/File'), 'pathSeparator');
  return [...vm.state(Installed).catalog.folders.keys()].join(vm.strings.read(separator));
}

/** Has the library open the files of one family, and look again. Gives null if that could make no difference. */
function* findByName(vm: Runtime, manager: Handle, name: string, style: number): Task<ObjectReference> {
  const { englishName, paths } = (yield* wholeCatalog(vm)).lookUp(name);
  const { registered } = vm.state(Installed);
  const unopened = paths.filter((path) => !registered.has(path));
  const register = vm.method(
    MANAGER,
    'registerFontFile',
    '(Ljava/lang/String;[Ljava/lang/String;IZI)Lsun/font/PhysicalFont;',
  );
  for (const path of unopened) {
    const [format, rank] = isType1(path) ? [FONTFORMAT_TYPE1, TYPE1_RANK] : [FONTFORMAT_TRUETYPE, TTF_RANK];
    yield* vm.call(register, manager.object, vm.strings.create(path), 0, format, 0, rank);
    registered.add(path);
  }
  if (unopened.length === 0 && englishName.toLowerCase() === name.toLowerCase()) return 0 as ObjectReference;
  const find = vm.method(MANAGER, 'findFont2D');
  return yield* vm.call<ObjectReference>(find, manager.object, vm.strings.create(englishName), style, NO_FALLBACK);
}

function* newFont(vm: Runtime, { family, style, fullName, path }: InstalledFace): Task<ObjectReference> {
  const font = yield* vm.construct(vm.classes.boot(FONT), '()V');
  const fields = { familyName: family, styleStr: style, fullName, fontFile: path };
  for (const [name, value] of Object.entries(fields)) vm.objects.set(font, name, vm.strings.create(value));
  return font;
}

/** Fills in the physical fonts of each `FcCompFont`. */
function* chooseFonts(vm: Runtime, language: string, composites: Handle): Task {
  const { objects, strings } = vm;
  const catalog = yield* wholeCatalog(vm);
  for (let i = 0; i < objects.length(composites.object); i++) {
    const composite = vm.handle(objects.element(composites.object, i));
    const family = strings.read(objects.getReference(composite.object, 'fcFamily'));
    const style = objects.get(composite.object, 'style');
    const generic = (family === 'sans' ? 'sans-serif' : family) as Generic;
    const faces = catalog.choose({ generic, isBold: (style & BOLD) !== 0, isItalic: (style & ITALIC) !== 0, language });
    const fonts = yield* newArrayFrom(vm, FONT, faces, (face) => newFont(vm, face));
    objects.set(composite.object, 'allFonts', fonts);
    if (faces.length > 0) objects.set(composite.object, 'firstFont', objects.element(fonts, 0));
  }
}

const SHARED_CACHE = "HotSpot keeps its choice of fonts in the user's home, and must not find ours there";
const BY_CATALOG = 'the library would open every font of the machine to find a name, or to find it missing';

const FIND_BY_NAME = {
  reason: BY_CATALOG,
  blocks: (vm: Runtime, manager: ObjectReference, name: ObjectReference, style: number): Task<ObjectReference> =>
    findByName(vm, vm.handle(manager), vm.strings.read(name), style),
};

export const managerMethods: readonly LibraryClass[] = [
  libraryClass(MANAGER, {
    'findFontFromPlatform(Ljava/lang/String;I)Lsun/font/Font2D;': FIND_BY_NAME,
    'findFont2DAllLocales(Ljava/lang/String;I)Lsun/font/Font2D;': FIND_BY_NAME,
    'static initIDs()V': {
      *callsJava(vm) {
        const utilities = vm.classes.boot('sun/font/FontUtilities');
        yield* vm.initialize(utilities);
        // The classes that serve the other systems are not in this library.
        for (const [name, value] of Object.entries({ isLinux: 1, isWindows: 0, isMacOSX: 0 })) {
          vm.objects.setStatic(utilities, name, value);
        }
        if (!vm.provided(Release).shapesThroughLinker) return;
        const engine = vm.classes.boot('sun/font/SunLayoutEngine');
        yield* vm.initialize(engine);
        vm.objects.setStatic(engine, 'useFFM', 0);
      },
    },
  }),
  libraryClass('sun/font/FontConfigManager', {
    'static getFontConfigVersion()I': { pure: () => 0 },
    'static getFontConfigAASettings(Ljava/lang/String;Ljava/lang/String;)I': { pure: () => TEXT_ANTIALIAS_ON },
    'static getFontConfig(Ljava/lang/String;Lsun/font/FontConfigManager$FontConfigInfo;[Lsun/font/FontConfigManager$FcCompFont;Z)V':
      { blocks: (vm, locale, _info, composites) => chooseFonts(vm, vm.strings.read(locale), vm.handle(composites)) },
  }),
  libraryClass('sun/font/FcFontConfiguration', {
    'readFcInfo()V': { reason: SHARED_CACHE, ...NOTHING_TO_DO },
    'writeFcInfo()V': { reason: SHARED_CACHE, ...NOTHING_TO_DO },
  }),
  libraryClass('sun/awt/FcFontManager', {
    'getFontPathNative(ZZ)Ljava/lang/String;': { allocates: (vm) => vm.strings.create(fontPath(vm)) },
  }),
  libraryClass('sun/awt/X11FontManager', {
    'registerPlatformFontsUsedByFontConfiguration()V': {
      reason: BY_CATALOG,
      writes(vm, manager) {
        const path = vm.strings.readOptional(vm.objects.getReference(manager, 'fontPath'));
        // The catalog knows nothing of `sun.java2d.fontpath`. Listing the fonts still opens them all.
        if (path !== undefined && path !== fontPath(vm)) return;
        for (const flag of ['loadedAllFonts', 'loadedAllFontFiles']) vm.objects.set(manager, flag, 1);
      },
    },
  }),
  // The fonts of an X server.
  libraryClass('sun/font/NativeFont', {
    'static fontExists([B)Z': { pure: () => false },
    'static haveBitmapFonts([B)Z': { pure: () => false },
  }),
];
