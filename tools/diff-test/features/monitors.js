// Monitors on one thread: nested, entered again, on objects that never escape, and waited on or left by an exception.
import { expression, newObject } from '../expressions.js';
import { block } from '../statements.js';
import { java, shrinkable } from '../tree.js';
import { caught, observe, seldom } from './values.js';

function interruptible(s, statement) {
  const name = s.freshName('e');
  return java`try {\n${statement}\n} catch (InterruptedException ${name}) {\nh += 17;\n} finally {\nThread.interrupted();\n}`;
}

/** Something done with a monitor, which may or may not be held. */
function use(s, lock) {
  return s.pick(
    () => observe(`Thread.holdsLock(${lock})`),
    () => observe(`${lock}.hashCode() == System.identityHashCode(${lock})`),
    () => `${lock}.${s.pick('notify', 'notifyAll')}();`,
    () => java`if (${seldom(s)}) ${interruptible(s, `Thread.currentThread().interrupt();\n${lock}.wait();`)}`,
    () => (s.repeats > 1 ? '' : `if (round % 100 == 70) ${lock}.wait(1);`),
    () => `if (phase == 3 && round % 8 == 0) ${lock}.wait(-1);`,
    () => `if (${seldom(s)}) Thread.yield();`,
    () => 'h += risk(round + p);',
    () => `${lock}.intField += h;`,
  )();
}

function region(s, locks, depth) {
  const part = () => {
    const choices = [() => use(s, s.random.pick(locks)), () => use(s, lock), () => use(s, lock)];
    if (depth > 0) choices.push(...Array(2).fill(() => region(s, locks, depth - 1)));
    choices.push(() => block(s.inner({ depth: 4 }), 1));
    const made = s.random.pick(choices)();
    return shrinkable(java`${s.random.oneIn(4) ? caught(s, made) : made}\n`, '');
  };
  const lock = s.random.pick(locks);
  return java`synchronized (${lock}) {\n${part()}${part()}}`;
}

function monitorUse(s) {
  if (s.repeats > 8) return undefined;
  s.method.cost += 10 * s.repeats;
  const locks = [s.freshName('lock'), s.freshName('lock')];
  const objects = locks.map(
    (name) => java`A ${name} = ${s.random.oneIn(2) ? newObject(s, 0) : expression(s, 'A', 1)};\n`,
  );
  const after = locks.map((name) => shrinkable(java`${observe(`Thread.holdsLock(${name})`)}\n`, ''));
  return java`{\n${objects}${caught(s, region(s, locks, 2))}\n${after}}`;
}

export const monitors = { values: {}, statements: { monitorUse: [10, monitorUse] } };
