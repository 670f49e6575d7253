import type { Method } from '@tazza/loader';
import type { CompiledCode } from '../compile.ts';
import type { JitListener } from './reporter.ts';

/** As HotSpot names a method in its log. The flags that choose methods look in this. */
export function logNameOf({ holder, name }: Method): string {
  return `${holder}::${name}`;
}

/** `-XX:+PrintCompilation`. As on HotSpot, a line starts with the milliseconds so far, and `%` marks a loop's code. */
export function compilationLog(printLine: (line: string) => void): JitListener {
  const start = performance.now();
  const print = (mark: string, text: string): void =>
    printLine(`${(performance.now() - start).toFixed(0).padStart(7)} ${mark} ${text}`);
  const describe = ({ method, loopBci }: CompiledCode, outcome: string): void => {
    const at = loopBci === undefined ? '' : ` @ ${loopBci}`;
    print(at ? '%' : ' ', `${logNameOf(method)}${at} (${method.code?.bytecode.length ?? 0} bytes)   ${outcome}`);
  };
  return {
    compiled: (code) => describe(code, `${code.byteCount} bytes of Wasm${code.isQuick ? ', quick' : ''}`),
    invalidated: (code, reason) => describe(code, `made not entrant: ${reason}`),
    declined: (method, reason) => print(' ', `${logNameOf(method)}   declined: ${reason}`),
  };
}
