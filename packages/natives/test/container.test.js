import { expect, test } from 'vitest';
import { containerLimits } from '../src/hosts/container.ts';

const mount = (root, point, type, options) => `36 27 0:32 ${root} ${point} rw shared:9 - ${type} cgroup ${options}\n`;
const limitsOf = (groups, mounts, files) =>
  containerLimits((path) => ({ '/proc/self/cgroup': groups, '/proc/self/mountinfo': mounts, ...files })[path]);
const NONE = { memory: Infinity, processors: Infinity };

test('version 2: the tightest of the groups from the top down', () => {
  const limits = limitsOf('0::/pods/a/b\n', mount('/', '/sys/fs/cgroup', 'cgroup2', 'rw'), {
    '/sys/fs/cgroup/pods/memory.max': '900\n',
    '/sys/fs/cgroup/pods/a/memory.max': '500\n',
    '/sys/fs/cgroup/pods/a/b/memory.max': 'max\n',
    '/sys/fs/cgroup/pods/a/cpu.max': 'max 100000\n',
    '/sys/fs/cgroup/pods/a/b/cpu.max': '150000 100000\n',
  });
  expect(limits).toEqual({ memory: 500, processors: 2 });
});

test("version 1 beside version 2, with only the container's own group mounted", () => {
  const groups = '4:memory:/docker/x\n3:cpuset:/\n2:cpu,cpuacct:/docker/x\n0::/\n';
  const mounts = [
    mount('/', '/sys/fs/cgroup/unified', 'cgroup2', 'rw'),
    mount('/docker/x', '/my\\040groups/memory', 'cgroup', 'rw,memory'),
    mount('/docker/x', '/sys/fs/cgroup/cpu,cpuacct', 'cgroup', 'rw,cpu,cpuacct'),
  ].join('');
  const files = {
    '/my groups/memory/memory.limit_in_bytes': '700\n',
    '/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us': '50000\n',
    '/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us': '100000\n',
  };
  expect(limitsOf(groups, mounts, files)).toEqual({ memory: 700, processors: 1 });
  files['/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us'] = '-1\n';
  expect(limitsOf(groups, mounts, files)).toEqual({ memory: 700, processors: Infinity });
});

test('without control groups there is no limit', () => {
  expect(limitsOf(undefined, undefined, {})).toEqual(NONE);
  expect(limitsOf('0::/\n', undefined, {})).toEqual(NONE);
});
