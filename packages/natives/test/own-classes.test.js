import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { libraryClass } from '@tazza/runtime';
import { compile, startVm } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { delegateTo } from '../src/index.ts';

const OWN = `package own;
class Own {
  static native int answer();
  static String describe(Object receiver) { return receiver.getClass().getName() + " " + new Other().get(); }
  static class Other { String get() { return getClass().getModule() + " " + getClass().getPackage() + " " + answer(); } }
}`;
const MAIN = `class Main {
  public static void main(String[] args) { System.out.println(new java.sql.Date(0).toString()); }
}`;

async function run(source) {
  const blocks = delegateTo(source, 'own/Own', 'describe(Ljava/lang/Object;)Ljava/lang/String;');
  const natives = [libraryClass('java/sql/Date', { 'toString()Ljava/lang/String;': { reason: 'a test', blocks } })];
  const classes = await compile({ 'Main.java': MAIN });
  return (await startVm(['-cp', classes, 'Main'], { parts: () => ({ natives }) })).launch();
}

test.each(['java.sql', 'java.desktop'])('a method of the JDK delegates to classes that join %s', async (module) => {
  const folder = join(await compile({ 'Own.java': OWN }, { options: ['--release', '17'] }), 'own');
  const entries = readdirSync(folder).map((name) => [
    `own/${name.replace('.class', '')}`,
    readFileSync(join(folder, name), 'base64'),
  ]);
  const natives = [libraryClass('own/Own', { 'static answer()I': { pure: () => 42 } })];
  const outcome = await run(async () => ({ module, classes: Object.fromEntries(entries), natives }));
  expect(outcome).toEqual({ status: 0, stdout: `java.sql.Date module ${module} package own 42\n`, stderr: '' });
});

test('a build that lacks the classes says so', async () => {
  const { stderr } = await run(() => ({ module: 'java.sql', classes: {} }));
  expect(stderr).toContain('NoClassDefFoundError: own/Own: this Tazza was built with no JDK');
});
