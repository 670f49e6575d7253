/** In milliseconds. A run goes ahead after this, and what it downloads is fetched again when it is next needed. */
const LONGEST_WAIT = 10_000;

/** Installs the service worker, and resolves once downloads go through it, or it is clear that they will not. */
export async function keepForOffline(): Promise<void> {
  // There is none on a page that is served without HTTPS, or in some private windows.
  const container = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  if (!container) return;
  const keepSite = (): void => container.controller?.postMessage('keep the site');
  keepSite();
  const isControlled = new Promise<void>((resolve) => {
    container.addEventListener('controllerchange', () => (keepSite(), resolve()));
    setTimeout(resolve, LONGEST_WAIT);
  });
  const registering = container.register('service-worker.js').catch(() => undefined);
  if (!container.controller && (await registering)?.installing) await isControlled;
}
