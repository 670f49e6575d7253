import type { CreateVmOptions, Policy } from '../../api.ts';

const MiB = 2 ** 20;
export const DEFAULT_LIMITS: Required<Pick<Policy, 'maxOpenFiles' | 'maxBytesWritten' | 'maxMemory'>> = {
  maxOpenFiles: 4096,
  maxBytesWritten: 4 * 2 ** 30,
  maxMemory: 2 ** 30,
};

/** A limit on memory that is lower than the usual room for classes, stacks and direct buffers lowers that too. */
export function nativeSizeOf({ policy }: CreateVmOptions): number | undefined {
  const limit = policy?.maxMemory ?? Infinity;
  return limit < 1024 * MiB ? Math.ceil(limit / MiB) * MiB : undefined;
}

/** The host's records of classes take more than the VM's own do. */
export function metaspaceOf({ policy }: CreateVmOptions): number | undefined {
  return policy && Math.max((policy.maxMemory ?? DEFAULT_LIMITS.maxMemory) / 2, 64 * MiB);
}
