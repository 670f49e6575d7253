// Measures the embedding API, after `npm run setup`: node tools/bench-embedding.js calls|vms|handles
import { setImmediate } from 'node:timers/promises';
import { importSource } from './import-source.js';

const { createVm } = await import('../apps/cli/dist/api.mjs');
const resident = () => `${Math.round(process.memoryUsage.rss() / 2 ** 20)} MiB resident`;

/** The least of nine runs, in nanoseconds of processor time for each call. */
function best(loop, calls) {
  const times = Array.from({ length: 9 }, () => {
    const start = process.cpuUsage();
    loop(calls);
    const { user, system } = process.cpuUsage(start);
    return ((user + system) * 1e3) / calls;
  });
  return Math.min(...times);
}

async function wasmAdd() {
  const { ModuleBuilder, Type, add } = await importSource(new URL('../packages/wasm/src/index.ts', import.meta.url));
  const module = new ModuleBuilder();
  const sum = module.addFunction('sum', { params: [Type.I32, Type.I32], result: Type.I32 });
  sum.code.emitAll([add(...sum.code.params)]);
  module.exportFunction('sum', sum);
  return (await WebAssembly.instantiate(module.encode())).instance.exports.sum;
}

const benchmarks = {
  async calls() {
    const Integer = (await createVm()).sync.loadClass('java.lang.Integer');
    const sum = await wasmAdd();
    const java = best((calls) => {
      for (let i = 0; i < calls; i++) Integer.sum(i, 1);
    }, 3e5);
    const wasm = best((calls) => {
      for (let i = 0; i < calls; i++) sum(i, 1);
    }, 1e7);
    console.log(`Java ${java.toFixed(0)} ns, Wasm ${wasm.toFixed(2)} ns: ${(java / wasm).toFixed(0)} times`);
  },
  async vms() {
    for (let made = 1; made <= 200; made++) {
      const vm = await createVm();
      await (await vm.loadClass('java.lang.Integer')).toHexString(made);
      await vm.dispose();
      if (made % 25 === 0) console.log(`${made} VMs: ${resident()}`);
    }
  },
  async handles() {
    const JavaObject = (await createVm()).sync.loadClass('java.lang.Object');
    for (let made = 1; made <= 4e6; made++) {
      new JavaObject();
      if (made % 1000 === 0) await setImmediate();
      if (made % 500_000 === 0) console.log(`${made} handles: ${resident()}`);
    }
  },
};

const name = process.argv[2];
if (Object.hasOwn(benchmarks, name)) await benchmarks[name]();
else process.exitCode = (console.error(`Name one of: ${Object.keys(benchmarks).join(', ')}`), 1);
