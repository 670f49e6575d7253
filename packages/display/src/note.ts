import { create } from './dom.ts';

/** In milliseconds. */
const SHOWN_FOR = 10_000;

/** A line at the foot of the screen, for what the display itself has to say or to ask. */
export class Note {
  readonly element: HTMLElement = create('div', 'note');
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    this.element.setAttribute('role', 'status');
    this.hide();
  }

  show(text: string, offer?: { label: string; accept(): void }): void {
    this.hide();
    this.element.append(text);
    if (offer) {
      const button = this.element.appendChild(create('button', 'worded', offer.label));
      button.onclick = () => (this.hide(), offer.accept());
    }
    this.element.hidden = false;
    this.timer = setTimeout(() => this.hide(), SHOWN_FOR);
  }

  hide(): void {
    clearTimeout(this.timer);
    this.element.hidden = true;
    this.element.replaceChildren();
  }
}
