// Node can stop a console of Windows from showing what is typed only by its raw mode, in which nothing edits the line.

const [INTERRUPT, ESCAPE] = ['\x03', '\x1b'];
/** A key such as an arrow gives a sequence. */
// eslint-disable-next-line no-control-regex
const KEY = /\x1b\[[\d;[]*[@-~]|[^]/gu;

/** A line that is being typed unseen. */
export class HiddenLine {
  private typed: string[] = [];
  private readonly interrupt: () => void;

  constructor(interrupt: () => void) {
    this.interrupt = interrupt;
  }

  /** Takes some keys, and gives the lines that they complete. */
  edit(keys: string): string {
    let lines = '';
    for (const [key] of keys.matchAll(KEY)) {
      if (key === '\r') lines += `${this.typed.splice(0).join('')}\r\n`;
      else if (key === '\b' || key === '\x7f') this.typed.pop();
      else if (key === ESCAPE) this.typed = [];
      else if (key === INTERRUPT) this.interrupt();
      else if (key >= ' ' || key === '\t') this.typed.push(key);
    }
    return lines;
  }
}
