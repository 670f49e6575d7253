// What the rest of the VM asks of a library that has booted.
import { compile, hotspot, newFolder, share, startVm, tazza, testJdks } from '@tazza/testkit';
import { describe, expect, test } from 'vitest';
import { JniLibrary, mainThreadGroup } from '../src/index.ts';

const PROGRAM = `public class Fitted {
  public static void main(String[] args) {
    for (String name : "java.io.tmpdir java.library.path user.home user.dir java.class.path mine".split(" ")) {
      System.out.println(System.getProperty(name));
    }
    System.out.println(java.nio.file.Path.of("x").toAbsolutePath());
    System.out.println(Fitted.class.getResource("/WarmUp.class"));
  }
}`;

test('a snapshot that one run has made is fitted to the next', async () => {
  const [cacheFolder, classes] = [newFolder(), await compile({ 'Fitted.java': PROGRAM })];
  for (const value of ['first', 'second']) {
    const cwd = newFolder();
    const folders = ['java.io.tmpdir', 'java.library.path', 'user.home'].map((name) => `-D${name}=${newFolder()}`);
    const command = [...folders, `-Dmine=${value}`, '-cp', classes, 'Fitted'];
    expect(await tazza(['-Xint', ...command], { cwd, cacheFolder })).toEqual(await hotspot(command, { cwd }));
  }
});

describe.each(share('library', testJdks()))('on JDK $feature', (jdk) => {
  test.each([[['--list-modules']], [['--describe-module', 'java.sql']]])('%s prints as on HotSpot', async (args) => {
    const lines = ({ status, stdout }) => ({ status, lines: stdout.split('\n').sort() });
    expect(lines(await tazza(['-Xint', ...args], { jdk }))).toEqual(lines(await hotspot(args, { jdk })));
  });

  test('-XshowSettings and -version name the sizes and the release', async () => {
    const { stderr } = await tazza(['-Xint', '-Xmx48m', '-Xss2m', '-XshowSettings:vm', '-version'], { jdk });
    expect(stderr).toMatch(/Stack Size: 2.00M\s+Max. Heap Size: 48.00M/);
    expect(stderr).toContain(`(build ${jdk.runtimeVersion}`);
  });

  test('a thread of C or of the VM gets its name, group and daemon bit', async () => {
    const { runtime } = (await startVm(['-Xint', '-version'], { jdk })).vm;
    const { library, objects, strings, scheduler, threads } = runtime;
    const nameOf = (object) => strings.read(objects.getReference(object, 'name'));
    async function attached(task) {
      const thread = threads.create();
      await scheduler.run(thread, task);
      const fields = library.threadFields(thread.object);
      expect(library.isVirtualThread(thread.object)).toBe(false);
      return [nameOf(thread.object), nameOf(objects.getReference(fields, 'group')), objects.get(fields, 'daemon')];
    }
    const jni = new JniLibrary(runtime, jdk);
    expect(await attached(jni.attachThread(0, undefined, true))).toEqual(['Thread-0', 'main', 1]);
    expect(await attached(jni.attachThread(0, 'named', false))).toEqual(['named', 'main', 0]);
    expect(await attached(library.attachSystemThread('service'))).toEqual(['service', 'system', 1]);
    const system = objects.getReference(mainThreadGroup(runtime), 'parent');
    expect(library.subgroupsOf(system).map(nameOf)).toContain('main');
    expect(jni.jniVersion).toBe({ 17: 0xa0000, 21: 0x150000, 25: 0x180000 }[jdk.feature]);
  });
});
