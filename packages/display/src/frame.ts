import { create, draw, imageDataOf, pointOf } from './dom.ts';
import type { Bounds, Command, Picture, Pixels, Send, WindowState } from './protocol.ts';
import { TITLE_HEIGHT } from './style.ts';

const EDGES = ['n', 's', 'w', 'e', 'nw', 'ne', 'sw', 'se'];
/** How much of a title bar stays on the screen. */
const HANDLE = 60;
const SVG = 'http://www.w3.org/2000/svg';
const SIGNS = {
  minimize: 'M0 8h10',
  maximize: 'M1 1h8v8H1z',
  restore: 'M1 3h6v6H1zM3 3V1h6v6H7',
  close: 'M1 1l8 8M9 1L1 9',
};

export interface FrameOwner {
  readonly screen: HTMLElement;
  readonly send: Send;
  upload(id: number): void;
  download(id: number): void;
}

/** Where a window is once the pointer has gone so far with its title bar, which has no edges, or with a grip. */
export function dragged(start: WindowState, edges: string, dx: number, dy: number, screen: HTMLElement): Bounds {
  let { x, y, width, height } = start;
  if (edges === '') {
    x = Math.max(HANDLE - width, Math.min(x + dx, screen.clientWidth - HANDLE));
    y = Math.max(0, Math.min(y + dy, screen.clientHeight - TITLE_HEIGHT));
  }
  if (edges.includes('e')) width = Math.max(width + dx, start.minWidth);
  if (edges.includes('s')) height = Math.max(height + dy, start.minHeight);
  if (edges.includes('w')) x += width - (width = Math.max(width - dx, start.minWidth));
  if (edges.includes('n')) y += height - (height = Math.max(height - Math.max(dy, -y), start.minHeight));
  return { x, y, width, height };
}

function clipPathOf(shape: readonly number[]): string {
  let path = '';
  for (let i = 0; i + 3 < shape.length; i += 4)
    path += `M${shape[i]} ${shape[i + 1]}H${shape[i + 2]}V${shape[i + 3]}H${shape[i]}z`;
  return path && `path("${path}")`;
}

/** A window in the page: its image, under a title bar and grips that move it at once, however busy the VM is. */
export class Frame {
  readonly element: HTMLElement = create('div', '');
  private readonly owner: FrameOwner;
  private readonly canvas = create('canvas', '');
  private readonly icon = create('canvas', '');
  private readonly title = create('span', 'title');
  private readonly buttons = create('span', '');
  private readonly bar = create('div', 'bar', this.icon, this.title, this.buttons);
  private readonly grips = create('div', '');
  private state: WindowState;
  private isActive = false;
  private isDragged = false;

  constructor(state: WindowState, owner: FrameOwner) {
    this.state = state;
    this.owner = owner;
    const { element, bar } = this;
    element.append(create('div', 'client', this.canvas), bar, this.grips);
    element.dataset.id = String(state.id);
    element.hidden = this.icon.hidden = true;
    this.canvas.width = this.canvas.height = 0;
    this.buttons.style.display = 'contents';
    for (const edges of EDGES) {
      const grip = this.grips.appendChild(create('div', 'grip'));
      grip.dataset.edges = edges;
      grip.style.cursor = `${edges}-resize`;
      grip.onpointerdown = (event) => this.drag(event, grip, edges);
    }
    bar.onpointerdown = (event) => this.drag(event, bar, '');
    bar.addEventListener('focusin', () => this.command('activate'));
    bar.ondblclick = ({ target }) => {
      const { kind, isResizable, state: now } = this.state;
      if (kind !== 'frame' || (target as Element).closest('button')) return;
      if (now !== 'normal' || isResizable) this.command(now === 'normal' ? 'maximize' : 'restore');
    };
    this.fillButtons();
    this.render();
  }

