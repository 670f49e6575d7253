import { Modifier, type Picture } from './protocol.ts';

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function imageDataOf({ data, width, height }: Picture): ImageData {
  return new ImageData(new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.length), width, height);
}

export function draw(picture: Picture, canvas = create('canvas', '')): HTMLCanvasElement {
  [canvas.width, canvas.height] = [picture.width, picture.height];
  canvas.getContext('2d')?.putImageData(imageDataOf(picture), 0, 0);
  return canvas;
}

/** Where an event is on the screen, which the page may have scaled. */
export function pointOf(
  { clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>,
  screen: HTMLElement,
): { x: number; y: number } {
  const { left, top, width } = screen.getBoundingClientRect();
  const zoom = Math.abs(width - screen.offsetWidth) > 1 ? width / screen.offsetWidth : 1;
  return { x: Math.floor((clientX - left) / zoom), y: Math.floor((clientY - top) / zoom) };
}

export const isApple = (): boolean => /^(Mac|iP)/.test(navigator.platform);

/** Java takes itself to be on Linux, so Apple's Command is its Control. */
export function modifiersOf(event: KeyboardEvent | MouseEvent): number {
  const [control, meta] = isApple() ? [event.ctrlKey || event.metaKey, false] : [event.ctrlKey, event.metaKey];
  return (
    (event.shiftKey ? Modifier.Shift : 0) |
    (control ? Modifier.Control : 0) |
    (event.altKey ? Modifier.Alt : 0) |
    (meta ? Modifier.Meta : 0) |
    (event.getModifierState('CapsLock') ? Modifier.CapsLock : 0) |
    (event.getModifierState('NumLock') ? Modifier.NumLock : 0)
  );
}
