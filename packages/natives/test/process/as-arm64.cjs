// For `node --require`: the process says that it is on arm64, and has no koffi.
module.require('./without-koffi.cjs');

Object.defineProperty(process, 'arch', { value: 'arm64' });
