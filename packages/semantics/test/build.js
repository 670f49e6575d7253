// Turns an expression into a function, on the memory of a runtime if it needs one.
import { call, ModuleBuilder } from '@tazza/wasm';
import { HELPER_FUNCTIONS, HOST_FUNCTIONS } from '../src/index.ts';

/** `host` has the support functions that `body` calls. A `Helper` is defined in the module. */
export function build(signature, body, { vm, host = {} } = {}) {
  const module = new ModuleBuilder();
  if (vm) module.importMemory('memory');
  const signatures = { ...HOST_FUNCTIONS, ...HELPER_FUNCTIONS };
  const functions = new Map(Object.keys(host).map((name) => [name, module.importFunction(name, signatures[name])]));
  const define = (helper) => {
    const defined = module.addFunction(helper.name, helper);
    functions.set(helper, defined);
    defined.code.emitAll(helper.body(support, ...defined.code.params));
    return defined;
  };
  const support = {
    heap: vm?.heap.fastPaths,
    call: (callee, ...args) => call(functions.get(callee) ?? define(callee), ...args),
  };
  module.exportFunction('f', define({ name: 'f', ...signature, body: (...args) => [body(...args)] }));
  const env = { ...host, memory: vm?.memory.wasm };
  return new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { env }).exports.f;
}
