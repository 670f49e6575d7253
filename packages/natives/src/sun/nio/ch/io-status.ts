import type { Translation } from '../../../posix/failures.ts';

/** `sun.nio.ch.IOStatus` */
export const IoStatus = { End: -1, Unavailable: -2, Interrupted: -3, Unsupported: -4 } as const;

/** A wait that a signal ends has a status of its own. Other failures go to `translate`. */
export function withStatus(translate: Translation): Translation {
  return (code, vm) => (code === 'EINTR' ? IoStatus.Interrupted : translate(code, vm));
}
