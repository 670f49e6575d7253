import { isForDisplay } from './check-message.ts';
import { ClipboardBridge } from './clipboard.ts';
import { create, draw } from './dom.ts';
import { FileBridge } from './files.ts';
import { Frame, type FrameOwner } from './frame.ts';
import { Keyboard } from './keyboard.ts';
import { Note } from './note.ts';
import { followPointer } from './pointer.ts';
import type { DisplayPort, FromDisplay, Screen, ToDisplay } from './protocol.ts';
import { BORDER, STYLE, TITLE_HEIGHT } from './style.ts';

export interface DisplayOptions {
  /** Whether text that a program copies after a click, and not after Ctrl+C or Ctrl+X, waits for the user's consent. */
  asksToCopy?: boolean;
}

/** For an element that has no height of its own. */
const DEFAULT_HEIGHT = '600px';
const LARGEST_SCALE = 3;

class Display implements FrameOwner {
  readonly screen = create('div', 'screen');
  private readonly host = create('div', 'tazza-display');
  private readonly shadow = this.host.attachShadow({ mode: 'open' });
  private readonly element: Element;
  private readonly port: DisplayPort;
  private readonly frames = new Map<number, Frame>();
  private readonly note = new Note();
  private readonly clipboard: ClipboardBridge;
  private readonly keyboard: Keyboard;
  private readonly files: FileBridge;
  private readonly observer = new ResizeObserver(() => this.send({ type: 'screen', ...this.measure() }));
  private density: MediaQueryList | undefined;
  private active = 0;
  private hasShown = false;

  constructor(element: Element, port: DisplayPort, { asksToCopy = false }: DisplayOptions) {
    this.element = element;
    this.port = port;
    const { screen, note, send } = this;
    this.clipboard = new ClipboardBridge(send, note, asksToCopy);
    this.keyboard = new Keyboard(send, this.clipboard);
    this.files = new FileBridge(screen, send, note);
    // Unlike a style element, this passes any content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.shadow.adoptedStyleSheets = [sheet];
    this.keyboard.field.hidden = true;
    screen.append(note.element, this.keyboard.field);
    this.shadow.append(screen);
    followPointer(screen, send);
    screen.onmousedown = (event) => event.preventDefault();
    // Before the VM hears of the press, and for a touch screen's keyboard also at its end.
    for (const type of ['pointerdown', 'pointerup']) screen.addEventListener(type, () => this.touched(), true);
    port.onmessage = ({ data }: MessageEvent) => isForDisplay(data) && this.receive(data);
  }

  readonly send = (event: FromDisplay): void =>
    this.port.postMessage(event, 'data' in event ? [event.data.buffer as ArrayBuffer] : []);

  upload(id: number): void {
    this.files.upload(id);
  }

  download(id: number): void {
    this.files.askForDownload(id);
  }

  close(): void {
    this.clear();
    this.port.onmessage = null;
  }

  private receive(message: ToDisplay): void {
    const frame = 'id' in message ? this.frames.get(message.id) : undefined;
    switch (message.type) {
      case 'hello':
        return this.open();
      case 'window':
        if (frame) return frame.update(message);
        return this.add(message.id, new Frame(message, this));
      case 'stack':
        return this.restack(message.ids, message.active);
      case 'pixels':
        return frame?.paint(message);
      case 'frame':
        return void requestAnimationFrame(() => this.send({ type: 'shown' }));
      case 'icon':
        return frame?.setIcon(message);
      case 'cursor':
        return this.screen.style.setProperty('--cursor', message.name);
      case 'drawn cursor':
        return this.screen.style.setProperty(
          '--cursor',
          `url(${draw(message).toDataURL()}) ${message.x} ${message.y}, default`,
        );
      case 'caret':
        return this.keyboard.moveTo(message);
      case 'copy':
        return this.clipboard.copy(message.text);
      case 'download':
        return this.files.download(message.name, message.data);
      case 'end':
        return this.clear();
    }
  }

  private open(): void {
    this.clear();
    this.element.append(this.host);
    if (this.screen.clientHeight === 0 && this.screen.clientWidth > 0) this.host.style.height = DEFAULT_HEIGHT;
    this.send({ type: 'open', titleHeight: TITLE_HEIGHT, border: BORDER, ...this.measure() });
    this.observer.observe(this.screen);
  }

  private clear(): void {
    for (const { element } of this.frames.values()) element.remove();
    this.frames.clear();
    this.restack([], 0);
    this.note.hide();
    this.hasShown = false;
    this.observer.disconnect();
    this.host.remove();
    if (this.density) this.density.onchange = null;
  }

  /** The scale is whole, since Swing leaves seams at any other. The browser shrinks the image to fit. */
  private measure(): Screen {
    if (this.density) this.density.onchange = null;
    this.density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    this.density.onchange = () => this.send({ type: 'screen', ...this.measure() });
    const scale = Math.max(1, Math.min(Math.ceil(devicePixelRatio - 0.05), LARGEST_SCALE));
    // An element that is not rendered yet has no size.
    return { width: this.screen.clientWidth || innerWidth, height: this.screen.clientHeight || innerHeight, scale };
  }

  private add(id: number, frame: Frame): void {
    this.frames.set(id, frame);
    this.keyboard.field.before(frame.element);
  }

  private restack(ids: readonly number[], active: number): void {
    for (const [id, frame] of this.frames) {
      if (ids.includes(id)) frame.stack(ids.indexOf(id), id === active);
      // A hidden one is about to be added, by another thread.
      else if (!frame.element.hidden) this.remove(id, frame);
    }
    this.keyboard.field.hidden = ids.length === 0;
    if (active !== this.active && active !== 0) this.offerFocus();
    this.active = active;
  }

  private remove(id: number, { element }: Frame): void {
    const hadFocus = element.contains(this.shadow.activeElement);
    this.frames.delete(id);
    element.remove();
    if (hadFocus) this.keyboard.focus();
  }

  /** Only the first window takes the keyboard from another part of the page. */
  private offerFocus(): void {
    if (!this.hasShown || [document.body, null].includes(document.activeElement as HTMLElement)) this.keyboard.focus();
    this.hasShown = true;
    this.send({ type: 'focus', hasFocus: this.shadow.activeElement === this.keyboard.field });
  }

  private touched(): void {
    this.clipboard.noteInput(false);
    this.keyboard.focus();
  }
}

/**
 * Shows, within an element, the windows of the VM at the other end of a port. The element is the screen: give it a size.
 * It is left as it is until the VM needs a screen, and again once the VM has ended.
 * @returns a function that takes the display out of the page
 */
export function showWindows(element: Element, port: DisplayPort, options: DisplayOptions = {}): () => void {
  if (element?.nodeType !== 1) throw new TypeError('the display must be an element of the page');
  if (typeof port?.postMessage !== 'function') throw new TypeError('port must be a MessagePort, or have its like');
  if (!['boolean', 'undefined'].includes(typeof options?.asksToCopy))
    throw new TypeError('asksToCopy must be true or false');
  const display = new Display(element, port, options ?? {});
  return () => display.close();
}

/** Makes an element a display. The port can be sent to a worker, and given to `createVm` there as its `display`. */
export function createDisplay(element: Element, options?: DisplayOptions): MessagePort {
  const { port1, port2 } = new MessageChannel();
  showWindows(element, port1, options);
  return port2;
}
