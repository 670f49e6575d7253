import { expectFunction, expectString } from '../arguments.ts';
import type { ClassSource, FoundClass } from './class-source.ts';

/** Class files in a tree of folders, one per package. */
export class FolderSource implements ClassSource {
  readonly #readFile: (relativePath: string) => Uint8Array | undefined;
  readonly #location: string;

  constructor(readFile: (relativePath: string) => Uint8Array | undefined, location: string) {
    expectFunction(readFile, 'The reader of a folder');
    this.#readFile = readFile;
    this.#location = location;
  }

  find(className: string): FoundClass | undefined {
    expectString(className, 'The name of a class');
    // No binary name has a dot or an empty part (JVMS 4.2.1); as a path, one could lead out of the folder.
    if (/[.\0]|^\/|\/\//.test(className)) return undefined;
    const bytes = this.#readFile(`${className}.class`);
    return bytes && { bytes, location: this.#location };
  }
}
