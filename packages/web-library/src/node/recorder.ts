import fs from 'node:fs';
import { join } from 'node:path';
import type { EmbeddableVm } from '@tazza/embed';
import type { PackedJdk } from '@tazza/jdk-shim';
import { shippedFiles } from '@tazza/jdk-shim/node';
import { bytesFile, type RandomAccessFile, VmError } from '@tazza/loader';
import { BrowserHost, type FileSource } from '@tazza/natives/browser';
import type { Library } from '../library.ts';
import type { Range } from './ranges.ts';

export interface VmSettings {
  readonly properties?: Readonly<Record<string, string>>;
  /** As `-XX:+Deterministic`. */
  readonly isDeterministic?: boolean;
  /** Whether it can open windows, which nobody need see. */
  readonly hasDisplay?: boolean;
}

/** Starts a VM as a browser would. */
export type StartVm = (library: Library, host: BrowserHost, settings: VmSettings) => Promise<EmbeddableVm>;

export type Launch = Parameters<EmbeddableVm['launch']>[0];

/** What some VMs have read. */
export interface Reads {
  /** Of the image, in order. */
  ranges: Range[];
  /** How many of those there were when something was first printed. */
  beforeOutput?: number;
  readonly files: Set<string>;
  readonly cacheKeys: Set<string>;
}

const FOLDER = '/home/user';

/** Runs VMs as a browser does, on a JDK that is on the disk, and notes what they read. */
export class Recorder {
  readonly modules: Uint8Array;
  readonly image: RandomAccessFile;
  readonly cache = new Map<string, Uint8Array>();
  private readonly home: string;
  /** Not the JDK's own, since what a VM reads may end up in a snapshot that is published. */
  private readonly homeFiles: Map<string, Uint8Array>;
  private readonly packed: PackedJdk;
  private readonly startVm: StartVm;
  private reads: Reads = { ranges: [], files: new Set(), cacheKeys: new Set() };
  /** The working directory, which goes from each VM to the next. */
  private files = new Map<string, Uint8Array>();

  constructor(home: string, packed: PackedJdk, startVm: StartVm) {
    this.startVm = startVm;
    this.home = home;
    this.homeFiles = shippedFiles(home);
    this.packed = packed;
    this.modules = fs.readFileSync(join(home, 'lib/modules'));
    const file = bytesFile(this.modules);
    this.image = { ...file, read: (at, length) => (this.reads.ranges.push([at, at + length]), file.read(at, length)) };
  }

  async record(work: () => Promise<unknown>): Promise<Reads> {
    this.reads = { ranges: [], files: new Set(), cacheKeys: new Set() };
    await work();
    return this.reads;
  }

  async withVm<T>(
    settings: VmSettings,
    work: (vm: EmbeddableVm, host: BrowserHost, output: () => string) => Promise<T>,
  ): Promise<T> {
    const chunks: Uint8Array[] = [];
    const keep = (bytes: Uint8Array): void => {
      this.reads.beforeOutput ??= this.reads.ranges.length;
      chunks.push(bytes);
    };
    const host = new BrowserHost({ workingDirectory: FOLDER, stdout: keep, stderr: keep });
    try {
      for (const [path, contents] of this.files) host.files.put(path, contents);
      const vm = await this.startVm(this.libraryFor(host), host, settings);
      const result = await work(vm, host, () => Buffer.concat(chunks).toString()).finally(() => vm.dispose());
      this.files = host.files.readTree(FOLDER);
      return result;
    } finally {
      await host.dispose();
    }
  }

  run(launch: Launch, classPath = '.', settings: VmSettings = {}): Promise<void> {
    const properties = { 'java.class.path': classPath, 'sun.java.command': launch.what };
    return this.withVm({ ...settings, properties }, async (vm, _, output) => {
      if ((await vm.launch(launch)) !== 0) throw new VmError(`${launch.what} failed on ${this.home}:\n${output()}`);
    });
  }

  private libraryFor(host: BrowserHost): Library {
    const sourceOf = (path: string, bytes: Uint8Array): FileSource => ({
      size: bytes.length,
      read: (at, length) => (this.reads.files.add(path), bytes.subarray(at, at + length)),
    });
    return {
      ...this.packed,
      image: this.image,
      files: new Map([...this.homeFiles].map(([path, bytes]) => [path, sourceOf(path, bytes)])),
      cache: {
        get: (key) => (this.reads.cacheKeys.add(key), this.cache.get(key)),
        set: (key, bytes) => void this.cache.set(key, bytes),
        withScratchFolder: (work) => (host.files.makeDirectories('/tmp/scratch'), work('/tmp/scratch')),
      },
    };
  }
}
