// For `node --require`: the process calls itself macOS on arm64, and has neither koffi nor Linux's own folders.
const fs = module.require('node:fs');
module.require('./as-arm64.cjs');

const VERSION = '/System/Library/CoreServices/SystemVersion.plist';
const hide = (path) => (/^\/(proc|sys)(\/|$)|^\/etc\/mtab$/.test(path) ? `/absent${path}` : path);

Object.defineProperty(process, 'platform', { value: 'darwin' });
for (const name of ['access', 'exists', 'lstat', 'open', 'opendir', 'readdir', 'readFile', 'readlink', 'stat']) {
  for (const form of [name, `${name}Sync`]) {
    const original = fs[form];
    fs[form] = (path, ...rest) =>
      path === VERSION ? '<key>ProductVersion</key>\n\t<string>15.3</string>' : original(hide(path), ...rest);
  }
}
module.require('node:module').syncBuiltinESMExports();
