import { builtInCollectors, type CollectorDefinition, CollectorError } from '@tazza/heap-gc';
import { BrowserHost, InputPipe } from '@tazza/natives/browser';
import { createVm, defaultOptions, type Vm, type VmOptions, type VmParts } from '@tazza/vm';
import { browserParts, type Library } from '@tazza/vm/browser';
import { isSame } from '../project/contents.ts';
import {
  CLASSES_FOLDER,
  type Files,
  type FromWorker,
  type Input,
  PROJECT_FOLDER,
  type RunMessage,
  type RunSpec,
} from '../run/protocol.ts';
import { OutputBuffer } from './output-buffer.ts';

const REHEARSAL_HEAP = 32 * 2 ** 20;

function optionsOf({ spec: { settings, classPath, launch }, request }: RunMessage): VmOptions {
  const command = 'args' in launch ? [launch.what, ...launch.args] : [];
  return {
    ...defaultOptions(),
    properties: new Map([
      ['java.class.path', classPath.join(':')],
      ['sun.java.command', command.join(' ')],
    ]),
    collector: settings.collector,
    maxHeapSize: settings.heapSize,
    stackSize: settings.stackSize,
    mode: (request?.jit ?? settings.jit) ? 'mixed' : 'interpreted',
    flags: new Map(Object.entries(request?.flags ?? {})),
  };
}

async function collectorOf({ settings: { collector }, files }: RunSpec): Promise<CollectorDefinition> {
  if (Object.hasOwn(builtInCollectors, collector)) return builtInCollectors[collector]();
  const source = files[collector];
  if (typeof source !== 'string') throw new CollectorError(`the collector ${collector} is not among the files`);
  return (await import('./own-collector.ts')).loadOwnCollector(collector, source);
}

/** The top bytes of a linear congruential generator. They need only be the same in a replay. */
function seededBytes(seed: number): (bytes: Uint8Array) => void {
  return (bytes) => bytes.forEach((_, i) => (bytes[i] = (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 24));
}

/** Starts a VM and drops it. The next one starts several times as fast, as all that it needs is inflated and compiled. */
export async function rehearse(library: Library): Promise<void> {
  const options = { ...defaultOptions(), maxHeapSize: REHEARSAL_HEAP };
  const parts = browserParts(library, new BrowserHost(), options, await builtInCollectors[options.collector]());
  await (await createVm(parts)).dispose();
}

/** One run of a program, with its terminal and its files. */
export class Program {
  private readonly message: RunMessage;
  private readonly post: (message: FromWorker) => void;
  private readonly output = new OutputBuffer((output) => this.post({ type: 'output', output }));
  private readonly input = new InputPipe(() => this.supplyInput());
  /** What was typed ahead, or in the run that this one replays. It shows as the program asks for it. */
  private readonly typed: Input[];
  private isAwaitingInput = false;
  private announce!: (started: { vm: Vm; parts: VmParts }) => void;
  private readonly started = new Promise<{ vm: Vm; parts: VmParts }>((resolve) => (this.announce = resolve));

  constructor(message: RunMessage, post: (message: FromWorker) => void) {
    this.message = message;
    this.post = post;
    this.typed = [...message.typed];
  }

  /** The VM is left as it is at the end, for the Watch panels to read. */
  async run(library: Library): Promise<void> {
    const { spec, request, port } = this.message;
    const host = new BrowserHost({
      stdin: this.input,
      stdout: this.output.writerFor('out'),
      stderr: this.output.writerFor('err'),
      workingDirectory: PROJECT_FOLDER,
      random: request?.flags?.Deterministic === 'true' ? seededBytes(spec.seed) : undefined,
    });
    for (const [path, contents] of Object.entries(spec.files)) host.files.put(path, contents);
    for (const [path, bytes] of Object.entries(spec.classes)) host.files.put(`${CLASSES_FOLDER}/${path}`, bytes);
    const parts = browserParts(library, host, optionsOf(this.message), await collectorOf(spec));
    const vm = await createVm(parts);
    this.announce({ vm, parts });
    if (port) await this.watch(port, true);
    this.post({ type: 'started' });
    const status = await vm.launch(spec.launch);
    this.flush();
    this.post({ type: 'exited', status, written: this.written(host) });
  }

  async watch(port: MessagePort, isBeforeLaunch = false): Promise<void> {
    const { attach } = await import('../watch/worker.ts');
    const { spec, request } = this.message;
    await attach({ ...(await this.started), spec, port, isBeforeLaunch, data: request?.data });
  }

  type(text: Input): void {
    this.typed.push(text);
    while (this.typed.length > 0) this.supplyInput();
  }

  flush(): void {
    this.output.flush();
  }

  private supplyInput(): void {
    const text = this.typed.shift();
    if (text === null) this.input.end();
    else if (text !== undefined) {
      this.output.write('in', text);
      this.input.push(text);
    } else if (!this.isAwaitingInput) {
      this.flush();
      this.post({ type: 'awaiting input' });
    }
    this.isAwaitingInput = text === undefined;
  }

  private written(host: BrowserHost): Files<Uint8Array> {
    const { files } = this.message.spec;
    const isNew = ([path, bytes]: [string, Uint8Array]): boolean =>
      !Object.hasOwn(files, path) || !isSame(files[path], bytes);
    return Object.fromEntries([...host.files.readTree(PROJECT_FOLDER)].filter(isNew));
  }
}
