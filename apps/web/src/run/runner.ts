import { batch, computed, signal } from '@preact/signals';
import type { Notices } from '../notices.ts';
import { BUILD_FILE } from '../project/layout.ts';
import { baseName } from '../project/paths.ts';
import type { Project } from '../project/project.ts';
import { orOffline, Refusal } from '../project/refusal.ts';
import { sourcesOf } from '../project/sources.ts';
import { startOf } from '../project/starts.ts';
import type { Workspace } from '../project/workspace.ts';
import type { WatchRequest } from '../seams.ts';
import type { Terminal } from '../ui/terminal.ts';
import { buildOf, jobOf } from './build.ts';
import { Compiler } from './compiler.ts';
import { Consent } from './consent.ts';
import { type Diagnostic, misnamedFiles, parseDiagnostics } from './diagnostics.ts';
import { Execution, runsForeignCode } from './execution.ts';
import { ProgramFiles } from './program-files.ts';
import type { FromWorker, Input, RunSpec } from './protocol.ts';
import { specOf } from './spec.ts';
import type { VmWorker, Workers } from './workers.ts';

export type Status =
  | { kind: 'idle' | 'compiling' | 'starting' | 'running' | 'awaiting input' | 'stopped' | 'failed' }
  | { kind: 'rejected'; errors: number }
  | { kind: 'exited'; status: number; seconds: number };

const ACTIVE: readonly Status['kind'][] = ['compiling', 'starting', 'running', 'awaiting input'];
const NO_DOWNLOADS = 'The site does not fetch the dependencies of a build file. Add their jars to the project.\n';
const RUN_AGAIN = 'The program was started again, since it needs more of the class library than its sandbox had.';
const NO_GOING_BACK = 'The program was started again, since a run with windows cannot go back.';
const NOT_KEPT =
  'Most programs need no connection once the terminal says “Ready offline”. ' +
  'For the others, use “Fetch the whole library” in Settings.\n';

/** What the buttons Run and Stop do. */
export class Runner {
  readonly status = signal<Status>({ kind: 'idle' });
  readonly isActive = computed(() => ACTIVE.includes(this.status.value.kind));
  /** Counts the presses of Run. */
  readonly starts = signal(0);
  readonly run = signal<Execution | undefined>(undefined);
  readonly diagnostics = signal<readonly Diagnostic[]>([]);
  readonly consent = new Consent();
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
  private programFiles: ProgramFiles | undefined;
  /** Resolves once the project has the files of every run that was stopped. */
  private settled: Promise<unknown> = Promise.resolve();

  constructor(workspace: Workspace, terminal: Terminal, notices: Notices, workers: Workers) {
    this.workspace = workspace;
    this.terminal = terminal;
    this.notices = notices;
    this.workers = workers;
    this.compiler = new Compiler(() => this.takeSpare());
  }

  /** Gets ready for a Run that is likely to come. */
  prepare(): Promise<void> {
    const project = this.workspace.project.value;
    const start = startOf(project);
    if (start && !/\.(jar|class)$/.test(start)) this.compiler.warmUp(() => jobOf(project, buildOf(project, start)));
    if (!this.run.peek()?.leavesWorker) this.provideSpare();
    return this.compiler.idle();
  }

  async start(requestFor: () => Promise<WatchRequest | undefined>): Promise<void> {
    const turn = this.reset({ kind: 'starting' });
    this.starts.value++;
    // The last run may still have something to say.
    const last = this.programFiles;
    void this.settled.then(() => last?.dismissNotice());
    try {
      const [prepared, request] = await Promise.all([this.build(turn), requestFor()]);
      if (turn !== this.turn || !prepared) return;
      this.programFiles = new ProgramFiles(this.workspace, this.notices, prepared.project);
      this.execute(prepared.spec, request, this.typedAhead);
    } catch (error) {
      if (turn === this.turn) this.fail((error as Error).message);
    }
  }

  replay(request: WatchRequest | undefined, lacking?: string): void {
    const last = this.run.value;
    if (!last) return;
    batch(() => {
      this.reset({ kind: 'starting' });
      this.execute(last.spec, request, last.typed, lacking);
    });
  }

  /** Resolves once the project has all that the program wrote. */
  async stop(): Promise<void> {
    this.turn++;
    if (this.status.value.kind === 'compiling') this.compiler.cancel();
    this.stopRun();
    if (this.isActive.value) this.status.value = { kind: 'stopped' };
    await this.settled;
  }

