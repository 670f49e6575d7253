#!/usr/bin/env /bin/sh
':' //; # The shell runs these lines, and Node skips them. See ../src/own-process.ts for what they hand over, and why.
':' //; TAZZA_STAT=; [ -r /proc/$$/stat ] && read -r TAZZA_STAT </proc/$$/stat
':' //; tazza_dropped() { LC_ALL=C grep -zvs "$@" '^[A-Za-z_][A-Za-z0-9_]*=' /proc/$$/environ 2>&-; }
':' //; TAZZA_DROPPED=; [ -n "$TAZZA_STAT" ] && tazza_dropped -q && TAZZA_DROPPED=$(tazza_dropped | od -An -v -tx1)
':' //; { true 3>&1; } 2>&- || exec 1</dev/null; true 3>&2 || exec 2</dev/null
':' //; export TAZZA_STAT TAZZA_DROPPED; exec node -- "$0" "$@"
// CommonJS, because starting Node's ES module loader would slow every run.
const bundle = `${__dirname}/../dist/tazza.js`;
if (require('node:fs').existsSync(bundle)) {
  require(bundle);
} else {
  console.error('Tazza is not built yet. Run "npm run setup" at the root of its repository.');
  process.exitCode = 1;
}
