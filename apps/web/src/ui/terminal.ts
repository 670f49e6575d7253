import { KEPT_CHARACTERS, type Stream } from '../run/protocol.ts';

const ESCAPE = '\x1b';
/** A control sequence (ECMA-48, 5.4), or a carriage return that does not end a line. */
const CONTROL = new RegExp(`(${ESCAPE}\\[[0-?]*[ -/]*[@-~]|\\r(?!\\n))`);
/** What the next write may complete. */
const UNFINISHED = new RegExp(`(?:${ESCAPE}(?:\\[[0-?]{0,32})?|\\r)$`);
const COLOURS = ['muted', 'danger', 'green', 'warn', 'blue', 'purple', 'teal', 'text'];
const MOST_SPANS = 4000;

/** A program's output as text in the page. It knows colours, bold, a carriage return and clearing the screen. */
export class Terminal {
  readonly element = document.createElement('div');
  private length = 0;
  private held = '';
  private colour: string | undefined;
  private isBold = false;
  private returnsToLineStart = false;
  private isScrollDue = false;

  constructor() {
    Object.assign(this.element, { className: 'log', role: 'log', ariaLabel: 'Output', tabIndex: 0 });
  }

  clear(): void {
    this.erase();
    [this.held, this.colour, this.isBold] = ['', undefined, false];
  }

  write(stream: Stream, text: string): void {
    this.followEnd();
    const whole = this.held + text;
    this.held = UNFINISHED.exec(whole.slice(-40))?.[0] ?? '';
    for (const [i, part] of whole
      .slice(0, whole.length - this.held.length)
      .split(CONTROL)
      .entries()) {
      if (i % 2 === 1) this.obey(part);
      else if (part) this.append(stream, part);
    }
    this.trim();
  }

  startLine(): void {
    if (this.element.lastChild?.textContent?.endsWith('\n') === false) this.write('out', '\n');
  }

  private erase(): void {
    this.element.replaceChildren();
    this.element.classList.remove('trimmed');
    this.length = 0;
  }

  private obey(control: string): void {
    if (control === '\r') this.returnsToLineStart = true;
    else if (/[23]J$/.test(control)) this.erase();
    else if (control.endsWith('m')) {
      for (const code of control.slice(2, -1).split(';').map(Number)) {
        // The rest are the parameters of a colour outside the basic eight.
        if (code === 38 || code === 48) break;
        if (code === 0 || code === 39) this.colour = undefined;
        if (code === 0 || code === 1 || code === 22) this.isBold = code === 1;
        this.colour = COLOURS[code - 30] ?? COLOURS[code - 90] ?? this.colour;
      }
    }
  }

  private append(stream: Stream, text: string): void {
    if (this.returnsToLineStart && !/^\r?\n/.test(text)) this.eraseLine();
    this.returnsToLineStart = false;
    const span = Object.assign(document.createElement('span'), { className: stream, textContent: text });
    if (this.colour) span.style.color = `var(--${this.colour})`;
    if (this.isBold) span.style.fontWeight = 'bold';
    this.element.append(span);
    this.length += text.length;
  }

  private eraseLine(): void {
    for (let span; (span = this.element.lastChild); span.remove()) {
      const text = span.textContent ?? '';
      const end = text.lastIndexOf('\n') + 1;
      this.length -= text.length - end;
      if (end > 0) return void (span.textContent = text.slice(0, end));
    }
  }

  private trim(): void {
    const { element } = this;
    for (let count = element.childNodes.length; this.length > KEPT_CHARACTERS || count > MOST_SPANS; count--) {
      const span = element.firstChild as ChildNode;
      const text = span.textContent ?? '';
      const rest = count > MOST_SPANS ? '' : text.slice(this.length - KEPT_CHARACTERS);
      if (rest) span.textContent = rest;
      else span.remove();
      this.length -= text.length - rest.length;
      element.classList.add('trimmed');
    }
  }

  /** Unless the user has scrolled up to read. */
  private followEnd(): void {
    if (this.isScrollDue) return;
    const { element } = this;
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 24;
    this.isScrollDue = true;
    queueMicrotask(() => {
      this.isScrollDue = false;
      if (isAtEnd) element.scrollTop = element.scrollHeight;
    });
  }
}
