import { expose } from 'comlink';
import type { WatchTarget } from '../seams.ts';
import { Agent } from './agent/agent.ts';
import type { DebugPlan } from './agent/stepping.ts';

export async function attach({ vm, spec, port, data }: WatchTarget): Promise<void> {
  expose(new Agent(vm.runtime, Object.keys(spec.files), data as DebugPlan | undefined), port);
}