  /** Forgets the last run. */
  reset(status: Status = { kind: 'idle' }): number {
    batch(() => {
      this.stopRun();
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

  private stopRun(): void {
    this.consent.endRun();
    const run = this.run.value;
    if (run?.leavesWorker) {
      this.spare?.end();
      this.spare = run.giveUpWorker();
    } else this.settled = Promise.all([this.settled, run?.stop()]).then(() => {});
  }

  /** Undefined if it does not compile, or has been overtaken. */
  private async build(turn: number, mayRename = true): Promise<{ project: Project; spec: RunSpec } | undefined> {
    await this.settled;
    if (turn !== this.turn) return undefined;
    const project = this.workspace.project.value;
    const start = startOf(project);
    if (start === undefined) throw new Refusal('there is nothing to start: add a source, a jar or a class file');
    const build = buildOf(project, start);
    if (build.sources.length === 0) return { project, spec: specOf(project, build, {}) };

    this.status.value = { kind: 'compiling' };
    const tests =
      build.tests.length > 0 ? (await orOffline(import('./junit/index.ts'))).testsOf(project, build) : undefined;
    if (turn !== this.turn) return undefined;
    const compiling = this.compiler.compile(jobOf(project, build, tests?.sources));
    void this.compiler.loaded.then(() => turn === this.turn && this.provideSpare());
    const { isOk, messages, classes } = await compiling;
    if (turn !== this.turn) return undefined;
    const diagnostics = parseDiagnostics(messages);
    if (mayRename && this.renameAsAsked(diagnostics)) return this.build(turn, false);
    this.terminal.write('err', messages);
    this.diagnostics.value = diagnostics;
    if (isOk) return { project, spec: specOf(project, build, classes, tests?.launchOf(classes)) };
    this.reject(diagnostics.filter(({ severity }) => severity === 'error'));
    return undefined;
  }

  /** Pasting a program over another should just work, as it does with `java Main.java`. */
  private renameAsAsked(diagnostics: readonly Diagnostic[]): boolean {
    const { files } = this.workspace;
    const [from, to] = misnamedFiles(diagnostics)[0] ?? [];
    if (!from || !Object.hasOwn(files, from) || Object.hasOwn(files, to)) return false;
    // The class may be a second public one, beside the one that the file is named after.
    const source = sourcesOf(this.workspace.project.value).find(({ path }) => path === from);
    if (source?.types.some((type) => `${type}.java` === baseName(from))) return false;
    this.workspace.rename(from, to);
    this.notices.tell(`Renamed ${from} to ${to}, after its public class.`);
    return true;
  }

  private reject(errors: readonly Diagnostic[]): void {
    this.status.value = { kind: 'rejected', errors: errors.length };
    const { openFile, files } = this.workspace;
    const lacksLibrary = errors.some(({ message }) => /^(package \S+ does not exist|module not found)/.test(message));
    if (lacksLibrary && Object.keys(files).some((path) => BUILD_FILE.test(path)))
      this.terminal.write('out', NO_DOWNLOADS);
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

  /** @param lacking a file of the library for want of which the last attempt ended */
  private execute(spec: RunSpec, request: WatchRequest | undefined, typed: readonly Input[], lacking?: string): void {
    const worker = runsForeignCode(spec) ? this.workers.startSandboxed(lacking) : this.takeSpare();
    const { programFiles } = this;
    let startedAt = 0;
    const listener = (message: FromWorker): void => {
      if (message.type === 'output') for (const [stream, text] of message.output) this.terminal.write(stream, text);
      else if (message.type === 'rewound') this.terminal.clear();
      else if (message.type === 'files') programFiles?.apply(message.changes);
      else if (message.type === 'failed')
        this.fail(message.message, message.place && { ...message.place, path: spec.settings.collector });
      else if (message.type === 'lacks') this.runAgain(request, message.file);
      else if (message.type === 'display' && request?.flags?.Deterministic) {
        this.notices.tell(NO_GOING_BACK);
        this.replay({ ...request, flags: {} });
      } else if (message.type === 'awaiting input') this.status.value = { kind: 'awaiting input' };
      // A sandbox has no network, and must not win an answer for a later run.
      else if (message.type === 'question' && !runsForeignCode(spec))
        void this.consent
          .ask(message.question)
          .then((isAllowed) => worker.send({ type: 'answer', id: message.id, isAllowed }));
      else if (message.type === 'started') {
        startedAt = performance.now();
        this.status.value = { kind: 'running' };
        // A step back is a new run, and may be asked for at any moment.
        if (request) this.provideSpare();
      } else if (message.type === 'exited') {
        this.consent.endRun();
        this.status.value = { kind: 'exited', status: message.status, seconds: (performance.now() - startedAt) / 1000 };
        if (!this.run.peek()?.leavesWorker) this.provideSpare();
      }
    };
    this.status.value = { kind: 'starting' };
    this.run.value = new Execution(
      worker,
      { spec, request, typed, relay: this.consent.relay.value || undefined },
      listener,
    );
  }

  /** A VM cannot wait for a class, and a sandbox cannot fetch one. */
  private runAgain(request: WatchRequest | undefined, lacking: string): void {
    if (this.status.value.kind !== 'starting') this.notices.tell(RUN_AGAIN);
    this.replay(request, lacking);
  }

  private fail(message: string, place?: Pick<Diagnostic, 'path' | 'line' | 'column'>): void {
    this.consent.endRun();
    this.terminal.startLine();
    this.terminal.write('err', `${place ? `${place.path}:${place.line}: error` : 'Error'}: ${message}\n`);
    if (/^could not download .*network/.test(message)) this.terminal.write('out', NOT_KEPT);
    batch(() => {
      this.status.value = { kind: 'failed' };
      if (!place || !Object.hasOwn(this.workspace.files, place.path)) return;
      this.diagnostics.value = [{ ...place, severity: 'error', message }];
      this.workspace.openFile.value = place.path;
    });
  }
}
