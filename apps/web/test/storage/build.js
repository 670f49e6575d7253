import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from '@tazza/testkit';
import { zipSync } from 'fflate';
import tazza from 'tazza/vite';
import { provideJar } from '../../../../tools/setup/jars.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Lays out the page, with the built package, the library that the Vite plug-in prepares, H2 and the test's class. */
export async function buildPage(folder) {
  const plugin = tazza();
  const { define } = await plugin.config({ build: { assetsDir: '.' } }, { command: 'build' });
  plugin.writeBundle.call({ environment: { config: { consumer: 'client' } } }, { dir: folder });
  const write = (name, contents) => fs.writeFileSync(join(folder, name), contents);
  write('tazza.js', `globalThis.TAZZA_JDK = ${define.TAZZA_JDK};\nexport * from './browser.mjs';\n`);
  for (const name of ['index.html', 'main.js', 'worker.js']) write(name, fs.readFileSync(here(name)));
  const built = here('../../../cli/dist');
  for (const name of fs.readdirSync(built))
    if (name.endsWith('.mjs')) fs.symlinkSync(join(built, name), join(folder, name));
  write('h2.jar', fs.readFileSync(provideJar('libh2-java', 'h2.jar')));
  const classes = await compile([here('Keeper.java')]);
  write('keeper.jar', zipSync({ 'Keeper.class': fs.readFileSync(join(classes, 'Keeper.class')) }));
}
