import { declareFlags } from '@tazza/heap-gc';

/** The flags that change what a library method does. */
export const libraryFlags = declareFlags('What the program sees', () => ({
  ShowCodeDetailsInExceptionMessages: {
    type: 'boolean',
    default: true,
    isManageable: true,
    help: 'say what was null in a NullPointerException',
  },
  DisableExplicitGC: { type: 'boolean', help: 'make System.gc() do nothing' },
  ReduceSignalUsage: { type: 'boolean', help: 'the same as -Xrs' },
}));

/** For a host, and for what the library says of a container. */
export const containerFlags = declareFlags("The heap's size", () => ({
  UseContainerSupport: { type: 'boolean', default: true, help: "go by a container's limits on memory and processors" },
}));

/** The VM keeps to this limit, and the management beans report it. */
export const codeCacheFlags = declareFlags('Other limits', () => ({
  ReservedCodeCacheSize: { type: 'size', default: 240 * 2 ** 20, help: 'limit the WebAssembly that the JIT makes' },
}));
