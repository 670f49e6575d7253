import type { Send } from './protocol.ts';

interface Point {
  x: number;
  y: number;
}

/** How far a finger may slip in a tap. */
const SLOP = 8;
/** In milliseconds. */
const LONG_PRESS = 550;
/** About the height of the three lines that a notch scrolls. */
const PIXELS_PER_NOTCH = 48;

/** One finger is the left button, a long press the right one, and two fingers are the wheel. */
export class Touches {
  private readonly send: Send;
  private readonly fingers = new Map<number, Point>();
  private start: Point = { x: 0, y: 0 };
  /** A press is held back while it may still become one of the others. */
  private gesture: 'undecided' | 'drag' | 'scroll' | 'done' = 'done';
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: Send) {
    this.send = send;
  }

  down(finger: number, point: Point): void {
    this.fingers.set(finger, point);
    if (this.fingers.size > 1) {
      if (this.gesture === 'undecided') this.decide('scroll');
      return;
    }
    this.start = point;
    this.decide('undecided');
    this.timer = setTimeout(() => (this.decide('done'), this.click(2)), LONG_PRESS);
  }

  move(finger: number, point: Point): void {
    const last = this.fingers.get(finger);
    if (!last) return;
    this.fingers.set(finger, point);
    if (this.gesture === 'undecided' && Math.hypot(point.x - this.start.x, point.y - this.start.y) > SLOP) {
      this.decide('drag');
      this.point(this.start, 1);
    }
    if (this.gesture === 'drag' && finger === this.fingers.keys().next().value) this.point(point, 1);
    if (this.gesture !== 'scroll') return;
    const notch = PIXELS_PER_NOTCH * this.fingers.size;
    const [across, down] = [(last.x - point.x) / notch, (last.y - point.y) / notch];
    this.send({ type: 'wheel', ...this.start, across, down, modifiers: 0 });
  }

  up(finger: number, isCancelled: boolean): void {
    const last = this.fingers.get(finger);
    if (!last) return;
    this.fingers.delete(finger);
    if (this.gesture === 'drag') this.point(last, 0);
    if (this.gesture === 'undecided' && !isCancelled) this.click(1);
    this.decide('done');
  }

  private decide(gesture: Touches['gesture']): void {
    clearTimeout(this.timer);
    this.gesture = gesture;
  }

  private click(button: number): void {
    this.point(this.start, button);
    this.point(this.start, 0);
  }

  private point(point: Point, buttons: number): void {
    this.send({ type: 'pointer', ...point, buttons, modifiers: 0, isTouch: true });
  }
}
