// The page's end of the service worker.
import { type ReadonlySignal, signal } from '@preact/signals';
import { download, eachAtOnce, keptUrls } from './downloads.ts';
import type { Progress, Workers } from './run/workers.ts';

type Kept = 'modules' | 'everything';

/** In milliseconds. A run goes ahead after this, and what it downloads is fetched again when it is next needed. */
const LONGEST_WAIT = 10_000;
const TRY_AGAIN_AFTER = 30_000;
const LOOK_EVERY = 500;
/** The service worker writes a file a few seconds after it has come. It has failed if none appears in this many looks. */
const MOST_LOOKS = 60;

/** There is none on a page that is served without HTTPS, or in some private windows. */
const container = navigator.serviceWorker as ServiceWorkerContainer | undefined;

const sleep = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

function keepLoaded(): void {
  const loaded = document.querySelectorAll<HTMLScriptElement & HTMLLinkElement>('script[src], link[href]');
  container?.controller?.postMessage(Array.from(loaded, ({ src, href }) => src ?? href));
}

/** Resolves once downloads go through the service worker, or it is clear that they will not. */
export async function registerServiceWorker(): Promise<void> {
  if (!container) return;
  keepLoaded();
  const isControlled = new Promise<void>((resolve) => {
    container.addEventListener('controllerchange', () => (keepLoaded(), resolve()));
    setTimeout(resolve, LONGEST_WAIT);
  });
  const registering = container.register('service-worker.js').catch(() => undefined);
  if (container.controller) return;
  const registration = await registering;
  // A forced reload leaves the page out, until the service worker claims it again.
  registration?.active?.postMessage([]);
  if (registration) await isControlled;
}

/** Has the service worker keep all the site's own files, and resolves to their URLs. */
function keepSite(): Promise<string[]> {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data);
    container?.controller?.postMessage('all', [port2]);
    setTimeout(() => reject(new Error('the browser does not run the site’s service worker')), LONGEST_WAIT);
  });
}

async function notKept(urls: readonly string[]): Promise<string[]> {
  const kept = await keptUrls();
  return urls.filter((url) => !kept.has(url));
}

/** Gets the site ready for use offline, and knows whether it is. */
export class Offline {
  readonly isPossible = container !== undefined;
  /** What has been seen to be in the cache, with all of the site. */
  readonly kept = signal<Kept | undefined>(undefined);
  readonly wanted = signal<Kept | undefined>(undefined);
  readonly progress = signal<Progress | undefined>(undefined);
  readonly problem = signal(this.isPossible ? '' : 'That takes HTTPS, and a browser that allows service workers.');
  private readonly workers: Workers;
  private readonly isBusy: ReadonlySignal<boolean>;
  private hasBegun = false;
  private isWorking = false;
  private retry: ReturnType<typeof setTimeout> | undefined;

  /** @param isBusy downloads wait while this is true */
  constructor(workers: Workers, isBusy: ReadonlySignal<boolean>) {
    this.workers = workers;
    this.isBusy = isBusy;
    addEventListener('online', () => void this.work());
  }

  /** Downloads nothing if the user has told the browser to save data. */
  getReady(): void {
    const savesData = (navigator as { connection?: { saveData?: boolean } }).connection?.saveData;
    if (this.hasBegun) return;
    this.hasBegun = true;
    if (!savesData) this.wanted.value ??= 'modules';
    void this.work();
  }

  keep(wanted: Kept): void {
    this.wanted.value = wanted;
    void this.work();
  }

  private async work(): Promise<void> {
    if (this.isWorking || !this.isPossible) return;
    this.isWorking = true;
    clearTimeout(this.retry);
    try {
      do await this.fetchAll(this.kept.value ? this.wanted.value : this.wanted.value && 'modules');
      while (this.wanted.value && this.kept.value !== 'everything' && this.kept.value !== this.wanted.value);
      this.problem.value = '';
    } catch (error) {
      this.problem.value = `It was held up: ${(error as Error).message}.`;
      // With no room, it would download the same again and again.
      if (!(error instanceof RangeError)) this.retry = setTimeout(() => void this.work(), TRY_AGAIN_AFTER);
      else this.wanted.value = undefined;
    } finally {
      this.isWorking = false;
      this.progress.value = undefined;
    }
  }

  /** With no `extent`, this only looks at what is there. */
  private async fetchAll(extent: Kept | undefined): Promise<void> {
    const { workers } = this;
    const sizesOf = async (of: Kept): Promise<Map<string, number>> => {
      const files = [{ file: 'image.json', size: 0 }, ...(await workers.filesOf(of))];
      return new Map(files.map(({ file, size }) => [new URL(file, workers.library).href, size]));
    };
    const isWhole = async (of: Kept): Promise<boolean> => (await notKept([...(await sizesOf(of)).keys()])).length === 0;
    if (!extent && !(await isWhole('modules'))) return;
    const sizes = await sizesOf(extent ?? 'modules');
    let missing = await notKept([...(await keepSite()), ...sizes.keys()]);
    const sum = (urls: Iterable<string>): number => [...urls].reduce((total, url) => total + (sizes.get(url) ?? 0), 0);
    const total = sum(sizes.keys());
    let loaded = total - sum(missing);
    await eachAtOnce(missing, async (url) => {
      while (this.isBusy.value) await sleep(LOOK_EVERY);
      await download(url, sizes.get(url));
      loaded += sizes.get(url) ?? 0;
      // The last percent is for writing them.
      this.progress.value = { loaded: Math.min(loaded, 0.99 * total), total };
    });
    for (let looks = 0; missing.length > 0; looks++) {
      if (looks > MOST_LOOKS) throw new RangeError('the browser has no room for it');
      await sleep(LOOK_EVERY);
      const still = await notKept(missing);
      [looks, missing] = [still.length < missing.length ? 0 : looks, still];
    }
    this.kept.value = (await isWhole('everything')) ? 'everything' : 'modules';
  }
}
