import type { Task } from '@tazza/loader';
import { type JavaAccess, Thrown } from '@tazza/runtime';

const AGENT = 'jdk/internal/agent/Agent';

/** As on HotSpot, any of these properties starts the JDK's agent, which then reads them and its own files. */
export function wantsManagementAgent(properties: ReadonlyMap<string, string>): boolean {
  return [...properties.keys()].some((name) => name.startsWith('com.sun.management'));
}

/** Returns false if the agent refused its settings, in which case it has said why. */
export function* startManagementAgent(vm: JavaAccess): Task<boolean> {
  try {
    yield* vm.call(vm.method(AGENT, 'startAgent', '()V'));
    return true;
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    return false;
  }
}