  update(state: WindowState): void {
    const { x, y, width, height, ...before } = this.state;
    this.state = this.isDragged ? { ...state, x, y, width, height } : state;
    const keys = ['kind', 'state', 'isResizable', 'files'] as const;
    if (keys.some((key) => before[key] !== state[key])) this.fillButtons();
    this.render();
  }

  stack(depth: number, isActive: boolean): void {
    this.isActive = isActive;
    this.element.hidden = false;
    this.element.style.zIndex = String(depth + 1);
    this.render();
  }

  paint(pixels: Pixels): void {
    const { canvas } = this;
    const { imageWidth, imageHeight, scale } = pixels;
    if (canvas.width !== imageWidth || canvas.height !== imageHeight)
      [canvas.width, canvas.height] = [imageWidth, imageHeight];
    Object.assign(canvas.style, { width: `${imageWidth / scale}px`, height: `${imageHeight / scale}px` });
    canvas.getContext('2d')?.putImageData(imageDataOf(pixels), pixels.x, pixels.y);
  }

  setIcon(picture: Picture): void {
    draw(picture, this.icon).hidden = false;
  }

  private render(): void {
    const { element } = this;
    const { x, y, width, height, title, kind, state, isResizable, isBlocked, opacity, shape } = this.state;
    element.className = `window ${kind} ${state}${this.isActive ? ' active' : ''}${isBlocked ? ' blocked' : ''}`;
    Object.assign(element.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
      opacity: String(opacity / 100),
      clipPath: clipPathOf(shape),
      visibility: kind === 'plain' && state === 'minimized' ? 'hidden' : '',
    });
    element.setAttribute('role', kind === 'plain' && !title ? 'presentation' : 'dialog');
    if (title) element.setAttribute('aria-label', title);
    else element.removeAttribute('aria-label');
    this.title.textContent = title;
    this.bar.hidden = kind === 'plain';
    this.grips.hidden = kind === 'plain' || state !== 'normal' || !isResizable || isBlocked;
  }

  private fillButtons(): void {
    const { id, kind, state, isResizable, files } = this.state;
    this.buttons.replaceChildren();
    if (files === 'open') this.addButton('Upload…', () => this.owner.upload(id));
    if (files !== 'none')
      this.addButton(files === 'save' ? 'Save and download' : 'Download', () => this.owner.download(id));
    const commands: (keyof typeof SIGNS)[] = [];
    if (kind === 'frame' && state !== 'minimized') commands.push('minimize');
    if (kind === 'frame' && (isResizable || state !== 'normal'))
      commands.push(state === 'normal' ? 'maximize' : 'restore');
    for (const command of [...commands, 'close' as const]) {
      const sign = document.createElementNS(SVG, 'svg');
      sign.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', SIGNS[command]);
      this.addButton(sign, () => this.command(command)).title = command[0].toUpperCase() + command.slice(1);
    }
  }

  private addButton(face: Node | string, onClick: () => void): HTMLElement {
    const button = create('button', typeof face === 'string' ? 'worded' : '', face);
    button.type = 'button';
    button.onclick = onClick;
    return this.buttons.appendChild(button);
  }

  private command(command: Command): void {
    this.owner.send({ type: 'command', id: this.state.id, command });
  }

  private drag(press: PointerEvent, handle: HTMLElement, edges: string): void {
    this.command('activate');
    const { screen, send } = this.owner;
    const start = this.state;
    if (press.button !== 0 || start.state === 'maximized' || (press.target as Element).closest('button')) return;
    const from = pointOf(press, screen);
    this.isDragged = true;
    handle.setPointerCapture(press.pointerId);
    handle.onpointermove = (event) => {
      const { x, y } = pointOf(event, screen);
      const bounds = dragged(start, edges, x - from.x, y - from.y, screen);
      this.state = { ...this.state, ...bounds };
      this.render();
      send({ type: 'bounds', id: start.id, ...bounds });
    };
    handle.onpointerup = handle.onpointercancel = () => {
      this.isDragged = false;
      handle.onpointermove = null;
    };
  }
}
