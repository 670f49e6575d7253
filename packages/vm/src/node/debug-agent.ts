import { delimiter } from 'node:path';
import { Inspector } from '@tazza/inspect';
import { jdwpRelease } from '@tazza/jdk-shim';
import { JdwpAgent, type JdwpOptions, JdwpStartError } from '@tazza/jdwp';
import { SocketTransport } from '@tazza/jdwp/node';
import { AttachServices } from '@tazza/management';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from '../assemble.ts';

/** HotSpot's, when its agent has no transport. */
const NO_TRANSPORT_STATUS = 2;

/** `-agentlib:jdwp`: runs a program, which `launch` starts, with the door open to a debugger. */
export async function withDebugAgent(
  runtime: Runtime,
  { jdk, host, options: { properties } }: VmParts,
  options: JdwpOptions,
  launch: () => Promise<number>,
): Promise<number> {
  const warn = (line: string): void => host.writeLine(2, line);
  const agent = new JdwpAgent(new Inspector(runtime), {
    ...jdwpRelease(jdk),
    workingDirectory: process.cwd(),
    classPath: (properties.get('java.class.path') ?? '').split(delimiter),
    listsVirtualThreads: options.includeVirtualThreads,
    warn,
  });
  const transport = new SocketTransport(agent, options, { print: (line) => host.writeLine(1, line), warn });
  if (options.server) runtime.state(AttachServices).debuggerAddress = () => transport.listenerAddress;
  try {
    // A signal may end the VM while it waits for the debugger.
    await Promise.race([transport.start(), runtime.scheduler.halted]);
    return await launch();
  } catch (error) {
    if (!(error instanceof JdwpStartError)) throw error;
    warn(error.message);
    return NO_TRANSPORT_STATUS;
  } finally {
    await transport.close();
  }
}
