// The root's `prepare`. From a git URL npm installs only the root package, so this bundles Tazza into what that ships.
import { basename } from 'node:path';
import { setUp } from './setup/index.js';

// pnpm runs this too, at the end of the installation that the set-up asks it for.
if (!basename(process.env.npm_execpath ?? '').startsWith('pnpm')) await setUp({ needsJdk: false });
