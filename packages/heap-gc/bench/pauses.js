// Measures pauses without a JVM. After a build: node bench/pauses.js COLLECTOR WORKLOAD [rounds=N] [Setting=VALUE...]
import { loadCollector, nodeWorkers } from '@tazza/heap-gc/node';
import { MockVm } from '@tazza/heap-gc/testing';
import { workloads } from './workloads.js';

const MiB = 1 << 20;
const [specifier, name, ...flags] = process.argv.slice(2);
const { rounds = 40, ...settings } = Object.fromEntries(flags.map((flag) => flag.split('=')));
if (!Object.hasOwn(workloads, name)) throw new Error(`the workloads are ${Object.keys(workloads).join(', ')}`);

const collector = await loadCollector(specifier);
const workers = collector.usesWorkers ? nodeWorkers() : undefined;
const vm = new MockVm(collector, { initialSize: 32 * MiB, maxSize: 512 * MiB, settings, workers });
const round = workloads[name](vm);
for (let i = 0; i < rounds / 4; i++) round();
vm.events.length = 0;
const start = performance.now();
for (let i = 0; i < rounds; i++) round();
const elapsed = performance.now() - start;
vm.heap.dispose();

const sum = (events) => events.reduce((total, { duration }) => total + duration, 0);
const perRound = (ms) => `${(ms / rounds).toFixed(1)} ms`;
const resident = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(`${specifier} ${name}: ${perRound(elapsed)} a round, ${perRound(sum(vm.events))} paused, ${resident} MB`);
for (const kind of new Set(vm.events.map((event) => event.kind))) {
  const events = vm.events.filter((event) => event.kind === kind).sort((a, b) => a.duration - b.duration);
  const at = (part) => events[Math.ceil(part * events.length) - 1].duration.toFixed(1);
  const copied = (events.reduce((total, { bytesCopied }) => total + bytesCopied, 0) / events.length / MiB).toFixed(1);
  console.log(`  ${events.length} ${kind}: median ${at(0.5)} ms, 99% ${at(0.99)} ms, ${copied} MB copied each`);
}
