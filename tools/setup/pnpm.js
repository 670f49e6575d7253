import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SetupError, outputOf, root, run, say } from './shell.js';

/** Puts pnpm on this process's PATH: the machine's if its major version is ours, or else a copy in `.cache`. */
export function providePnpm() {
  // npm hands its own silence down to scripts.
  delete process.env.npm_config_loglevel;

  const wanted = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).packageManager;
  const major = /@(\d+\.)/.exec(wanted)[1];
  const folder = join(root, '.cache', wanted);
  const bin = join(folder, 'node_modules/.bin');
  if (!existsSync(join(bin, 'pnpm'))) {
    if (outputOf(['pnpm', '--version'])?.startsWith(major)) return;
    say(`fetching ${wanted}`);
    const npm = process.env.npm_execpath?.endsWith('npm-cli.js')
      ? [process.execPath, process.env.npm_execpath]
      : ['npm'];
    const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
    if (!run([...npm, 'install', '--prefix', folder, ...quietly, wanted])) {
      throw new SetupError(`npm could not fetch ${wanted}. Check the connection to the npm registry, and try again.`);
    }
  }
  process.env.PATH = bin + delimiter + process.env.PATH;
}
