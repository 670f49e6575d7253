import { batch, computed, signal } from '@preact/signals';
import type { Group } from '@tazza/vm/browser';
import type { Notices } from '../notices.ts';
import { contentsOf } from '../project/contents.ts';
import { isValidPath, LARGEST_FILE, mainFileOf, Refusal } from '../project/files.ts';
import type { Contents } from '../project/project.ts';
import type { Workspace } from '../project/workspace.ts';
import type { WatchRequest } from '../seams.ts';
import type { Terminal } from '../ui/terminal.ts';
import { Compiler } from './compiler.ts';
import { type Diagnostic, misnamedFiles, parseDiagnostics } from './diagnostics.ts';
import { Execution } from './execution.ts';
import type { Compiled, Files, FromWorker, Input, RunSpec } from './protocol.ts';
import { specOf } from './spec.ts';
import type { VmWorker, Workers } from './workers.ts';

export type Status =
  | { kind: 'idle' | 'compiling' | 'starting' | 'running' | 'awaiting input' | 'stopped' | 'failed' }
  | { kind: 'rejected'; errors: number }
  | { kind: 'exited'; status: number; seconds: number };

const ACTIVE: readonly Status['kind'][] = ['compiling', 'starting', 'running', 'awaiting input'];
/** Of the files that a program writes, no more than these join the project. */
const MOST_WRITTEN = 100;

/** What the buttons Run and Stop do. */
export class Runner {
  readonly status = signal<Status>({ kind: 'idle' });
  readonly isActive = computed(() => ACTIVE.includes(this.status.value.kind));
  readonly run = signal<Execution | undefined>(undefined);
  readonly diagnostics = signal<readonly Diagnostic[]>([]);
  private readonly workspace: Workspace;
  private readonly terminal: Terminal;
  private readonly notices: Notices;
  private readonly workers: Workers;
  private readonly compiler: Compiler;
  /** Has loaded the VM, and waits for a program or to become the compiler. */
  private spare: VmWorker | undefined;
  /** Counts starts and stops, so that a start that has been overtaken can tell. */
  private turn = 0;
  private typedAhead: Input[] = [];

  constructor(workspace: Workspace, terminal: Terminal, notices: Notices, workers: Workers) {
    this.workspace = workspace;
    this.terminal = terminal;
    this.notices = notices;
    this.workers = workers;
    this.compiler = new Compiler(() => this.takeSpare());
  }

  /** Gets ready for a Run that is likely to come. */
  prepare(): void {
    if (mainFileOf(this.workspace.project.value)?.endsWith('.java')) this.compiler.warmUp(this.workspace.files);
    this.provideSpare();
  }

  /** Once the compiler has been wanted, so is this. */
  keepOffline(group: Group): void {
    this.compiler.download(group);
  }

  async start(requestFor: () => Promise<WatchRequest | undefined>): Promise<void> {
    const turn = this.reset({ kind: 'starting' });
    try {
      const first = mainFileOf(this.workspace.project.value);
      if (first === undefined) throw new Refusal('there is nothing to start: add a source, a jar or a class file');
      const compiling = first.endsWith('.java') ? this.compile(turn) : undefined;
      this.provideSpare();
      const [compiled, request] = await Promise.all([compiling, requestFor()]);
      if (turn !== this.turn || compiled?.isOk === false) return;
      const project = compiled?.project ?? this.workspace.project.value;
      this.execute(specOf(project, mainFileOf(project) ?? first, compiled?.classes ?? {}), request, this.typedAhead);
    } catch (error) {
      if (turn === this.turn) this.fail((error as Error).message);
    }
  }

  replay(request: WatchRequest): void {
    const last = this.run.value;
    if (!last) return;
    batch(() => {
      this.reset({ kind: 'starting' });
      this.execute(last.spec, request, last.typed);
    });
  }

  stop(): void {
    this.turn++;
    if (this.status.value.kind === 'compiling') this.compiler.cancel();
    this.run.value?.stop();
    if (this.isActive.value) this.status.value = { kind: 'stopped' };
  }

  /** Forgets the last run. */
  reset(status: Status = { kind: 'idle' }): number {
    batch(() => {
      this.run.value?.stop();
      this.run.value = undefined;
      this.diagnostics.value = [];
      this.status.value = status;
    });
    this.terminal.clear();
    this.typedAhead = [];
    return ++this.turn;
  }

  type(text: Input): void {
    if (this.run.value) this.run.value.type(text);
    else this.typedAhead.push(text);
    if (this.status.value.kind === 'awaiting input') this.status.value = { kind: 'running' };
  }

