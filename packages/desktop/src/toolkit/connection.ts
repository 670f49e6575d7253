import type { DisplayPort, FromDisplay, ToDisplay } from '@tazza/display';
import { type Task, VmError } from '@tazza/loader';
import { awaiting } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { WindowImages } from './images.ts';

/** Called once, when a program first needs the screen. */
export type DisplayOpener = () => DisplayPort | Promise<DisplayPort>;

/** A VM's side of its display. */
export class Connection {
  /** Undefined if the VM is headless. */
  opener: DisplayOpener | undefined;
  readonly images: WindowImages;
  /** The event that Java is reading. */
  current: Record<string, unknown> = {};
  private readonly vm: Runtime;
  private port: DisplayPort | undefined;
  private readonly events: FromDisplay[] = [];
  private wake: (() => void) | undefined;

  constructor(vm: Runtime) {
    this.vm = vm;
    this.images = new WindowImages(vm, (message) => this.send(message));
  }

  *open(): Task {
    const failed = (cause: Error): never => {
      throw new VmError(`could not open the display (${cause.message})`, { cause });
    };
    const port = (this.port = yield* awaiting(
      Promise.resolve().then(this.opener).catch(failed) as Promise<DisplayPort>,
    ));
    port.onmessage = ({ data }: MessageEvent<FromDisplay>) => typeof data?.type === 'string' && this.take(data);
    const end = (): void => {
      this.send({ type: 'end' });
      port.onmessage = null;
    };
    this.vm.scheduler.halted.then(end, end);
    this.send({ type: 'hello' });
  }

  send(message: ToDisplay): void {
    this.port?.postMessage(message, 'data' in message ? [message.data.buffer as ArrayBuffer] : []);
  }

  /** Resolves to the type of the next event, which is then the current one. */
  *receive(): Task<string> {
    while (this.events.length === 0) yield new Promise<void>((resolve) => (this.wake = resolve));
    const event = this.events.shift() as FromDisplay;
    this.current = { ...event };
    return event.type;
  }

  private take(event: FromDisplay): void {
    if (event.type === 'shown') return this.images.shown(1);
    if (event.type === 'open') this.images.shown(Infinity);
    this.events.push(event);
    this.wake?.();
  }
}
