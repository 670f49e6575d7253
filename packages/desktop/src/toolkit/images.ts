import type { ToDisplay } from '@tazza/display';
import type { ObjectReference } from '@tazza/heap-gc';
import { Host } from '@tazza/natives';
import type { Handle, Runtime } from '@tazza/runtime';
import { addDamage, type Box } from './damage.ts';

interface WindowImage {
  readonly pixels: Handle;
  readonly width: number;
  readonly height: number;
  readonly scale: number;
  readonly hasAlpha: boolean;
  readonly damage: Box[];
}

/** Frames that the display has yet to show. With two, a key's echo need not wait for the frame before it. */
const MOST_UNSHOWN = 2;

/** From Java's ARGB words to a canvas's bytes. */
function bytesOf(pixels: Int32Array, { width, hasAlpha }: WindowImage, { left, top, right, bottom }: Box): Uint8Array {
  const words = new Int32Array((right - left) * (bottom - top));
  const alpha = hasAlpha ? 0 : 0xff << 24;
  for (let y = top, to = 0; y < bottom; y++) {
    for (let at = y * width + left, end = y * width + right; at < end; at++) {
      const pixel = pixels[at];
      words[to++] = alpha | (pixel & 0xff00ff00) | ((pixel & 0xff) << 16) | ((pixel >> 16) & 0xff);
    }
  }
  return new Uint8Array(words.buffer);
}

/** Sends what has changed in the windows' images, between two slices of time, and no faster than the display shows it. */
export class WindowImages {
  private readonly vm: Runtime;
  private readonly send: (message: ToDisplay) => void;
  private readonly images = new Map<number, WindowImage>();
  private unshown = 0;
  private isDue = false;

  constructor(vm: Runtime, send: (message: ToDisplay) => void) {
    this.vm = vm;
    this.send = send;
  }

  attach(id: number, pixels: ObjectReference, width: number, scale: number, hasAlpha: boolean): void {
    const { handles, objects } = this.vm;
    const old = this.images.get(id);
    if (old) handles.free(old.pixels.slot);
    this.images.delete(id);
    if (pixels === 0 || width <= 0) return;
    const height = Math.floor(objects.length(pixels) / width);
    this.images.set(id, { pixels: handles.global(pixels), width, height, scale, hasAlpha, damage: [] });
    this.damage(id, 0, 0, width, height);
  }

  damage(id: number, left: number, top: number, right: number, bottom: number): void {
    const image = this.images.get(id);
    if (!image) return;
    const box = {
      left: Math.max(left, 0),
      top: Math.max(top, 0),
      right: Math.min(right, image.width),
      bottom: Math.min(bottom, image.height),
    };
    if (box.left >= box.right || box.top >= box.bottom) return;
    addDamage(image.damage, box);
    this.schedule();
  }

  /** The display has shown so many frames, or never will. */
  shown(count: number): void {
    this.unshown = Math.max(this.unshown - count, 0);
    this.schedule();
  }

  private schedule(): void {
    if (this.isDue || this.unshown >= MOST_UNSHOWN) return;
    this.isDue = true;
    this.vm.provided(Host).eventLoop.defer(() => this.flush());
  }

  private flush(): void {
    this.isDue = false;
    const changed = [...this.images].filter(([, { damage }]) => damage.length > 0);
    if (changed.length === 0 || this.vm.scheduler.ending) return;
    for (const [id, image] of changed) {
      const pixels = this.vm.objects.ints(image.pixels.object);
      const whole = { id, imageWidth: image.width, imageHeight: image.height, scale: image.scale };
      for (const box of image.damage.splice(0)) {
        const part = { x: box.left, y: box.top, width: box.right - box.left, height: box.bottom - box.top };
        this.send({ type: 'pixels', ...whole, ...part, data: bytesOf(pixels, image, box) });
      }
    }
    this.unshown++;
    this.send({ type: 'frame' });
  }
}
