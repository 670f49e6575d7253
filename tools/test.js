// `npm test [-- TURBO_OPTIONS]`: sets up whatever is missing, then runs the tests of every package.
import { setUp } from './setup/index.js';
import { run } from './setup/shell.js';

await setUp({ needsPnpm: true });
const turbo = ['pnpm', 'exec', 'turbo', 'run', 'test', 'test:tools', '--continue', '--log-order=grouped'];
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1' };
process.exitCode = run([...turbo, ...process.argv.slice(2)], { env, stdio: ['ignore', 1, 2] }) ? 0 : 1;
