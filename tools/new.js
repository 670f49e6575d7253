// `npm run new -- package NAME` and `npm run new -- native CLASS METHOD`.
import { newNative, newPackage } from './scaffold.js';
import { SetupError, root, run } from './setup/shell.js';
import { setUp } from './setup/index.js';

const [kind, ...names] = process.argv.slice(2);
try {
  let files;
  if (kind === 'package' && names.length === 1) {
    await setUp({ needsPnpm: true, needsJdk: false });
    files = newPackage(root, names[0]);
    if (!run(['pnpm', 'install', '--no-frozen-lockfile'])) throw new SetupError('"pnpm install" failed.');
  } else if (kind === 'native' && names.length === 2) {
    await setUp({ needsPnpm: true });
    files = await newNative(root, names[0], names[1]);
  } else {
    throw new SetupError('Usage: npm run new -- package NAME\n       npm run new -- native CLASS METHOD');
  }
  run(['pnpm', 'exec', 'prettier', '--write', ...files]);
  if (kind === 'native')
    console.log(`Fill in the body in ${files[0]}, and put it under the name of its greatest effect.`);
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
