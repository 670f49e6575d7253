// `npm run web -- [--port N] [--jdk FOLDER] [--out FOLDER] [--no-serve]`: builds the site, and serves it.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { setUp } from './setup/index.js';
import { SetupError, root, say } from './setup/shell.js';

const USAGE = 'Usage: npm run web -- [--port N] [--jdk FOLDER] [--out FOLDER] [--no-serve]';
const OPTIONS = {
  port: { type: 'string', default: '8080' },
  jdk: { type: 'string' },
  out: { type: 'string' },
  'no-serve': { type: 'boolean' },
};

function readOptions() {
  try {
    const { values } = parseArgs({ options: OPTIONS });
    if (!/^\d+$/.test(values.port) || values.port > 65535) throw new Error('--port takes a number up to 65535');
    return values;
  } catch (error) {
    throw new SetupError(`${error.message}\n${USAGE}`);
  }
}

/** The newest language, whatever JAVA_HOME says. If that cannot be had, the plug-in takes the command's JDK. */
async function defaultJdk() {
  try {
    return (await import('./setup/jdk.js')).provideJdk(25);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say('could not install JDK 25, so the site gets an older one');
    return undefined;
  }
}

try {
  const options = readOptions();
  await setUp({ needsJdk: false });
  // npm runs a script at the root, wherever it was typed.
  const typed = (path) => path && resolve(process.env.INIT_CWD ?? '', path);
  const jdk = typed(options.jdk) ?? (await defaultJdk());
  const folder = typed(options.out) ?? join(root, 'apps/web/dist');
  // The build empties its folder.
  if (options.out && existsSync(folder) && readdirSync(folder).length > 0) throw new Error(`${folder} is not empty`);
  say('building the site');
  await (await import('../apps/web/build.js')).buildSite({ folder, jdk });
  if (options['no-serve']) console.log(folder);
  else {
    const { httpServer } = await (
      await import('vite')
    ).preview({
      configFile: false,
      appType: 'mpa',
      build: { outDir: folder },
      preview: { host: '127.0.0.1', port: Number(options.port), strictPort: true },
    });
    console.log(`Tazza is at http://localhost:${httpServer.address().port}/`);
  }
} catch (error) {
  say(error.message);
  process.exit(1);
}
