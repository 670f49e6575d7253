import { embed, type EmbeddableVm, type JavaVm } from '@tazza/embed';
import type { BrowserHost } from '@tazza/natives/browser';
import { exportInternals, libraryClassesOf, PreparedTask } from './prepared-task.ts';

export interface CompileJob {
  /** Sources, jars and class files, by their paths in the working directory. */
  readonly files: Readonly<Record<string, string | Uint8Array>>;
  readonly options: readonly string[];
}

export interface Compiled {
  readonly isOk: boolean;
  /** What javac printed. */
  readonly messages: string;
  readonly classes: Readonly<Record<string, Uint8Array>>;
}

/** With javac as its main module and no jars, a VM starts from a snapshot that has javac warm. */
export const JAVAC_PROPERTIES = { 'java.class.path': '.', 'jdk.module.main': 'jdk.compiler' };

const OUTPUT = '/tmp/classes';
/** `-g` keeps the names of local variables, for debuggers and the messages of NullPointerException. */
const OPTIONS = ['-g', '-proc:none', '-encoding', 'UTF-8', '-Xprefer:source', '-d', OUTPUT];

const isSource = (path: string): boolean => path.endsWith('.java');
const declaresModule = ({ files }: CompileJob): boolean =>
  Object.keys(files).some((path) => /(^|\/)module-info\.java$/.test(path));

function withoutSources({ files, options }: CompileJob): CompileJob {
  return { options, files: Object.fromEntries(Object.entries(files).filter(([path]) => !isSource(path))) };
}

function areEqual(a: string | Uint8Array, b: string | Uint8Array | undefined): boolean {
  if (typeof a === 'string' || typeof b !== 'object') return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function isSameJob(a: CompileJob, b: CompileJob): boolean {
  const paths = Object.keys(a.files);
  if (paths.length !== Object.keys(b.files).length || a.options.join('\0') !== b.options.join('\0')) return false;
  return paths.every((path) => areEqual(a.files[path], b.files[path]));
}

/** The JDK's compiler, in a VM that stays up. It owns the host's working directory, and does one thing at a time. */
export class Javac {
  private readonly java: JavaVm;
  private readonly disk: BrowserHost['files'];
  private readonly folder: string;
  private last: CompileJob | undefined;
  private libraryClasses: readonly string[] = [];
  private prepared: { task: PreparedTask; base: CompileJob } | undefined;

  /** @param vm a VM on `host`, started with {@link JAVAC_PROPERTIES} */
  constructor(vm: EmbeddableVm, host: BrowserHost) {
    if (!vm?.runtime || !host?.files?.readTree) throw new TypeError('Javac takes a VM and its BrowserHost');
    exportInternals(vm);
    this.java = embed(vm);
    this.disk = host.files;
    this.folder = host.files.realPath('.');
  }

  async compile(job: CompileJob): Promise<Compiled> {
    if (typeof job?.files !== 'object' || !Array.isArray(job.options)) {
      throw new TypeError('a job must have files, by their paths, and an array of options');
    }
    // javac would take such a name for an option, or for a file of options.
    const sources = Object.keys(job.files)
      .filter(isSource)
      .map((path) => path.replace(/^(?=[-@])/, './'));
    const outcome = (await this.runPrepared(job, sources)) ?? (await this.runCommand(job, sources));
    const classes = Object.fromEntries(this.disk.readTree(OUTPUT));
    this.last = job;
    if (outcome.isOk) this.libraryClasses = libraryClassesOf(Object.values(classes));
    return { ...outcome, classes };
  }

  /** Does ahead what the next job will need, if it differs from the last only in its sources. */
  async prepare(): Promise<void> {
    // The graph of modules would depend on the sources.
    if (this.prepared || !this.last || declaresModule(this.last)) return;
    const base = withoutSources(this.last);
    this.layOut(base.files);
    const task = await PreparedTask.create(this.java, [...OPTIONS, ...base.options], this.libraryClasses);
    this.prepared = task && { task, base };
  }

  private async runPrepared(job: CompileJob, sources: string[]): Promise<Omit<Compiled, 'classes'> | undefined> {
    const { prepared } = this;
    this.prepared = undefined;
    try {
      if (!prepared || declaresModule(job) || !isSameJob(prepared.base, withoutSources(job))) return undefined;
      for (const path of Object.keys(job.files).filter(isSource)) this.disk.put(path, job.files[path]);
      return await prepared.task.compile(sources);
    } finally {
      await prepared?.task.close();
    }
  }

  private async runCommand({ files, options }: CompileJob, sources: string[]): Promise<Omit<Compiled, 'classes'>> {
    this.layOut(files);
    const { java } = this;
    const text = await new (await java.loadClass('java.io.StringWriter'))();
    const writer = await new (await java.loadClass('java.io.PrintWriter'))(text);
    const command = await java.loadClass('com.sun.tools.javac.Main');
    const status = await command.compile([...OPTIONS, ...options, ...sources], writer);
    return { isOk: status === 0, messages: await text.toString() };
  }

  private layOut(files: CompileJob['files']): void {
    const { disk } = this;
    for (const folder of [this.folder, OUTPUT]) {
      disk.makeDirectories(folder);
      for (const path of disk.readTree(folder).keys()) disk.unlink(`${folder}/${path}`);
    }
    for (const [path, contents] of Object.entries(files)) disk.put(path, contents);
  }
}
