// Four fifths of a small compilation is reading modules, packages and classes of the JDK. A new compiler does that ahead,
// by analysing a class that only names them. It then compiles one job, so nothing of an earlier job can show in it.
import { parseClass, Tag } from '@tazza/classfile';
import { type EmbeddableVm, JavaException, type JavaObject, type JavaVm } from '@tazza/embed';

/** In a package that no program has, and outside the class path. */
const REHEARSAL = '/tmp/$Rehearsal.java';
/** Nearly any edit may need these. */
const USUAL = ['java.lang.System', 'java.lang.Override', 'java.lang.invoke.StringConcatFactory', 'java.util.List'];

/** Lets JavaScript call the parts of javac that this file does. */
export function exportInternals({ runtime: { area } }: EmbeddableVm): void {
  for (const module of area.loaders.map((loader) => area.modules.named(loader, 'jdk.compiler'))) {
    for (const name of ['api', 'comp', 'main', 'util']) module?.addExports(`com/sun/tools/javac/${name}`, 'all');
  }
}

/** The classes under `java` that class files name, as source names them. */
export function libraryClassesOf(classes: readonly Uint8Array[]): string[] {
  const names = new Set<string>();
  for (const { pool } of classes.map((bytes) => parseClass(bytes))) {
    for (let index = 1; index < pool.count; index++)
      if (pool.tag(index) === Tag.Class) names.add(pool.className(index));
  }
  return [...names].filter((name) => name.startsWith('java/')).map((name) => name.replace(/[/$]/g, '.'));
}

function rehearsalOf(classes: readonly string[]): string {
  const literals = [...USUAL, ...classes].map((name) => `${name}.class`).join(', ');
  return `package $rehearsal; @SuppressWarnings({"deprecation", "removal"}) class $Rehearsal { Object[] all = {${literals}}; }`;
}

export class PreparedTask {
  private readonly java: JavaVm;
  /** A compiler takes megabytes, which must not wait for JavaScript's collector. */
  private readonly held: JavaObject[] = [];
  private text!: JavaObject;
  private fileManager!: JavaObject;
  private compiler!: JavaObject;

  private constructor(java: JavaVm) {
    this.java = java;
  }

  /** Undefined if javac has anything to say, of a damaged jar for one: the command must then say it. */
  static async create(java: JavaVm, options: string[], classes: readonly string[]): Promise<PreparedTask | undefined> {
    const task = new PreparedTask(java);
    if (await task.rehearse(options, classes).catch(unlessFromJava)) return task;
    await task.close();
    return undefined;
  }

  /** Undefined if javac has thrown, as it does on very deep nesting. Only the command puts that into words. */
  compile(sources: readonly string[]): Promise<{ isOk: boolean; messages: string } | undefined> {
    return this.compileOrThrow(sources).catch(unlessFromJava);
  }

  async close(): Promise<void> {
    await this.fileManager.close();
    for (const handle of this.held.splice(0)) handle[Symbol.dispose]();
  }

  private async rehearse(options: string[], classes: readonly string[]): Promise<boolean> {
    const tool = await this.call('com.sun.tools.javac.api.JavacTool', 'create');
    this.text = this.hold(await new (await this.java.loadClass('java.io.StringWriter'))());
    const writer = this.hold(await new (await this.java.loadClass('java.io.PrintWriter'))(this.text));
    const context = this.hold(await new (await this.java.loadClass('com.sun.tools.javac.util.Context'))());
    this.fileManager = this.hold(await tool.getStandardFileManager(null, null, null));
    await this.call(
      'java.nio.file.Files',
      'writeString',
      await this.call('java.nio.file.Path', 'of', REHEARSAL),
      rehearsalOf(classes),
    );
    const units = this.hold(await this.fileManager.getJavaFileObjectsFromStrings(await this.listOf([REHEARSAL])));
    const task = this.hold(
      await tool.getTask(writer, this.fileManager, null, await this.listOf(options), null, units, context),
    );
    this.hold(await task.analyze());
    // As between two rounds of annotation processing.
    await (await this.call('com.sun.tools.javac.comp.Modules', 'instance', context)).newRound();
    this.compiler = await this.call('com.sun.tools.javac.main.JavaCompiler', 'instance', context);
    return (await this.text.toString()) === '';
  }

  private async compileOrThrow(sources: readonly string[]): Promise<{ isOk: boolean; messages: string }> {
    const units = this.hold(await this.fileManager.getJavaFileObjectsFromStrings(await this.listOf(sources)));
    const none = await this.listOf([]);
    await this.compiler.compile(units, none, null, none);
    return { isOk: (await this.compiler.errorCount()) === 0, messages: await this.text.toString() };
  }

  private listOf(items: readonly string[]): Promise<JavaObject> {
    return this.call('java.util.Arrays', 'asList', items);
  }

  private async call(className: string, method: string, ...args: unknown[]): Promise<JavaObject> {
    return this.hold(await (await this.java.loadClass(className))[method](...args));
  }

  private hold(handle: JavaObject): JavaObject {
    this.held.push(handle);
    return handle;
  }
}

function unlessFromJava(error: unknown): undefined {
  if (error instanceof JavaException) return undefined;
  throw error;
}
