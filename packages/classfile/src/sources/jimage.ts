import { expectString } from '../arguments.ts';
import {
  DamagedSourceError,
  expectFile,
  readRange,
  readU64,
  viewOf,
  type ClassSource,
  type FoundClass,
  type RandomAccessFile,
} from './class-source.ts';
import { inflateExactly } from './inflate.ts';
import { JImageIndex } from './jimage-index.ts';

const COMPRESSION_MAGIC = 0xcafefafa;
const COMPRESSION_HEADER_SIZE = 29;

/** A JDK's `lib/modules`. Nothing is read before the first look-up. */
export class JImage implements ClassSource {
  readonly #file: RandomAccessFile;
  readonly #location: string;
  readonly #packageModules = new Map<string, string | undefined>();
  #openedIndex: JImageIndex | undefined;

  /** @param location names the file in errors */
  constructor(file: RandomAccessFile, location = "the JDK's lib/modules") {
    expectFile(file);
    this.#file = file;
    this.#location = location;
  }

  find(className: string): FoundClass | undefined {
    expectString(className, 'The name of a class');
    const module = this.#moduleOfClass(className);
    if (module === undefined) return undefined;
    const bytes = this.findIn(module, `${className}.class`);
    return bytes && { bytes, module, location: `jrt:/${module}` };
  }

  /** Any resource of a module, such as `module-info.class`. */
  findIn(module: string, path: string): Uint8Array | undefined {
    const name = `/${module}/${path}`;
    const resource = this.#index.find(name);
    if (!resource) return undefined;
    const stored = this.readAt(resource.position, resource.storedSize);
    return resource.isCompressed ? this.#decompress(name, stored) : stored;
  }

  /** The module and the path of every resource. This reads the whole index. */
  *list(): Generator<[module: string, path: string]> {
    for (const entry of this.#index.names())
      if (entry[0] !== 'modules' && entry[0] !== 'packages' && entry[0]) yield entry;
  }

  /** Where the image has exactly these bytes for a class, if it does. */
  positionOf(className: string, bytes: Uint8Array): number | undefined {
    const module = this.#moduleOfClass(className);
    const resource = module === undefined ? undefined : this.#index.find(`/${module}/${className}.class`);
    if (resource?.storedSize !== bytes.length) return undefined;
    const stored = this.readAt(resource.position, bytes.length);
    for (let i = 0; i < bytes.length; i++) if (stored[i] !== bytes[i]) return undefined;
    return resource.position;
  }

  readAt(position: number, length: number): Uint8Array {
    return readRange(this.#file, this.#location, position, length);
  }

  /** The module that has a package, which is given in internal form: `java/lang`. */
  moduleOf(packageName: string): string | undefined {
    if (!this.#packageModules.has(packageName)) this.#packageModules.set(packageName, this.#findModule(packageName));
    return this.#packageModules.get(packageName);
  }

  close(): void {
    this.#file.close();
  }

  get #index(): JImageIndex {
    return (this.#openedIndex ??= new JImageIndex(this.#file, this.#location));
  }

  #moduleOfClass(className: string): string | undefined {
    const slash = className.lastIndexOf('/');
    return slash > 0 ? this.moduleOf(className.slice(0, slash)) : undefined;
  }

  /** The entry lists every module with a folder of that name, and whether the folder holds no class. */
  #findModule(packageName: string): string | undefined {
    const entry = this.findIn('packages', packageName.replaceAll('/', '.'));
    if (!entry) return undefined;
    const view = viewOf(entry);
    for (let at = 0; at + 8 <= entry.length; at += 8) {
      const isEmpty = view.getUint32(at, true) !== 0;
      if (!isEmpty) return this.#index.string(view.getUint32(at + 4, true));
    }
    return undefined;
  }

  #decompress(name: string, stored: Uint8Array): Uint8Array {
    const header = viewOf(stored);
    if (stored.length >= COMPRESSION_HEADER_SIZE && header.getUint32(0, true) === COMPRESSION_MAGIC) {
      const method = this.#index.string(header.getUint32(20, true));
      if (method !== 'zip') {
        const cause = `${name} is compressed with ${method}; link the image with zip compression or none`;
        throw new DamagedSourceError(this.#location, cause);
      }
      const bytes = inflateExactly(stored.subarray(COMPRESSION_HEADER_SIZE), readU64(header, 12), 'zlib');
      if (bytes) return bytes;
    }
    throw new DamagedSourceError(this.#location, `${name} does not inflate`);
  }
}
