import type { ClipboardBridge } from './clipboard.ts';
import { create, isApple, modifiersOf } from './dom.ts';
import { type FromDisplay, Modifier, type Send } from './protocol.ts';

/** These lead to composed text, or come from a keyboard on a touch screen. The browser must see them. */
const UNDECIDED_KEYS = ['Dead', 'Process', 'Unidentified', 'Compose'];
/** The `keyCode` of a key that an input method has taken. */
const TAKEN = 229;
/** What such a keyboard reports in place of keys. */
const KEYS_OF_INPUT: Record<string, string> = {
  deleteContentBackward: 'Backspace',
  deleteContentForward: 'Delete',
  insertLineBreak: 'Enter',
};
/** In milliseconds. With an empty clipboard there may be no paste event. */
const PASTE_WAIT = 100;

type Key = Extract<FromDisplay, { type: 'key' }>;

function keyOf(event: KeyboardEvent): Key {
  let modifiers = modifiersOf(event);
  const isCharacter = [...event.key].length === 1;
  // Then the character is what was meant, and no shortcut. Windows reports AltGr as Control and Alt.
  if (isCharacter && isApple() && !(modifiers & Modifier.Control)) modifiers &= ~Modifier.Alt;
  else if (isCharacter && !isApple() && event.getModifierState('AltGraph'))
    modifiers &= ~(Modifier.Control | Modifier.Alt);
  const key = isApple() && event.key === 'Meta' ? 'Control' : event.key;
  return { type: 'key', isDown: event.type === 'keydown', key, code: event.code, modifiers };
}

function clipboardActionOf({ key, code, modifiers }: Key): 'copy' | 'paste' | undefined {
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace('Key', '');
  if (modifiers & Modifier.Control)
    return letter === 'V' ? 'paste' : letter === 'C' || letter === 'X' || key === 'Insert' ? 'copy' : undefined;
  if (modifiers & Modifier.Shift) return key === 'Insert' ? 'paste' : key === 'Delete' ? 'copy' : undefined;
  return undefined;
}

/** A text area that nobody sees has the focus for all the windows, since only such an element gets composed text. */
export class Keyboard {
  readonly field: HTMLTextAreaElement = create('textarea', '');
  private readonly send: Send;
  private readonly clipboard: ClipboardBridge;
  private isComposing = false;
  private escapes = 0;
  /** The shortcut for pasting, which must reach the VM after the text. */
  private held: Key | undefined;

  constructor(send: Send, clipboard: ClipboardBridge) {
    this.send = send;
    this.clipboard = clipboard;
    const { field } = this;
    for (const name of ['autocomplete', 'autocapitalize', 'autocorrect']) field.setAttribute(name, 'off');
    field.setAttribute('aria-label', 'The keyboard of the Java windows. To leave, press Escape twice and then Tab');
    field.spellcheck = false;
    field.inputMode = 'none';
    field.onkeydown = field.onkeyup = (event) => this.key(event);
    field.onfocus = () => send({ type: 'focus', hasFocus: true });
    field.onblur = () => (clipboard.mayHaveChanged(), send({ type: 'focus', hasFocus: false }));
    field.onpaste = (event) => {
      event.preventDefault();
      clipboard.paste(event.clipboardData?.getData('text/plain') ?? '');
      this.release();
    };
    field.addEventListener('compositionstart', () => (this.isComposing = true));
    field.addEventListener('compositionupdate', ({ data }) => send({ type: 'compose', text: data }));
    field.addEventListener('compositionend', ({ data }) => {
      this.isComposing = false;
      this.type(data);
    });
    field.addEventListener('beforeinput', (event) => {
      const key = KEYS_OF_INPUT[event.inputType];
      if (!key || this.isComposing) return;
      event.preventDefault();
      for (const isDown of [true, false]) send({ type: 'key', isDown, key, code: key, modifiers: 0 });
    });
    field.addEventListener('input', () => this.isComposing || field.value === '' || this.type(field.value));
  }

  /** An input method offers its candidates there. A touch screen shows its keyboard only for text. */
  moveTo({ x, y, height, isInText }: { x: number; y: number; height: number; isInText: boolean }): void {
    this.field.inputMode = isInText ? 'text' : 'none';
    if (isInText) Object.assign(this.field.style, { left: `${x}px`, top: `${y}px`, height: `${height}px` });
  }

  /** A click ends a composition, as it would in a field of the page. Only a loss of focus makes every browser do that. */
  focus(): void {
    const { field } = this;
    const { onblur } = field;
    field.onblur = null;
    if (this.isComposing) field.blur();
    field.onblur = onblur;
    field.focus({ preventScroll: true });
  }

  private type(text: string): void {
    this.field.value = '';
    this.send({ type: 'text', text });
  }

  private key(event: KeyboardEvent): void {
    this.release();
    const key = keyOf(event);
    if (!key.isDown) return this.send(key);
    if (event.isComposing || event.keyCode === TAKEN || UNDECIDED_KEYS.includes(event.key)) return;
    const isLeaving = this.escapes >= 2 && key.key === 'Tab';
    if (key.key !== 'Shift') this.escapes = key.key === 'Escape' ? this.escapes + 1 : 0;
    if (isLeaving) return;
    event.stopPropagation();
    const action = clipboardActionOf(key);
    this.clipboard.noteInput(action === 'copy');
    if (action === 'paste') {
      this.held = key;
      setTimeout(() => this.held === key && this.release(), PASTE_WAIT);
      return;
    }
    event.preventDefault();
    this.send(key);
  }

  private release(): void {
    if (this.held) this.send(this.held);
    this.held = undefined;
  }
}
