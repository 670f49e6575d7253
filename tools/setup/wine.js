// Node for Windows under Wine, for a Debian machine on x86-64.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { provideProgram } from './programs.js';
import { SetupError, quote, root, run, say } from './shell.js';

const folder = join(root, '.cache/hosts/wine');

function must(command, env) {
  if (!run(command, { env: { ...process.env, ...env }, stdio: 'ignore' }))
    throw new SetupError(`${quote(command)} failed`);
}

/** The path of `wine`, that of `node.exe`, and the variables that Wine needs. */
export function provideWine() {
  const wine = provideProgram(['wine'], ['wine', 'wine64']);
  const [nodeFolder, prefix] = [join(folder, 'node'), join(folder, 'prefix')];
  const node = join(nodeFolder, 'node.exe');
  if (!existsSync(node)) {
    say('fetching Node for Windows');
    rmSync(nodeFolder, { recursive: true, force: true });
    // Node 24 does not start under Debian 12's Wine.
    const source = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge', 'nodejs=20'];
    must(['micromamba', 'create', '-y', '-q', '-p', nodeFolder, ...source]);
  }
  const variables = { WINEPREFIX: prefix, WINEDEBUG: '-all', LC_ALL: 'C.UTF-8' };
  if (!existsSync(prefix)) {
    say('preparing Wine');
    const partial = { ...variables, WINEPREFIX: `${prefix}-partial` };
    must([wine, 'winecfg', '-v', 'win10'], partial);
    must(['wineserver', '--wait'], partial);
    renameSync(partial.WINEPREFIX, prefix);
  }
  return { wine, node, variables };
}
