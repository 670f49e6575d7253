// `npm run setup [-- RELEASE...]`: the set-up alone. It also installs any of the named JDK releases that is missing.
import { setUp } from './setup/index.js';

await setUp({ releases: process.argv.slice(2).map(Number) });
