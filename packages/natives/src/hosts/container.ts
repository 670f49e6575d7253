// The limits that Linux's control groups put on a process: cgroups(7), and the kernel's guides to both versions.

export interface ContainerLimits {
  /** In bytes. */
  readonly memory: number;
  readonly processors: number;
}

type Reader = (path: string) => string | undefined;

/** The folders of the process's group and of those above it, as far as they are mounted. */
function foldersOf(controller: string, groups: readonly string[], mounts: readonly string[]): string[] {
  const entries = groups.map((line) => /^\d+:([^:]*):(.*)$/.exec(line)?.slice(1) ?? []);
  const hasController = (list = ''): boolean => list.split(',').includes(controller);
  // Version 2 has one hierarchy, with the controllers that none of version 1 has taken.
  const [list, group] = entries.find(([list]) => hasController(list)) ?? entries.find(([list]) => list === '') ?? [];
  if (group === undefined) return [];
  const unescape = (path: string): string =>
    path.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8)));
  return mounts.flatMap((line) => {
    const [fields, [type, , options]] = line.split(' - ').map((half) => half.split(' '));
    if (list === '' ? type !== 'cgroup2' : type !== 'cgroup' || !hasController(options)) return [];
    const [root, point] = [unescape(fields[3]).replace(/\/$/, ''), unescape(fields[4])];
    // A container may be given only its own group, mounted at the top.
    const names = `${group}/`.startsWith(`${root}/`) ? group.slice(root.length).split('/').filter(Boolean) : [];
    return [point, ...names.map((_, last) => [point, ...names.slice(0, last + 1)].join('/'))];
  });
}

/**
 * A limit that is not set is infinite. Node's own figures will not do: `constrainedMemory` does not look at the groups
 * above the process's, and on Node 20 `availableParallelism` does not look at quotas.
 * @param read gives a file's text, or nothing if it cannot be read
 */
export function containerLimits(read: Reader): ContainerLimits {
  const groups = read('/proc/self/cgroup')?.split('\n');
  if (!groups) return { memory: Infinity, processors: Infinity };
  const mounts = (read('/proc/self/mountinfo') ?? '').split('\n').filter((line) => line.includes(' - cgroup'));
  const isVersion1 = (controller: string): boolean =>
    groups.some((line) => line.split(':')[1]?.split(',').includes(controller));
  // No limit is spelt `max` or -1.
  const least = (controller: string, limitIn: (folder: string) => number): number =>
    Math.min(
      ...foldersOf(controller, groups, mounts)
        .map(limitIn)
        .filter((limit) => limit > 0),
    );
  const memoryFile = isVersion1('memory') ? 'memory.limit_in_bytes' : 'memory.max';
  const quotaFiles = isVersion1('cpu') ? ['cpu.cfs_quota_us', 'cpu.cfs_period_us'] : ['cpu.max'];
  return {
    memory: least('memory', (folder) => Number(read(`${folder}/${memoryFile}`))),
    processors: least('cpu', (folder) => {
      const [quota, period] = quotaFiles.flatMap((name) => read(`${folder}/${name}`)?.trim().split(' ') ?? []);
      return Math.ceil(Number(quota) / Number(period));
    }),
  };
}
