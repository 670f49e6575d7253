// The packages under test, from their sources.
import { importSource } from '../import-source.js';

const source = (path) => importSource(new URL(`../../packages/${path}.ts`, import.meta.url));

export const [classfile, verifier, loader, loaderNode, { Memory }] = await Promise.all(
  ['classfile/src/index', 'verifier/src/index', 'loader/src/index', 'loader/src/node/index', 'heap-gc/src/memory'].map(
    source,
  ),
);
