import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compile, newFolder, startVm } from '@tazza/testkit';
import { Debugger, Inspector } from '../src/index.ts';

const PROGRAMS = new URL('programs/', import.meta.url);

/** The classes of every program, but for one that must be missing. */
export const classes = newFolder();
cpSync(await compile(readdirSync(PROGRAMS).map((name) => new URL(name, PROGRAMS))), classes, { recursive: true });
rmSync(join(classes, 'Watched$Absent.class'));

/** The number of the program's line that ends in that comment. */
export function lineOf(program, comment) {
  const lines = readFileSync(new URL(`${program}.java`, PROGRAMS), 'utf8').split(/\r?\n/);
  return lines.findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
}

export const atLine = (program, comment) => ({
  kind: 'line',
  sourceFile: `${program}.java`,
  line: lineOf(program, comment),
});

/** A VM that is ready to run a program. `finish` resolves to its status, and `pauseAt` to the thread at a line. */
export async function prepare([program, ...args], { flags = [], parts } = {}) {
  const { vm, launch, printed } = await startVm(['-Xmx32m', ...flags, '-cp', classes, program, ...args], { parts });
  const inspector = new Inspector(vm.runtime);
  let ended, control, onHits;
  const debug = () => (control ??= new Debugger(inspector, (hits) => (control.pause(), onHits(hits))));
  const finish = () => {
    control?.proceed();
    return (ended ??= launch().then(({ status }) => status));
  };
  /** Lets the program go on, and resolves to the next hits, or to undefined at its end. */
  const stopped = () => Promise.race([new Promise((resolve) => (onHits = resolve)), finish().then(() => undefined)]);
  const pauseAt = async (comment) => {
    const request = debug().request(atLine(program, comment));
    const hits = await stopped();
    if (!hits) throw new Error(`the program ended before "${comment}": ${printed().stderr}`);
    request.cancel();
    return hits[0].event.thread;
  };
  return { inspector, debug, finish, stopped, pauseAt, printed };
}
