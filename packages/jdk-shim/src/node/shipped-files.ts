// The files of a JDK's home that may be published. Its owner may have added keys and passwords to them, so a file that
// can hold any goes only if the JDK itself vouches for it.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { JarSource, JImage } from '@tazza/loader';
import { openFile } from '@tazza/loader/node';
import { expectArgument } from '../arguments.ts';
import { publicRootsOf } from './public-roots.ts';
import { STAND_INS } from './stand-ins.ts';

/** What the class library reads from its home, but for the image. Native code, fonts and sources stay behind. */
const SETTINGS = /^(conf|lib\/security|lib\/jfr)\//;
const DATA = [
  'release',
  'lib/tzdb.dat',
  'lib/ct.sym',
  'lib/jrt-fs.jar',
  'lib/psfontj2d.properties',
  'lib/psfont.properties.ja',
  'lib/security/public_suffix_list.dat',
];
const CACERTS = 'lib/security/cacerts';

function read(path: string): Buffer | undefined {
  return fs.existsSync(path) ? fs.readFileSync(path) : undefined;
}

/** A packaged module has each of its files as it was built. */
function* inPackagedModules(home: string): Generator<[string, Uint8Array]> {
  const folder = join(home, 'jmods');
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    if (!name.endsWith('.jmod')) continue;
    const module = new JarSource(openFile(join(folder, name)), join(folder, name));
    try {
      for (const path of module.names()) if (SETTINGS.test(path)) yield [path, module.entry(path) as Uint8Array];
    } finally {
      module.close();
    }
  }
}

/** JEP 493: a JDK that comes without packaged modules lists each module's files in its image, with their SHA-512. */
function* unchangedFiles(home: string): Generator<[string, Uint8Array]> {
  const modules = /^MODULES="(.*)"/m.exec(fs.readFileSync(join(home, 'release'), 'utf8'))?.[1].split(' ') ?? [];
  const image = new JImage(openFile(join(home, 'lib/modules')));
  try {
    for (const module of modules) {
      const list = image.findIn('jdk.jlink', `jdk/tools/jlink/internal/runtimelink/fs_${module}_files`);
      for (const line of new TextDecoder().decode(list).split('\n')) {
        const [, , hash, path = ''] = line.split('|');
        const contents = SETTINGS.test(path) && read(join(home, path));
        if (contents && createHash('sha512').update(contents).digest('hex') === hash) yield [path, contents];
      }
    }
  } finally {
    image.close();
  }
}

/** The settings and data of a JDK that may be published, by their paths from its home, in order. */
export function shippedFiles(home: string): Map<string, Uint8Array> {
  expectArgument(typeof home === 'string', "the path of a JDK's home", home);
  const files = new Map([...unchangedFiles(home), ...inPackagedModules(home)]);
  for (const path of DATA) {
    const contents = files.get(path) ?? read(join(home, path));
    if (contents) files.set(path, contents);
  }
  for (const [path, text] of Object.entries(STAND_INS)) if (!files.has(path)) files.set(path, Buffer.from(text));
  const keyStore = !files.has(CACERTS) && read(join(home, CACERTS));
  if (keyStore) files.set(CACERTS, publicRootsOf(keyStore));
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}
