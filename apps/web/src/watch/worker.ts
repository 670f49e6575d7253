import type { WatchTarget } from '../seams.ts';

export async function attach({ port }: WatchTarget): Promise<void> {
  port.start();
}
