import { expose } from 'comlink';
import type { WatchTarget } from '../seams.ts';
import { Agent } from './agent/agent.ts';

export async function attach(target: WatchTarget): Promise<void> {
  const agent = new Agent(target);
  expose(agent, target.port);
  await agent.ready();
}
