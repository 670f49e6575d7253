import { isApple, modifiersOf, pointOf } from './dom.ts';
import type { Send } from './protocol.ts';
import { Touches } from './touch.ts';

/** What one notch of a wheel reports, by `deltaMode`: pixels, lines, pages. */
const NOTCH = [100, 3, 1];

const isInClient = ({ target }: Event): boolean => (target as Element).closest('.client') !== null;

/** Sends what the mouse, a pen and fingers do in the windows' images. The VM finds the window and the component. */
export function followPointer(screen: HTMLElement, send: Send): void {
  const touches = new Touches(send);
  /** A drag that began elsewhere in the page is not the VM's. */
  let isPressed = false;
  const report = (event: PointerEvent): void => {
    // On a Mac, Control makes a click a right click.
    const buttons = !isPressed ? 0 : isApple() && event.ctrlKey && event.buttons === 1 ? 2 : event.buttons;
    send({ type: 'pointer', ...pointOf(event, screen), buttons, modifiers: modifiersOf(event), isTouch: false });
  };
  screen.onpointerdown = (event) => {
    if (!isInClient(event)) return;
    // The window may go while the button is down, as a menu does.
    screen.setPointerCapture(event.pointerId);
    if (event.pointerType === 'touch') return touches.down(event.pointerId, pointOf(event, screen));
    isPressed = true;
    report(event);
  };
  screen.onpointermove = (event) => {
    if (event.pointerType === 'touch') touches.move(event.pointerId, pointOf(event, screen));
    else if (isPressed || isInClient(event)) report(event);
  };
  screen.onpointerup = screen.onpointercancel = (event) => {
    if (event.pointerType === 'touch') return touches.up(event.pointerId, event.type === 'pointercancel');
    if (!isPressed) return;
    isPressed = false;
    report(event);
  };
  screen.onpointerout = ({ pointerType, relatedTarget }) => {
    const isStillIn = (relatedTarget as Element | null)?.closest('.client') && screen.contains(relatedTarget as Node);
    if (pointerType !== 'touch' && !isPressed && !isStillIn) send({ type: 'leave' });
  };
  screen.oncontextmenu = (event) => event.preventDefault();
  const turn = (event: WheelEvent): void => {
    if (!isInClient(event)) return;
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta / NOTCH[event.deltaMode]);
    send({ type: 'wheel', ...pointOf(event, screen), across, down, modifiers: modifiersOf(event) });
  };
  screen.addEventListener('wheel', turn, { passive: false });
}