  private async compile(turn: number): Promise<Compiled & { project: Workspace['project']['value'] }> {
    this.status.value = { kind: 'compiling' };
    for (let mayRename = true; ; mayRename = false) {
      const project = this.workspace.project.value;
      const compiled = { ...(await this.compiler.compile(project.files)), project };
      if (turn !== this.turn) return compiled;
      const diagnostics = parseDiagnostics(compiled.messages);
      if (mayRename && this.renameAsAsked(diagnostics)) continue;
      this.terminal.write('err', compiled.messages);
      this.diagnostics.value = diagnostics;
      if (!compiled.isOk) this.reject(diagnostics.filter(({ severity }) => severity === 'error'));
      return compiled;
    }
  }

  /** Pasting a program over another should just work, as it does with `java Main.java`. */
  private renameAsAsked(diagnostics: readonly Diagnostic[]): boolean {
    const { files } = this.workspace;
    const [from, to] = misnamedFiles(diagnostics)[0] ?? [];
    if (!from || !Object.hasOwn(files, from) || Object.hasOwn(files, to)) return false;
    // The class may be a second public one, beside the one that the file is named after.
    const stem = from.slice(from.lastIndexOf('/') + 1, -'.java'.length);
    const declared = String(files[from]).matchAll(/\b(?:class|interface|enum|record)\s+([\p{L}\p{N}_$]+)/gu);
    if ([...declared].some(([, name]) => name === stem)) return false;
    this.workspace.rename(from, to);
    this.notices.tell(`Renamed ${from} to ${to}, after its public class.`);
    return true;
  }

  private reject(errors: readonly Diagnostic[]): void {
    this.status.value = { kind: 'rejected', errors: errors.length };
    const { openFile, files } = this.workspace;
    const paths = errors.map(({ path }) => path).filter((path) => Object.hasOwn(files, path));
    if (paths.length > 0 && !paths.includes(openFile.value ?? '')) openFile.value = paths[0];
  }

  provideSpare(): VmWorker {
    if (!this.spare || this.spare.hasEnded) {
      this.spare = this.workers.start(['start']);
      this.spare.send({ type: 'rehearse' });
    }
    return this.spare;
  }

  private takeSpare(): VmWorker {
    const worker = this.provideSpare();
    this.spare = undefined;
    return worker;
  }

  private execute(spec: RunSpec, request: WatchRequest | undefined, typed: readonly Input[]): void {
    const worker = this.takeSpare();
    let startedAt = 0;
    const listener = (message: FromWorker): void => {
      if (message.type === 'output') for (const [stream, text] of message.output) this.terminal.write(stream, text);
      else if (message.type === 'failed') this.fail(message.message);
      else if (message.type === 'awaiting input') this.status.value = { kind: 'awaiting input' };
      else if (message.type === 'started') {
        startedAt = performance.now();
        this.status.value = { kind: 'running' };
        // A step back is a new run, and may be asked for at any moment.
        if (request) this.provideSpare();
      } else if (message.type === 'exited') {
        this.status.value = { kind: 'exited', status: message.status, seconds: (performance.now() - startedAt) / 1000 };
        this.keepWritten(message.written, spec.files);
        this.provideSpare();
      }
    };
    this.status.value = { kind: 'starting' };
    this.run.value = new Execution(worker, { spec, request, typed }, listener);
  }

  /** A file that the user has edited since the run began keeps their text. */
  private keepWritten(written: Files<Uint8Array>, before: Files): void {
    const { workspace } = this;
    const paths = Object.keys(written);
    if (paths.length === 0) return;
    const others = Object.keys(workspace.files);
    const canKeep = (path: string): boolean =>
      isValidPath(path) &&
      written[path].length <= LARGEST_FILE &&
      workspace.files[path] === before[path] &&
      !others.some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
    const kept = paths.filter(canKeep).slice(0, MOST_WRITTEN);
    const replaced = kept
      .filter((path) => others.includes(path))
      .map((path): [string, Contents] => [path, before[path]]);
    const added = Object.fromEntries(kept.map((path) => [path, contentsOf(written[path])]));
    workspace.change({ files: { ...workspace.files, ...added } });
    const lost = kept.length < paths.length ? ` ${paths.length - kept.length} of them could not be kept.` : '';
    this.notices.tell(
      `The program wrote ${paths.length > 4 ? `${paths.length} files` : paths.join(', ')}.${lost}`,
      replaced.length > 0 ? workspace.restorer(replaced) : undefined,
    );
  }

  private fail(message: string): void {
    this.terminal.startLine();
    this.terminal.write('err', `Error: ${message}\n`);
    this.status.value = { kind: 'failed' };
  }
}
