import { builtInCollectors, type CollectorDefinition, CollectorError } from '@tazza/heap-gc';
import { preloadZip } from '@tazza/natives';
import { BrowserHost, InputPipe } from '@tazza/natives/browser';
import type { CreateVmOptions, JavaVm } from '../embed/api.ts';
import { checkOptions } from '../embed/check-options.ts';
import { embed } from '../embed/embedded-vm.ts';
import { vmOptionsOf } from '../embed/vm-options.ts';
import { createVm as start } from '../vm.ts';
import { download, DownloadError } from './downloads.ts';
import { type Library, openLibrary } from './library.ts';
import { browserParts } from './parts.ts';

const NO_LIBRARY =
  "createVm does not know where the class library is: add the plug-in of 'tazza/vite' to Vite's configuration, " +
  'or serve the folder of @tazza/jdk-25 and give its URL as jdk';

function urlOf(path: string): URL {
  return new URL(path, typeof document === 'undefined' ? location.href : document.baseURI);
}

function inputOf(given: CreateVmOptions['stdin'] = ''): InputPipe {
  const pipe = new InputPipe();
  const end = (): void => pipe.end();
  const pump = async (): Promise<void> => {
    for await (const chunk of typeof given === 'string' || given instanceof Uint8Array ? [given] : given) {
      pipe.push(chunk);
    }
  };
  pump().then(end, end);
  return pipe;
}

function hostOf({ host, stdin, stdout, stderr, environment }: CreateVmOptions): BrowserHost {
  if (host instanceof BrowserHost) return host;
  if (host) throw new TypeError('in a browser, host must be a BrowserHost');
  return new BrowserHost({
    stdin: inputOf(stdin),
    stdout: stdout && ((bytes) => stdout.write(bytes)),
    stderr: stderr && ((bytes) => stderr.write(bytes)),
    environment,
  });
}

/** An entry that is not among the files is the URL of a jar. */
async function provideEntry({ files }: BrowserHost, entry: string, index: number): Promise<string> {
  if (!entry.includes(':') && files.status(entry, true)) return entry;
  const url = urlOf(entry);
  const bytes = await download(url);
  // Every zip file has the signature of its end record, and an error page has not.
  const isZip = bytes.findLastIndex((_, at) => [0x50, 0x4b, 5, 6].every((byte, i) => bytes[at + i] === byte)) >= 0;
  if (!isZip) throw new DownloadError(url, 'it is not a jar; give a folder of classes in files');
  const path = `/opt/jars/${index}/${/[\w.-]*$/.exec(url.pathname.slice(-100))?.[0] || 'download.jar'}`;
  files.put(path, bytes);
  return path;
}

function collectorNamed(name: string): Promise<CollectorDefinition> {
  if (Object.hasOwn(builtInCollectors, name)) return builtInCollectors[name]();
  const names = Object.keys(builtInCollectors).join(', ');
  throw new CollectorError(`unknown collector '${name}': in a browser, choose one of ${names}`);
}

async function libraryOf({ jdk, onProgress }: CreateVmOptions, ownLibrary: URL | undefined): Promise<Library> {
  const url = jdk === undefined || jdk === 'bundled' ? ownLibrary : urlOf(jdk);
  if (!url) throw new TypeError(NO_LIBRARY);
  const library = await openLibrary(url, { onProgress, isOwnBuild: url === ownLibrary });
  await library.preload(['start']);
  return library;
}

/**
 * Starts a JVM inside this page or worker.
 * @param ownLibrary is used unless `jdk` names another. It must come from this build of the VM.
 */
export async function createVm(options: CreateVmOptions = {}, ownLibrary?: URL | Library): Promise<JavaVm> {
  checkOptions(options, 'a browser');
  const { signal, fuel, libraries } = options;
  signal?.throwIfAborted();
  const host = hostOf(options);
  try {
    for (const [path, contents] of Object.entries(options.files ?? {})) host.files.put(path, contents);
    const [library, ...classPath] = await Promise.all([
      ownLibrary && 'image' in ownLibrary ? ownLibrary : libraryOf(options, ownLibrary),
      ...[options.classPath ?? []].flat().map((entry, index) => provideEntry(host, entry, index)),
    ]);
    const vmOptions = vmOptionsOf(options, classPath);
    const vm = await start(browserParts(library, host, vmOptions, await collectorNamed(vmOptions.collector)));
    // A synchronous call may be the first to read a jar.
    await preloadZip(vm.runtime);
    signal?.throwIfAborted();
    return embed(vm, { fuel, signal, libraries });
  } catch (error) {
    await host.dispose();
    throw error;
  }
}
