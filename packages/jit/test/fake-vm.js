// The interpreter's VM with no JDK, and a JIT on it.
import { CALLER, FakeVm } from '../../interpreter/test/fake-vm.js';
import { Jit } from '../src/index.ts';

/** The thresholds that give each kind of code. */
export const TIERS = { eager: 0, optimized: 30, quick: 40 };

/** `compiled` lists the VM's code, and `invalidated` and `declined` give a method's name and the reason. */
export async function compilingVm(writers, { threshold = TIERS.optimized, optimizations, ...options } = {}) {
  const vm = await FakeVm.create(writers, { profiles: true, ...options });
  const log = { compiled: [], invalidated: [], declined: [], modules: [] };
  const listener = {
    compiled: (code) => log.compiled.push(code),
    installed: (module) => log.modules.push(module),
    invalidated: ({ method }, reason) => log.invalidated.push(`${method.name}: ${reason}`),
    declined: (method, reason) => log.declined.push(`${method.name}: ${reason}`),
  };
  // A program goes on when the compiler fails, but a test must not.
  vm.runtime.options.warn = (line) => {
    throw new Error(line);
  };
  const exclude = ({ holder }) => (holder.name.startsWith(CALLER) ? 'it stands for the test' : undefined);
  vm.runtime.compiler = new Jit(vm.runtime, vm.runtime.engine, { threshold, optimizations, listener, exclude });
  return Object.assign(vm, log);
}

export const repeat = (count, items) => Array.from({ length: count }, () => items).flat();
