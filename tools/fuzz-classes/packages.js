// The packages under test, from their sources.
import { importSource } from '../import-source.js';

export const { classfile, verifier, loader, loaderNode, Memory } = await importSource(
  new URL('sources.js', import.meta.url),
);
