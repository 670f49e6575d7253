import type { Note } from './note.ts';
import type { Send } from './protocol.ts';

/** In milliseconds: how long after a key or a click a copy still counts as the user's wish. */
const SOON = 3000;

/** The VM sees the system's clipboard only when the user pastes, and changes it only when the user copies. */
export class ClipboardBridge {
  private readonly send: Send;
  private readonly note: Note;
  private readonly asksToCopy: boolean;
  private inputTime = -Infinity;
  private shortcutTime = -Infinity;
  /** Whether the VM's clipboard is newer than the system's. */
  private isAhead = false;

  constructor(send: Send, note: Note, asksToCopy: boolean) {
    this.send = send;
    this.note = note;
    this.asksToCopy = asksToCopy;
  }

  noteInput(isCopyShortcut: boolean): void {
    this.inputTime = performance.now();
    if (isCopyShortcut) this.shortcutTime = this.inputTime;
  }

  /** The user has been elsewhere. */
  mayHaveChanged(): void {
    this.isAhead = false;
  }

  paste(text: string): void {
    if (text !== '' && !this.isAhead) this.send({ type: 'paste', text });
  }

  copy(text: string): void {
    this.isAhead = true;
    const now = performance.now();
    const isByShortcut = now - this.shortcutTime < SOON;
    this.shortcutTime = -Infinity;
    // A page without HTTPS has no such object.
    if (text === '' || now - this.inputTime >= SOON || !navigator.clipboard) return;
    const write = (): Promise<void> => navigator.clipboard.writeText(text).then(() => this.mayHaveChanged());
    const ask = (): void =>
      this.note.show('The program has copied some text.', {
        label: 'Put it on my clipboard',
        accept: () => void write().catch(() => this.note.show('The browser does not allow that.')),
      });
    if (isByShortcut || !this.asksToCopy) write().catch(ask);
    else ask();
  }
}
