// Tazza's loader, format checks and verifier, with no VM above them.
import { join } from 'node:path';
import { classfile, loader, loaderNode, Memory } from './packages.js';

const { Classes, JavaError, JImage, langError, Linker, MethodArea, NativeMemory, runNow } = loader;
const AREA_RECORD = 64;
const NATIVE_START = 1024;

/**
 * @param {{ home: string, feature: number }} jdk
 * @param {'remote' | 'all'} verify
 * @param {object} [overrides] parts of the LoaderHost
 */
export function createLoader({ home, feature }, verify, overrides) {
  const image = new JImage(loaderNode.openFile(join(home, 'lib/modules')));
  const memory = new Memory(2 ** 30);
  const area = new MethodArea(new NativeMemory(memory, NATIVE_START, memory.size), AREA_RECORD, new Map());
  const host = {
    classCreated() {},
    *reserveMetaspace() {},
    isThrowable: (thrown, className) => thrown.className === className,
    nameOfLoader: () => 'Judge',
    parentOf: () => area.bootLoader,
    isPrivileged: (data) => data.isBoot,
    bypassesAccessControl: () => false,
    currentThreadId: 1,
    ...overrides,
  };
  // No module is defined here, so the boot loader sees only what claims to be in java.base.
  const find = (name) => {
    const found = image.find(name);
    return found && { ...found, module: 'java.base' };
  };
  const options = { bootSources: [{ find }], maxMajorVersion: 44 + feature, enablePreview: false, verify };
  const classes = new Classes(area, host, options);
  return { classes, linker: new Linker(classes), image };
}

/** @returns {import('./hotspot.js').Verdict} */
export function refusal(error) {
  if (!(error instanceof JavaError)) return { error: 'crash', message: `${error.name}: ${error.message}` };
  return { error: error.className.split('/').pop(), message: String(error.message) };
}

/**
 * Does what Judge.java does.
 * @returns {(bytes: Uint8Array) => import('./hotspot.js').Verdict}
 */
export function tazzaJudge(jdk, classPath) {
  let asked = [];
  const { classes, linker } = createLoader(jdk, 'remote', {
    *askLoader(data, name) {
      asked.push(name);
      if (classPath.has(name)) return yield* classes.define(data, classPath.get(name), { name });
      const found = yield* classes.tryLoad(classes.area.bootLoader, name);
      if (!found) throw langError('ClassNotFoundException', name);
      return found;
    },
  });
  return (bytes) => {
    const data = classes.area.newLoader(0, false);
    try {
      const defined = runNow(classes.define(data, bytes));
      readEverything(defined.file);
      asked = [];
      runNow(linker.link(defined));
      const known = [defined, ...asked.map((name) => data.find(name))];
      return { loaded: [...asked], superclasses: known.flatMap(superclassNames) };
    } catch (error) {
      return refusal(error);
    } finally {
      classes.area.unload(new Set([data]));
    }
  };
}

function superclassNames({ superclass }) {
  return superclass ? [superclass.name, ...superclassNames(superclass)] : [];
}

/** Once a class has passed the format checks, no accessor may throw. */
function readEverything(file) {
  const { pool } = file;
  const codes = file.methods.flatMap(({ code }) => code ?? []);
  const declarations = [...file.fields, ...file.methods, ...(file.recordComponents ?? [])];
  const classes = [file.nestHost, file.nestMembers, file.permittedSubclasses, file.enclosingMethod?.classIndex];
  classes.push(...file.methods.map(({ exceptions }) => exceptions));
  return [
    classfile.disassembleClass(file),
    [file.sourceFile, file.innerClasses, file.bootstrapMethods],
    classes.flat().map((index) => index && pool.className(index)),
    [file, ...declarations].map((each) => [each.attributes, each.signature, each.annotationTypes, each.parameters]),
    codes.map((code) => [code.lineNumbers, code.localVariables]),
  ];
}
