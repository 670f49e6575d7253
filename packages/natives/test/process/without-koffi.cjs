// For `node --require`: as if the optional package had not been installed.
const Module = module.constructor;

const { require: original } = Module.prototype;
Module.prototype.require = function (name) {
  if (name === 'koffi') throw Object.assign(new Error("Cannot find module 'koffi'"), { code: 'MODULE_NOT_FOUND' });
  return original.call(this, name);
};
