// Builds the package @tazza/jdk-25 from a Linux JDK 25: node tools/jdk-package.js JDK FOLDER [--source URL]
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { importSource } from './import-source.js';
import { addSnapshots } from './snapshots.js';
import { hasWindowsSource, windowsClasses } from './windows-classes.js';

const { packJdk } = await importSource(new URL('../packages/jdk-shim/src/node/pack-jdk.ts', import.meta.url));
const { packAssets } = await importSource(new URL('../packages/web-library/src/node/assets.ts', import.meta.url));
const { assetPaths } = await importSource(new URL('../packages/desktop/src/node/assets.ts', import.meta.url));

const FEATURE = 25;
const LICENCES = ['LICENSE', 'ASSEMBLY_EXCEPTION', 'ADDITIONAL_LICENSE_INFO'];

function readme(release, source) {
  return `# @tazza/jdk-${FEATURE}

The class library of OpenJDK ${release.JAVA_RUNTIME_VERSION ?? release.JAVA_VERSION} for Linux, for the Tazza JVM. Installed beside \`tazza\`, it is used
when the machine has no JDK that Tazza supports, and with \`--jdk bundled\`.

\`home/\` has the JDK's \`lib/modules\`, unchanged, and the configuration files that the JDK ships with. Tazza reads it in place.
\`home/lib/windows.jar\`, if it is there, has OpenJDK's classes for the files and processes of Windows, compiled from its source.
\`home/lib/snapshots\` has the library as it is once started, for the release of Tazza that has this package's version.

For browsers, \`lib/modules\` is also cut into the gzip files of \`modules/\`, which \`image.json\` lists. Byte \`n\` is in part \`floor(n / partSize)\`, so a browser can fetch only what it uses.
\`assets/\` has the fonts and libraries of Tazza's Java 2D for browsers, each with its own licence beside it.

## Licence and source

This package is under the GNU General Public License, version 2, with the Classpath exception: see \`LICENSE\`,
\`ASSEMBLY_EXCEPTION\` and \`ADDITIONAL_LICENSE_INFO\`. The notices of each module are in \`legal/\`.

${
  source
    ? `The complete corresponding source, with its build scripts, is at <${source}>.`
    : `This copy is for its builder's own use, and is marked private. Whoever distributes it must also offer the complete
source and build scripts of this very build. OpenJDK's own are at <https://github.com/openjdk/jdk${FEATURE}u>.`
}
`;
}

/**
 * @param {string} jdk the JDK's home
 * @param {string} folder must be empty or absent
 * @param {object} [options]
 * @param {string} [options.source] where the JDK's complete source is. Without it npm refuses to publish.
 * @param {string} [options.tazza] the built command's script, whose first start the package is to make quick
 * @param {object} [options.snapshots] which starts those are, as `addSnapshots` takes them
 * @param {boolean} [options.forWindows] whether to add the classes that Windows needs, which takes OpenJDK's source
 */
export async function buildJdkPackage(jdk, folder, { source, tazza, snapshots, forWindows } = {}) {
  const needed = ['release', 'lib/modules', ...LICENCES.map((name) => `legal/java.base/${name}`)];
  const missing = needed.find((path) => !fs.existsSync(join(jdk, path)));
  if (missing) throw new Error(`${jdk} has no ${missing}`);
  const fields = fs.readFileSync(join(jdk, 'release'), 'utf8').matchAll(/^(\w+)="(.*)"/gm);
  const release = Object.fromEntries([...fields].map(([, name, value]) => [name, value]));
  if (parseInt(release.JAVA_VERSION) !== FEATURE || release.OS_NAME !== 'Linux') {
    throw new Error(`${jdk} is JDK ${release.JAVA_VERSION} for ${release.OS_NAME}, not JDK ${FEATURE} for Linux`);
  }
  if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0) throw new Error(`${folder} is not empty`);

  const runtimeVersion = release.JAVA_RUNTIME_VERSION ?? release.JAVA_VERSION;
  await packJdk({ home: jdk, feature: FEATURE, runtimeVersion }, folder);
  const write = (name, contents) => fs.writeFileSync(join(folder, name), contents);
  for (const name of LICENCES) write(name, fs.readFileSync(join(jdk, 'legal/java.base', name)));

  fs.writeFileSync(join(folder, 'home/lib/modules'), fs.readFileSync(join(jdk, 'lib/modules')));
  if (forWindows) write('home/lib/windows.jar', windowsClasses(jdk));
  const image = JSON.parse(fs.readFileSync(join(folder, 'image.json'), 'utf8'));
  write('image.json', JSON.stringify({ ...image, assets: packAssets(assetPaths(), folder) }));
  fs.mkdirSync(join(folder, 'home/lib/snapshots'));
  write('home/lib/snapshots/fingerprint', image.sha256);
  if (tazza) await addSnapshots(resolve(folder, 'home'), tazza, snapshots);

  const json = (value) => `${JSON.stringify(value, undefined, 2)}\n`;
  const { version } = JSON.parse(fs.readFileSync(new URL('../packages/vm/package.json', import.meta.url), 'utf8'));
  write('README.md', readme(release, source));
  write(
    'package.json',
    json({
      name: `@tazza/jdk-${FEATURE}`,
      version,
      description: `The class library of OpenJDK ${release.JAVA_VERSION}, for the Tazza JVM`,
      license: 'GPL-2.0-only WITH Classpath-exception-2.0',
      // Yarn's Plug'n'Play would keep it in a zip file, which Java cannot read from.
      preferUnplugged: true,
      private: source ? undefined : true,
    }),
  );
}

if (process.argv[1] && fs.realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  try {
    const { positionals, values } = parseArgs({ allowPositionals: true, options: { source: { type: 'string' } } });
    if (positionals.length !== 2) throw new Error('Usage: node tools/jdk-package.js JDK FOLDER [--source URL]');
    const built = fileURLToPath(new URL('../apps/cli/dist/tazza.js', import.meta.url));
    await buildJdkPackage(positionals[0], positionals[1], {
      ...values,
      forWindows: values.source !== undefined || hasWindowsSource(),
      tazza: fs.existsSync(built) ? built : undefined,
    });
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
