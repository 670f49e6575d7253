import type { Watch, WatchHost } from '../seams.ts';

export function createWatch({ run }: WatchHost): Watch {
  return { Panels: () => <p>{run.value ? `The VM is ${run.value.state}.` : 'No VM.'}</p>, requestFor: () => undefined };
}
