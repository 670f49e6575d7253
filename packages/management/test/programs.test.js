import { compile, hotspot, MODES, share, tazza, testJdk, testJdks, testPrograms } from '@tazza/testkit';
import { expect, test } from 'vitest';

testPrograms(new URL('programs', import.meta.url));

// It prints the names of the default collector's pools, so it cannot run under the others as those programs do.
const RUNS = [...testJdks().map((jdk) => [jdk.feature, 'default', jdk]), [testJdk().feature, 'stress', testJdk()]];

test.each(share('MonitoredVm', RUNS))('MonitoredVm on JDK %i, %s', async (_, mode, jdk) => {
  const classes = await compile([new URL('MonitoredVm.java', import.meta.url)], { jdk });
  const args = ['-Xmx64m', '-cp', classes, 'MonitoredVm'];
  const [expected, actual] = await Promise.all([hotspot(args, { jdk }), tazza([...MODES[mode], ...args], { jdk })]);
  expect(expected).toMatchObject({ status: 0, stdout: expect.stringMatching(/compiled: true\n$/) });
  expect(actual).toEqual(expected);
});
