// `npm start -- ARGUMENTS`: sets up whatever is missing, then is `tazza ARGUMENTS`.
import { createRequire } from 'node:module';
import { setUp } from './setup/index.js';

await setUp({ needsJdk: !process.argv.some((argument) => /^--jdk(=|$)/.test(argument)) });
createRequire(import.meta.url)('../apps/cli/bin/tazza.js');
