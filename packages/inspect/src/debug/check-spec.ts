import { check, checkField, checkMethod, checkThread } from '../checks.ts';
import type { RequestSpec } from './events.ts';

type Checks = { readonly [Kind in RequestSpec['kind']]: (spec: RequestSpec & { kind: Kind }) => void };

const nothing = (): void => {};
const inAnyThread = ({ thread }: { thread?: unknown }): void => void (thread !== undefined && checkThread(thread));
const checkChoice = (value: string, name: string, choices: string[]): void =>
  check(choices.includes(value), `spec.${name}`, `one of ${choices.join(', ')}`);

const CHECKS: Checks = {
  breakpoint({ method, bci }) {
    checkMethod(method);
    check(Number.isInteger(bci), 'spec.bci', 'the index of an instruction');
  },
  line({ sourceFile, line }) {
    check(typeof sourceFile === 'string', 'spec.sourceFile', "the name of a file, such as 'Hello.java'");
    check(Number.isInteger(line), 'spec.line', 'an integer');
  },
  step({ thread, size, depth }) {
    checkThread(thread);
    checkChoice(size, 'size', ['instruction', 'line']);
    checkChoice(depth, 'depth', ['into', 'over', 'out']);
  },
  methodEntry: inAnyThread,
  methodExit: inAnyThread,
  fieldAccess: ({ field }) => checkField(field),
  fieldModification: ({ field }) => checkField(field),
  exception: nothing,
  classPrepare: nothing,
  classUnload: nothing,
  threadStart: nothing,
  threadDeath: nothing,
  moment: ({ moment }) => check(Number.isInteger(moment?.slice), 'spec.moment', 'what Debugger.moment has given'),
};

export function checkSpec(spec: RequestSpec): void {
  checkChoice(spec?.kind, 'kind', Object.keys(CHECKS));
  (CHECKS[spec.kind] as (spec: RequestSpec) => void)(spec);
}
