/** In milliseconds. A run goes ahead after this, and what it downloads is fetched again when it is next needed. */
const LONGEST_WAIT = 10_000;

/** The page's end of the service worker. */
export class Offline {
  /** Resolves once downloads go through the service worker, or it is clear that they will not. */
  readonly isReady: Promise<void>;
  /** There is none on a page that is served without HTTPS, or in some private windows. */
  private readonly container = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  private wantsAll = false;

  constructor() {
    this.isReady = this.container ? this.register(this.container) : Promise.resolve();
  }

  /** Also keeps the parts of the site that have not been used yet. */
  keepAll(): void {
    this.wantsAll = true;
    this.ask();
  }

  private ask(): void {
    const loaded = Array.from(
      document.querySelectorAll<HTMLScriptElement & HTMLLinkElement>('script[src], link[href]'),
    );
    this.container?.controller?.postMessage(this.wantsAll ? 'all' : loaded.map(({ src, href }) => src ?? href));
  }

  private async register(container: ServiceWorkerContainer): Promise<void> {
    this.ask();
    const isControlled = new Promise<void>((resolve) => {
      container.addEventListener('controllerchange', () => (this.ask(), resolve()));
      setTimeout(resolve, LONGEST_WAIT);
    });
    const registering = container.register('service-worker.js').catch(() => undefined);
    if (!container.controller && (await registering)?.installing) await isControlled;
  }
}
