// OpenJDK's classes for Windows, on a host that shows folders as a drive and a share. Wine has neither links nor shares.
import fs from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { compile, newFolder, testJdks } from '@tazza/testkit';
import { createVm, defaultOptions } from '@tazza/vm';
import { partsOf } from '@tazza/vm/node';
import { expect, test } from 'vitest';
import { hasWindowsSource, windowsClasses } from '../../windows-classes.js';
import { withVolumes } from '../volumes.js';

const jdk = testJdks().find(({ feature }) => feature === 25);

test.skipIf(!jdk || !hasWindowsSource())(
  'links, shares, errors and command lines are as on Windows',
  { timeout: 600_000 },
  async () => {
    const drive = newFolder();
    const home = join(drive, 'jdk');
    for (const folder of ['work', 'jdk/lib']) fs.mkdirSync(join(drive, folder), { recursive: true });
    fs.symlinkSync(join(jdk.home, 'lib/modules'), join(home, 'lib/modules'));
    fs.writeFileSync(join(home, 'lib/windows.jar'), windowsClasses(jdk.home));
    fs.cpSync(await compile([new URL('volumes/Volumes.java', import.meta.url)]), join(drive, 'classes'), {
      recursive: true,
    });

    let printed = '';
    const stdout = new Writable({ write: (bytes, _, done) => ((printed += bytes), done()) });
    const options = {
      ...defaultOptions(),
      mode: 'interpreted',
      properties: new Map([['java.class.path', 'D:\\;C:\\classes']]),
    };
    const parts = await partsOf(
      { jdk: { ...jdk, home }, options, host: { stdout, stderr: stdout, environment: {}, handlesSignals: false } },
      true,
    );
    const platform = {
      ...parts.host.platform(),
      osName: 'Windows 11',
      workingDirectory: 'C:\\work',
      temporaryDirectory: 'C:\\',
    };
    const commands = [];
    const spawn = async (command) => ({ pid: commands.push(command), pipes: [], exited: Promise.resolve(0xc0000005) });
    Object.assign(parts.host, {
      platform: () => platform,
      files: withVolumes(parts.host.files, { 'C:\\': drive, '\\\\SERVER\\SHARE\\': newFolder() }, 'C:\\work'),
      processes: () => ({ spawn, status: () => undefined }),
    });
    const vm = await createVm({ ...parts, jdk: { ...parts.jdk, javaHome: 'C:\\jdk' } });
    const status = await vm.launch({ kind: 'class', what: 'Volumes', args: [] }).finally(() => vm.dispose());

    expect(printed.replaceAll('\r\n', '\n')).toBe(
      fs.readFileSync(new URL('volumes/Volumes.txt', import.meta.url), 'utf8'),
    );
    expect(status).toBe(0);
    expect(commands).toMatchObject([
      { program: 'C:\\work\\tool.exe', commandLine: 'tool "a b"', environment: { '=C:': 'C:\\' } },
      {
        program: 'C:\\Windows\\System32\\cmd.exe',
        commandLine: 'cmd.exe /e:ON /v:OFF /d /c ""C:\\work\\script.cmd" "a&b""',
      },
    ]);
  },
);
