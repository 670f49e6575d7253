// A snapshot that comes with its class library is restored on other machines than the one that made it.
import fs from 'node:fs';
import { join } from 'node:path';
import { compile, newFolder, tazza, testJdks } from '@tazza/testkit';
import { expect, test } from 'vitest';

const installed = testJdks().find(({ feature }) => feature === 25);

/** The installed JDK, as the bundled one is laid out. */
function bundle() {
  const home = fs.realpathSync(newFolder());
  fs.mkdirSync(join(home, 'lib/snapshots'), { recursive: true });
  fs.writeFileSync(join(home, 'lib/snapshots/fingerprint'), 'same');
  for (const path of ['release', 'conf', 'lib/modules', 'lib/tzdb.dat', 'lib/jrt-fs.jar']) {
    fs.symlinkSync(join(installed.home, path), join(home, path));
  }
  return { ...installed, home };
}

test.skipIf(!installed)('it serves another home, locale and processor count, and nothing more is built', async () => {
  const [maker, user] = [bundle(), bundle()];
  const [made, cacheFolder, cwd] = [newFolder(), newFolder(), newFolder()];
  const version = await tazza(['-version'], { jdk: maker, cacheFolder: made, env: { LC_ALL: 'C.UTF-8' } });
  expect(version.stderr).toMatch(/^openjdk version "25.*\n.*\nTazza 64-Bit Server VM .*\n$/);
  fs.cpSync(join(made, 'vm'), join(user.home, 'lib/snapshots'), { recursive: true });
  fs.rmSync(maker.home, { recursive: true });

  const classes = await compile([new URL('fixtures/Whereabouts.java', import.meta.url)], { jdk: installed });
  const command = ['-XX:ActiveProcessorCount=7', '-cp', classes, 'Whereabouts'];
  const env = { LC_ALL: '', LC_MESSAGES: 'tr_TR.UTF-8', LC_CTYPE: 'de_DE.UTF-8' };
  const restored = await tazza(command, { jdk: user, cacheFolder, cwd, env });
  expect(restored.stdout).toContain('tr_TR de_DE\n\u0131\u00e9 6\n');
  expect(fs.readdirSync(join(cacheFolder, 'vm'))).toEqual([]);
  expect(restored).toEqual(await tazza(['-Xshare:off', ...command], { jdk: user, cacheFolder, cwd, env }));
});
