// Stands in for `where`, which under Wine prints nothing. As the real one does, it gives a name without an extension first.
const { existsSync } = require('node:fs');
const { delimiter, resolve } = require('node:path');

const paths = process.env.PATH.split(delimiter)
  .flatMap((folder) => ['', '.cmd', '.exe'].map((extension) => resolve(folder, process.argv[2] + extension)))
  .filter(existsSync);
console.log(paths.join('\r\n'));
process.exitCode = paths.length > 0 ? 0 : 1;
