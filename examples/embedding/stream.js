// Java streams that call JavaScript functions: node stream.js
import { setTimeout } from 'node:timers/promises';
import { createVm } from 'tazza';

const vm = await createVm();
const IntStream = vm.sync.loadClass('java.util.stream.IntStream');
const odd = IntStream.rangeClosed(1, 9).filter((n) => n % 2 === 1);
console.log(odd.map((n) => n * n).toArray());

// With calls that return promises, a function may be async. Its Java thread waits for it.
const Stream = await vm.loadClass('java.util.stream.Stream');
const words = await Stream.of('slowly', 'does', 'it');
const loud = await words.map(async (word) => {
  await setTimeout(10);
  return word.toUpperCase();
});
for await (const word of loud) console.log(word);
await vm.dispose();
