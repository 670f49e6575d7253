// Preloaded, this makes `spawn('java')` start this package's command. On Windows, Node finds only `java.exe` and
// `java.com`, which only an install script can put on the PATH.
const childProcess = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');
const { promisify } = require('node:util');
const { bin } = require('./package.json');

/** A command by its name, or by the path of its shim, as `where java` gives it. */
const COMMAND = /^(?:.*[/\\]node_modules[/\\]\.bin[/\\])?(\w+)(?:\.exe|\.cmd)?$/i;

/** The parameters are a file, and then any of its arguments, options and a callback. */
function redirect(parameters) {
  const [file, ...rest] = parameters;
  const name = typeof file === 'string' ? COMMAND.exec(file)?.[1] : undefined;
  if (name === undefined || !Object.hasOwn(bin, name)) return parameters;
  const args = Array.isArray(rest[0]) || rest[0] == null ? (rest.shift() ?? []) : [];
  // A shell finds the shim by itself.
  if (rest[0]?.shell) return parameters;
  return [process.execPath, ['--', join(__dirname, bin[name]), ...args], ...rest];
}

function redirecting(start) {
  const wrapper = (...parameters) => start(...redirect(parameters));
  if (start[promisify.custom])
    wrapper[promisify.custom] = (...parameters) => start[promisify.custom](...redirect(parameters));
  return wrapper;
}

for (const name of ['spawn', 'spawnSync', 'execFile', 'execFileSync'])
  childProcess[name] = redirecting(childProcess[name]);
syncBuiltinESMExports();

// Node resolves a preload from the working directory, and a child's may be outside the project.
const { env } = process;
if (env.NODE_OPTIONS) {
  env.NODE_OPTIONS = env.NODE_OPTIONS.replace(/(?<=[= ])("?)@tazza\/java\/register\1(?= |$)/, () =>
    JSON.stringify(__filename),
  );
}
