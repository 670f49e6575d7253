import { DevToolsNameGenerator, WasmDisassembler } from 'wasmparser/dist/cjs/WasmDis.js';
import { BinaryReader } from 'wasmparser/dist/cjs/WasmParser.js';

function readerOf(module: Uint8Array): BinaryReader {
  const reader = new BinaryReader();
  reader.setData(module.slice().buffer, 0, module.length);
  return reader;
}

/** The function that a module exports under that name, in the text format, where it is called `name`. */
export function functionText(module: Uint8Array, exportName: string, name: string): string {
  const names = new DevToolsNameGenerator();
  names.read(readerOf(module));
  const disassembler = new WasmDisassembler();
  disassembler.nameResolver = names.getNameResolver();
  disassembler.exportMetadata = names.getExportMetadata();
  const lines = disassembler.disassemble(readerOf(module)).split('\n');
  const first = lines.findIndex((line) => line.startsWith('  (func ') && line.includes(`(export "${exportName}")`));
  return lines
    .slice(first, lines.indexOf('  )', first) + 1)
    .map((line) => line.slice(2))
    .join('\n')
    .replace(/\$\S+/, () => `$${name.replace(/[^\w$.<>/]/g, '_')}`);
}
