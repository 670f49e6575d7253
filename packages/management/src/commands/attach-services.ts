import type { Task } from '@tazza/loader';
import { Settings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { agentFlags } from '../flags/declarations.ts';

/** The one library that can be loaded: the JDK's, for agents in jars. */
export const JAR_AGENTS = 'instrument';

/** What a VM offers to tools beyond its commands. It is `vm.state(AttachServices)`, and starts with nothing. */
export class AttachServices {
  /** Starts the agent `JAR` or `JAR=OPTIONS`, and gives the code that HotSpot's `Agent_OnAttach` would. */
  startAgent: ((argument: string, warns: boolean) => Task<number>) | undefined;
  /** Where a debugger can attach now, such as `dt_socket:5005`. It is empty while one is attached. */
  debuggerAddress: (() => string) | undefined;
}

/** Gives the text for the tool, which takes anything but a return code as a refusal. */
export function* loadAgent(vm: Runtime, library: string, argument: string): Task<string> {
  const { flags } = vm.provided(Settings);
  const { startAgent } = vm.state(AttachServices);
  if (!agentFlags.read(flags).EnableDynamicAgentLoading)
    return 'Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n';
  if (library !== JAR_AGENTS) return `${library} was not loaded. Tazza has no JVM TI: an agent must be a jar.\n`;
  if (!startAgent) return 'An agent cannot be loaded into an embedded VM.\n';
  const warns = agentFlags.given(flags).EnableDynamicAgentLoading === undefined;
  return `return code: ${yield* startAgent(argument, warns)}\n`;
}
