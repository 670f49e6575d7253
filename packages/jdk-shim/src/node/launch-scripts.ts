// The scripts in the `bin` of a Java home. They name everything by its whole path, since a child may have no PATH.

/** How to start Tazza's command in a new process. */
export interface TazzaCommand {
  /** The program, by its absolute path, and the arguments that come before those of `java`. */
  readonly words: readonly string[];
  /** What it needs in its environment. */
  readonly variables?: Readonly<Record<string, string>>;
}

/** What the command's own script hands over: the signals that are ignored, and the variables that the shell drops. */
const PRELUDE = `TAZZA_STAT=; [ -r /proc/$$/stat ] && read -r TAZZA_STAT </proc/$$/stat
tazza_dropped() { LC_ALL=C PATH=$PATH:/usr/bin:/bin grep -zvs "$@" '^[A-Za-z_][A-Za-z0-9_]*=' /proc/$$/environ 2>&-; }
TAZZA_DROPPED=; [ -n "$TAZZA_STAT" ] && tazza_dropped -q && TAZZA_DROPPED=$(tazza_dropped | PATH=$PATH:/usr/bin:/bin od -An -v -tx1)
{ true 3>&1; } 2>&- || exec 1</dev/null; true 3>&2 || exec 2</dev/null
export TAZZA_STAT TAZZA_DROPPED`;

/** The script at `path`, for a POSIX shell. */
export function shellScript({ words, variables = {} }: TazzaCommand, path: string): string {
  const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  const exports = Object.entries(variables).map(([name, value]) => `export ${quote(`${name}=${value}`)}\n`);
  return `#!/bin/sh\n${PRELUDE}\n${exports.join('')}exec ${[...words, `--tool=${path}`].map(quote).join(' ')} "$@"\n`;
}

/** The same for `cmd.exe`. No path of Windows has a quotation mark. */
export function batchFile({ words, variables = {} }: TazzaCommand): string {
  const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
  const settings = Object.entries(variables).map(([name, value]) => `set ${quote(`${name}=${value}`)}`);
  const start = `${words.map(quote).join(' ')} "--tool=%~f0" %*`;
  // Each line is read in the console's code page, and read whole before any of it runs.
  const inUtf8 = [
    `for /f "tokens=2 delims=:." %%p in ('"%SystemRoot%\\System32\\chcp.com" ^<nul') do set TAZZA_PAGE=%%p`,
    '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul',
    `"%SystemRoot%\\System32\\chcp.com" %TAZZA_PAGE% <nul >nul & set "TAZZA_PAGE=" & ${start}`,
  ];
  const lines = /^[ -~]*$/.test(start) ? [start] : inUtf8;
  return ['@echo off', 'setlocal DisableDelayedExpansion', ...settings, ...lines, 'exit /b %errorlevel%', ''].join(
    '\r\n',
  );
}
