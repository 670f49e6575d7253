// What the compiler makes of a few small methods, with no JDK. After a deliberate change: `pnpm test snapshots --update`.
import { HEAP_STATE_BYTES } from '@tazza/heap-gc';
import { Interpreter } from '@tazza/interpreter';
import { ClassRecord, MethodRecord } from '@tazza/loader';
import { Globals, HostStack, SCRATCH } from '@tazza/runtime';
import { expect, test } from 'vitest';
import { DevToolsNameGenerator, WasmDisassembler } from 'wasmparser/dist/cjs/WasmDis.js';
import { BinaryReader } from 'wasmparser/dist/cjs/WasmParser.js';
import { compileMethod } from '../src/standalone/index.ts';
import { samples } from './samples.js';

const cache = new Map();

function disassemble(wasm) {
  const [forNames, forCode] = [new BinaryReader(), new BinaryReader()];
  for (const reader of [forNames, forCode]) reader.setData(wasm.slice().buffer, 0, wasm.length);
  const names = new DevToolsNameGenerator();
  names.read(forNames);
  const disassembler = new WasmDisassembler();
  disassembler.nameResolver = names.getNameResolver();
  disassembler.exportMetadata = names.getExportMetadata();
  return disassembler.disassemble(forCode);
}

const nameIn = (record, offset) => Object.keys(record).find((name) => record[name] === Number(offset));

/** Names the addresses and offsets that change whenever the VM gains a word or a class. */
function withNames(text, sample) {
  const offsets = (name, start) => Array.from({ length: 64 }, (_, offset) => [start + offset, `${name}+${offset}`]);
  const names = new Map([
    ...offsets('HEAP_STATE', SCRATCH - HEAP_STATE_BYTES),
    ...offsets('SCRATCH', SCRATCH),
    [HostStack.CALL_SITES, 'CALL_SITES'],
    ...Object.entries(Globals).flatMap(([word, address]) => (word === 'SIZE' ? [] : [[address, `Globals.${word}`]])),
    ...[sample, ...sample.methods].map(({ address, name }) => [address, `<${name}>`]),
  ]);
  return text
    .replaceAll(' align=1', '')
    .replace(/\b\d{4,}\b/g, (digits) => names.get(Number(digits)) ?? digits)
    .replace(/(<(\w+)>\s+i32\.load offset=)(\d+)/g, (_, load, owner, offset) => {
      return load + nameIn(owner === sample.name ? ClassRecord : MethodRecord, offset);
    });
}

/** The method's function, and its last graph. */
async function compiled(name) {
  let runtime;
  const createEngine = (vm) => new Interpreter((runtime = vm), { profiles: true, cache });
  const { wasm, exportName, graphs } = await compileMethod(samples(), name, { createEngine, collector: 'serial' });
  expect(WebAssembly.validate(wasm)).toBe(true);
  const sample = runtime.classes.boot('Sample');
  const named = (text) => `${withNames(text, sample)}\n`;
  const pattern = new RegExp(`^  \\(func [^\n]*\\(export "${exportName}"\\)(.*?^  \\))$`, 'ms');
  const body = `(func $${name}${pattern.exec(disassemble(wasm))[1]}`;
  return { wat: named(body.replace(/^ {2}/gm, '')), graph: named(graphs.at(-1).text) };
}

test.each(['max', 'hash', 'scalar', 'grow', 'call'])('the graph and the Wasm of %s', async (name) => {
  const { wat, graph } = await compiled(name);
  await expect(graph).toMatchFileSnapshot(`snapshots/${name}.graph`);
  await expect(wat).toMatchFileSnapshot(`snapshots/${name}.wat`);
});
