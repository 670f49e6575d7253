// Splitting argument files and environment variables into arguments, by the rules in the manual page of `java`.
import { readFileSync } from 'node:fs';
import { UsageError } from './usage-error.ts';

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', f: '\f' };

export function readArgumentFile(path: string): string[] {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch {
    throw new UsageError(`Error: could not open \`${path}'`);
  }
  return splitArgumentFile(new TextDecoder().decode(bytes));
}

export function splitArgumentFile(text: string): string[] {
  const words: string[] = [];
  /** What the current word has up to its last quote, and after it. A comment drops only the latter. */
  let quoted = '';
  let plain = '';
  let inWord = false;
  for (let at = 0; at < text.length;) {
    const char = text[at++];
    if (char === '#') {
      while (at < text.length && !isLineEnd(text[at++]));
      plain = '';
      inWord = false;
    } else if (isSpace(char)) {
      if (inWord) {
        words.push(quoted + plain);
        quoted = plain = '';
      }
      inWord = false;
    } else if (char === '"' || char === "'") {
      const { content, end } = readQuoted(text, at, char);
      if (content === undefined) return words;
      quoted += plain + content;
      plain = '';
      inWord = true;
      at = end;
    } else {
      plain += char;
      inWord = true;
    }
  }
  if (inWord && quoted + plain !== '') words.push(quoted + plain);
  return words;
}

/** A quotation ends with its line, unless a backslash joins the next. It has no content if the file ends in that. */
function readQuoted(text: string, at: number, quote: string): { content?: string; end: number } {
  let content = '';
  while (at < text.length && !isLineEnd(text[at])) {
    const char = text[at++];
    if (char === quote) break;
    if (char !== '\\') {
      content += char;
      continue;
    }
    const escaped = text[at++];
    if (isLineEnd(escaped)) while (isSpace(text[at])) at++;
    else content += ESCAPES[escaped] ?? escaped;
    if (escaped === undefined || (isLineEnd(escaped) && at === text.length)) return { end: at };
  }
  return { content, end: at };
}

function isLineEnd(char: string): boolean {
  return char === '\n' || char === '\r';
}

function isSpace(char: string): boolean {
  return char === ' ' || char === '\t' || char === '\f' || isLineEnd(char);
}

/** Splits at white space outside quotes, with no escapes. Returns undefined if a quote is not closed. */
export function splitQuoted(text: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  for (const [part] of text.matchAll(/"[^"]*"|'[^']*'|[ \t-\r]+|[^"' \t-\r]+|["']/g)) {
    if (part === '"' || part === "'") return undefined;
    if (/^[ \t-\r]/.test(part)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? '') + (/^["']/.test(part) ? part.slice(1, -1) : part);
    }
  }
  return word === undefined ? words : [...words, word];
}
