/** An error or a warning of javac. Lines and columns count from 1. */
export interface Diagnostic {
  path: string;
  line: number;
  column: number;
  severity: 'error' | 'warning';
  message: string;
}

const HEADING = /^(?:\.\/)?(.+\.java):(\d+): (error|warning): (.*)$/;

/** Reads what javac prints: a heading, the line of source, a caret under it, and perhaps indented details. */
export function parseDiagnostics(text: string): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const lines = text.split('\n');
  for (let i = 0; i < lines.length; i++) {
    const [, path, line, severity, summary] = HEADING.exec(lines[i]) ?? [];
    if (path === undefined) continue;
    const hasCaret = /^\s*\^$/.test(lines[i + 2] ?? '');
    const column = hasCaret ? lines[(i += 2)].length : 1;
    const details = [];
    while (lines[i + 1]?.startsWith('  ')) details.push(lines[++i]);
    const message = [summary, ...details].join('\n');
    diagnostics.push({ path, line: Number(line), column, severity: severity as Diagnostic['severity'], message });
  }
  return diagnostics;
}

/** The files whose public class has another name, each with the path that javac asks for. */
export function misnamedFiles(diagnostics: readonly Diagnostic[]): [from: string, to: string][] {
  return diagnostics.flatMap(({ path, message }): [string, string][] => {
    const name = / should be declared in a file named (\S+\.java)$/.exec(message)?.[1];
    return name ? [[path, path.replace(/[^/]*$/, () => name)]] : [];
  });
}
