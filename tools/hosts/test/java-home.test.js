// Build tools and servers, started by their own scripts, with JAVA_HOME=$(tazza home).
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { newFolder, run, share } from '@tazza/testkit';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { provideProgram } from '../../setup/programs.js';
import { outputOf, root } from '../../setup/shell.js';

const REPOSITORY = '/usr/share/maven-repo';
const TOMCAT = '/usr/share/tomcat10';
const PLUG_INS = ['resources', 'compiler', 'surefire', 'jar'];
const MINUTES = 60_000;

const env = { MAVEN_SKIP_RC: '1' };
const inHome = (name) => join(env.JAVA_HOME, 'bin', name);

beforeAll(async () => {
  const { stdout, ...rest } = await run(join(root, 'apps/cli/bin/tazza.js'), ['home']);
  expect(rest).toEqual({ status: 0, stderr: '' });
  env.JAVA_HOME = stdout.trimEnd();
});

function newProject() {
  const folder = newFolder();
  cpSync(fileURLToPath(new URL('java-home', import.meta.url)), folder, { recursive: true });
  return folder;
}

/** What a command prints, if it succeeds. */
async function output(cwd, [program, ...args], options) {
  const { status, stdout, stderr } = await run(program, args, { cwd, env, ...options });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test('Maven builds a project, and runs its tests in a fork', { timeout: 10 * MINUTES }, async () => {
  const libraries = PLUG_INS.map((name) => (name === 'surefire' ? 'libsurefire-java' : `libmaven-${name}-plugin-java`));
  const folders = PLUG_INS.map((name) => join(REPOSITORY, `org/apache/maven/plugins/maven-${name}-plugin`));
  for (const path of ['/usr/bin/mvn', join(REPOSITORY, 'junit/junit'), ...folders])
    provideProgram([path], ['maven', 'junit4', ...libraries]);
  // The older versions there only point to the newest.
  const newest = (folder) =>
    readdirSync(folder)
      .sort(new Intl.Collator('en', { numeric: true }).compare)
      .at(-1);
  const versions = PLUG_INS.map((name, i) => `-D${name}.version=${newest(folders[i])}`);
  const project = newProject();
  const repository = join(newFolder(), 'repository');
  await output(project, ['cp', '-Rs', REPOSITORY, repository]);
  const options = ['--batch-mode', '--offline', `-Dmaven.repo.local=${repository}`, ...versions];
  const printed = await output(project, ['/usr/bin/mvn', ...options, 'package']);
  expect(printed).toContain('tested on Tazza in a fork');
  expect(printed).toContain('Tests run: 1, Failures: 0, Errors: 0');
  expect(await output(project, [inHome('java'), '-cp', 'target/greeting-1.jar', 'Greeting'])).toBe('Hello, Tazza\n');
});

const OTHERS = {
  async 'Tomcat compiles and serves a page, and stops when it is told to'() {
    const script = provideProgram([join(TOMCAT, 'bin/catalina.sh')], ['tomcat10-common']);
    const base = join(newProject(), 'tomcat');
    mkdirSync(join(base, 'temp'));
    const server = spawn(script, ['run'], { env: { ...process.env, ...env, CATALINA_BASE: base } });
    onTestFinished(() => void server.kill('SIGKILL'));
    const exited = once(server, 'exit');
    let log = '';
    for await (const line of createInterface(server.stderr)) if ((log += `${line}\n`).includes('Server startup')) break;
    server.stderr.resume();
    const port = /auto-\d+-(\d+)/.exec(log)?.[1];
    expect(port, log).toBeDefined();
    expect(await (await fetch(`http://127.0.0.1:${port}/index.jsp`)).text()).toBe('Served by Tazza\n');
    server.kill();
    expect(await exited).toEqual([143, null]);
  },

  async 'javadoc writes pages'() {
    const project = newProject();
    await output(project, [inHome('javadoc'), '-quiet', '-d', 'api', 'src/main/java/Greeting.java']);
    expect(readFileSync(join(project, 'api/Greeting.html'), 'utf8')).toContain(
      'Returns a greeting for <code>name</code>.',
    );
  },

  async 'an embedded VM has the same home, which no policy lets it change'() {
    const script = `
      const { createVm } = await import(process.argv[1]);
      const vm = await createVm({ policy: { processes: true, write: [process.env.JAVA_HOME] } });
      const [System, File] = await Promise.all(['java.lang.System', 'java.io.File'].map((name) => vm.loadClass(name)));
      const home = await System.getProperty('java.home');
      const java = await new File(home + '/bin/java');
      console.log(home, await java.exists(), await java.canWrite());`;
    const node = [process.execPath, '--input-type=module', '-e', script, join(root, 'apps/cli/dist/api.mjs')];
    expect(await output(newFolder(), node)).toBe(`${env.JAVA_HOME} true false\n`);
  },

  async 'keytool makes a key and lists it'() {
    const folder = newFolder();
    const keytool = [inHome('keytool'), '-keystore', 'keys.p12', '-storepass', 'secret'];
    await output(folder, [...keytool, '-genkeypair', '-alias', 'mine', '-keyalg', 'EC', '-dname', 'CN=example']);
    expect(await output(folder, [...keytool, '-list'])).toMatch(/^mine, .* PrivateKeyEntry/m);
  },

  async "jshell's default engine is another Tazza"() {
    const input =
      'System.out.println(System.getProperty("java.vm.name") + " " + System.getProperty("sun.java.command"))\n';
    const jshell = [inHome('jshell'), `-J-Djava.util.prefs.userRoot=${newFolder()}`, '-'];
    expect(await output(newFolder(), jshell, { input })).toMatch(/^Tazza .*RemoteExecutionControl/);
  },
};

for (const name of share('java-home', Object.keys(OTHERS), 1)) test(name, { timeout: 10 * MINUTES }, OTHERS[name]);

/** Debian's Ant and Gradle are too old for JDK 25. */
function provideFromConda(name) {
  const prefix = join(root, '.cache', name);
  const program = join(prefix, 'bin', name);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  if (!existsSync(program)) outputOf(['micromamba', 'create', '-y', '-p', prefix, ...channel, '--no-deps', name]);
  expect(existsSync(program), `${name} comes from conda-forge, by micromamba`).toBe(true);
  return program;
}

test.runIf(process.env.ALL_MODES)('Ant forks javac and java', { timeout: 10 * MINUTES }, async () => {
  expect(await output(newProject(), [provideFromConda('ant')])).toContain('[java] Hello, Tazza');
});

test.runIf(process.env.ALL_MODES)("Gradle's daemon and workers are Tazza", { timeout: 20 * MINUTES }, async () => {
  provideProgram(['/usr/share/java/junit4.jar'], ['junit4']);
  // It forks a daemon all the same, which ends with the build.
  const options = ['--no-daemon', '--offline', '--console=plain', '--gradle-user-home', newFolder()];
  const printed = await output(newProject(), [provideFromConda('gradle'), ...options, 'build'], {
    timeout: 10 * MINUTES,
  });
  expect(printed).toMatch(
    /Daemon process will be forked.*daemon on Tazza.*tested on Tazza in a fork.*BUILD SUCCESSFUL/s,
  );
});
