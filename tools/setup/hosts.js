// Other hosts to run Tazza on, for a Debian machine on x86-64. Each is unpacked into `.cache`, and nothing is installed.
import fs from 'node:fs';
import { join } from 'node:path';
import { SetupError, quote, root, run, say } from './shell.js';

const VERSIONS = { bun: '1.5.0', deno: '2.9.6' };
/** The first release whose `qemu-user` is static, and whose Node is 20. */
const DEBIAN = 'trixie';

/** Has `fill` make a folder of the cache, unless it once did so to the end. */
function provideFolder(name, fill) {
  const folder = join(root, '.cache/hosts', name);
  const stamp = join(folder, 'complete');
  if (fs.existsSync(stamp)) return folder;
  say(`fetching ${name}`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fill(folder);
  fs.writeFileSync(stamp, '');
  return folder;
}

function must(command, cwd) {
  if (!run(command, { cwd })) throw new SetupError(`${quote(command)} failed; its messages are above.`);
}

/** The path of a program in a package of npm. */
function provideFromNpm(name, version, program) {
  const folder = provideFolder(`${name.split('/')[1]}-${version}`, (prefix) =>
    must(['npm', 'install', '--prefix', prefix, '--no-audit', '--no-fund', '--loglevel=error', `${name}@${version}`]),
  );
  return join(folder, 'node_modules', name, program);
}

export const provideBun = () => provideFromNpm('@oven/bun-linux-x64', VERSIONS.bun, 'bin/bun');
export const provideDeno = () => provideFromNpm('@deno/linux-x64-glibc', VERSIONS.deno, 'deno');

/** Unpacks what `apt-get` downloads for these arguments, with package lists of its own. */
function unpackDebian(folder, architecture, args) {
  const apt = join(folder, 'apt');
  fs.mkdirSync(join(apt, 'lists/partial'), { recursive: true });
  const [mirror] = fs.readFileSync('/etc/apt/sources.list.d/debian.sources', 'utf8').split('\n\n');
  fs.writeFileSync(join(apt, 'debian.sources'), `${mirror.replace(/^Suites:.*/m, `Suites: ${DEBIAN}`)}\n`);
  const settings = {
    'APT::Architecture': architecture,
    'APT::Architectures': architecture,
    'APT::Sandbox::User': 'root',
    'Dir::Cache': apt,
    'Dir::Cache::Archives': apt,
    'Dir::Etc::SourceList': '/dev/null',
    'Dir::Etc::SourceParts': apt,
    'Dir::State::Lists': join(apt, 'lists'),
    'Dir::State::Status': '/dev/null',
  };
  const aptGet = ['apt-get', '-qq', ...Object.entries(settings).flatMap(([name, value]) => ['-o', `${name}=${value}`])];
  must([...aptGet, 'update'], apt);
  must([...aptGet, ...args], apt);
  for (const name of fs.readdirSync(apt)) if (name.endsWith('.deb')) must(['dpkg-deb', '--extract', name, folder], apt);
  fs.rmSync(apt, { recursive: true });
}

/** The command that runs Debian's Node for arm64 under QEMU. */
export function provideArm64Node() {
  const qemu = provideFolder(`qemu-${DEBIAN}`, (folder) => unpackDebian(folder, 'amd64', ['download', 'qemu-user']));
  const system = provideFolder(`node-arm64-${DEBIAN}`, (folder) => {
    unpackDebian(folder, 'arm64', ['install', '-y', '--download-only', '--no-install-recommends', 'nodejs']);
    fs.mkdirSync(join(folder, 'lib'), { recursive: true });
    fs.symlinkSync('../usr/lib/ld-linux-aarch64.so.1', join(folder, 'lib/ld-linux-aarch64.so.1'));
  });
  // Emulating pointer authentication, which the default processor has, takes most of the time.
  return [join(qemu, 'usr/bin/qemu-aarch64'), '-cpu', 'neoverse-n1', '-L', system, join(system, 'usr/bin/node')];
}
