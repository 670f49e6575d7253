// What the tests use of the VM, to be bundled: vitest's own modules would make it many times slower.
export * as heapGc from '@tazza/heap-gc';
export { Debugger, Inspector } from '@tazza/inspect';
export * as views from '@tazza/inspect/views';
export { findJdk } from '@tazza/jdk-shim/node';
export { InputPipe } from '@tazza/natives/browser';
export { Timeline } from '../../src/replay/index.ts';
export { createVm, defaultOptions } from '../../src/index.ts';
export { EmbeddedHost } from '../../src/node/embed/embedded-host.ts';
export { partsOf } from '../../src/node/run-java.ts';
export { default as usersCollector } from '../../../../examples/collectors/generational.js';
