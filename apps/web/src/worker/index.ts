// A worker keeps javac, runs programs one at a time, or lists the library's files.
import { builtInCollectors, DEFAULT_COLLECTOR } from '@tazza/heap-gc';
import { DownloadError, type Group, openLibrary, type RemoteLibrary } from '@tazza/web-library';
import type { FromWorker, ToWorker } from '../run/protocol.ts';
import type { ResidentJavac } from './javac.ts';
import { Program, rehearse } from './program.ts';

const post = (message: FromWorker): void => postMessage(message, { transfer: 'port' in message ? [message.port] : [] });

let opening: Promise<RemoteLibrary>;
/** Once it has what a start needs. */
let library: Promise<RemoteLibrary>;
let javac: Promise<ResidentJavac> | undefined;
let program: Program | undefined;

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

function readFrom(files: ReadonlyMap<string, Blob>, file: string, url: string): Uint8Array {
  const blob = files.get(file);
  if (blob) return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  post({ type: 'lacks', file });
  throw new DownloadError(new URL(file, url), 'there is no network here');
}

function list({ filesOf }: RemoteLibrary): void {
  const groups = ['start', 'compiler', 'common', 'packages'] as const;
  const [packages, modules] = [filesOf(groups), filesOf(['modules'])];
  post({
    type: 'listed',
    files: { packages, modules: [...packages, ...modules], everything: filesOf(['everything']) },
  });
}

function open(url: string, groups: readonly Group[], files?: ReadonlyMap<string, Blob>): void {
  const onProgress = (loaded: number, total: number): void => post({ type: 'progress', loaded, total });
  opening = openLibrary(new URL(url), {
    onProgress,
    isOwnBuild: true,
    readFile: files && ((file) => readFrom(files, file, url)),
  });
  library = opening.then(async (opened) => (await opened.preload(groups), opened));
  // Its small chunks are asked for behind the large files. If they cannot come, the start says so.
  opening.then(() => setTimeout(() => builtInCollectors[DEFAULT_COLLECTOR]().catch(() => {}))).catch(() => {});
}

async function startJavac(): Promise<ResidentJavac> {
  const preloading = opening.then((opened) => opened.preload(['compiler']));
  const importing = import('./javac.ts').catch(() => {
    throw new Error('could not download the compiler (the network or the server is down)');
  });
  const [{ ResidentJavac }, loaded] = await Promise.all([importing, library, preloading]);
  post({ type: 'compiler loaded' });
  return new ResidentJavac(loaded);
}

async function handle(message: ToWorker): Promise<unknown> {
  switch (message.type) {
    case 'open':
      open(message.library, message.groups, message.files);
      return library;
    case 'list':
      return list(await library);
    case 'rehearse': {
      const opened = await library;
      return program ?? javac ?? rehearse(opened);
    }
    case 'compile':
      return post({ type: 'compiled', result: await (await (javac ??= startJavac())).compile(message.job) });
    case 'run':
      return (program = new Program(message, post)).run(await library);
    case 'input':
      return program?.type(message.text);
    case 'answer':
      return program?.questions.answer(message.id, message.isAllowed);
    case 'stop':
      post({ type: 'stopping' });
      program?.settle();
      post({ type: 'stopped' });
      return close();
    case 'clear': {
      const last = program;
      program = undefined;
      return last?.dispose();
    }
    case 'watch':
      return program?.watch(message.port);
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>) =>
  handle(data).catch((error: unknown) => {
    program?.settle();
    post(
      program?.explain?.(error) ?? { type: 'failed', message: error instanceof Error ? error.message : String(error) },
    );
  });
