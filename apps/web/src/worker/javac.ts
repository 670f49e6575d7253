import { BrowserHost } from '@tazza/natives/browser';
import { createVm, type JavaVm } from '@tazza/vm/browser';
import type { Library } from '@tazza/web-library';
import type { Compiled, CompileJob } from '../run/protocol.ts';

const FOLDER = '/tmp/javac';
const OUTPUT = '/tmp/classes';
/** With javac as its main module and no jars, a VM starts from a snapshot that has javac warm. */
const VM_OPTIONS = { maxHeapSize: 512 * 2 ** 20, classPath: '.', properties: { 'jdk.module.main': 'jdk.compiler' } };
/** `-g` keeps the names of local variables, for the Watch panels and the messages of NullPointerException. */
const OPTIONS = ['-g', '-proc:none', '-encoding', 'UTF-8', '-Xprefer:source', '-d', OUTPUT];

/** The JDK's compiler, in a VM that stays up so that the JIT's work on it is kept. */
export class Javac {
  private readonly host = new BrowserHost({ workingDirectory: FOLDER });
  private readonly vm: Promise<JavaVm>;
  private queue: Promise<Compiled> | undefined;

  constructor(library: Promise<Library>) {
    this.vm = library.then((opened) => createVm({ ...VM_OPTIONS, host: this.host }, opened));
  }

  /** Jobs share the folders, so they take turns. */
  compile(job: CompileJob): Promise<Compiled> {
    return (this.queue = Promise.resolve(this.queue).then(() => this.compileNow(job)));
  }

  private async compileNow({ files, options }: CompileJob): Promise<Compiled> {
    const vm = await this.vm;
    const disk = this.host.files;
    for (const folder of [FOLDER, OUTPUT]) this.empty(folder);
    for (const [path, contents] of Object.entries(files)) disk.put(path, contents);
    const named = Object.keys(files).filter((path) => path.endsWith('.java'));
    // javac would take such a name for an option, or for a file of options.
    const sources = named.map((path) => path.replace(/^(?=[-@])/, './'));

    const [Main, PrintWriter, StringWriter] = [
      await vm.loadClass('com.sun.tools.javac.Main'),
      await vm.loadClass('java.io.PrintWriter'),
      await vm.loadClass('java.io.StringWriter'),
    ];
    const text = await new StringWriter();
    const args = [...OPTIONS, ...options, ...sources];
    const status = await Main.compile(args, await new PrintWriter(text));
    return { isOk: status === 0, messages: await text.toString(), classes: Object.fromEntries(disk.readTree(OUTPUT)) };
  }

  private empty(folder: string): void {
    const disk = this.host.files;
    disk.makeDirectories(folder);
    for (const path of disk.readTree(folder).keys()) disk.unlink(`${folder}/${path}`);
  }
}
