#!/usr/bin/env node
// CommonJS, because starting Node's ES module loader would slow every run.
const bundle = `${__dirname}/../dist/tazza.js`;
if (require('node:fs').existsSync(bundle)) {
  require(bundle);
} else {
  console.error('Tazza is not built yet. Run "npm run setup" at the root of its repository.');
  process.exitCode = 1;
}
