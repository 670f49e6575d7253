import { check } from '@tazza/natives';

/** The usual mistake is to pass a `Vm`. */
export function checkRuntime(vm: unknown): void {
  check('vm', vm, [
    "a Runtime, such as a Vm's runtime",
    (value) => typeof (value as { provided?: unknown } | undefined)?.provided === 'function',
  ]);
}

export function checkCommand(line: unknown): void {
  check('the command', line, ["a string, such as 'GC.heap_info'", (value) => typeof value === 'string']);
}
