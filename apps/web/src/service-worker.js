// Keeps the site, and every piece of the class library that has been downloaded, for use offline.
// The build puts the constant BUILD above this: { name, files, library }, with paths from the site's folder.
/* global BUILD */

const scope = self.registration.scope;
const urlOf = (path) => new URL(path, scope).href;
// Caches belong to the origin, which other sites may share.
const PREFIX = `tazza ${scope} `;
const SITE = PREFIX + BUILD.name;
const LIBRARY = PREFIX + BUILD.library;
const siteFiles = new Set(BUILD.files.map(urlOf));
/** In milliseconds. Writing megabytes would slow the start that waits for them. Meanwhile `pending` serves them. */
const KEEP_AFTER = 2500;
/** Two workers often want a file at once. */
const pending = new Map();

/** In seconds. A connection over which nothing at all has come for this long is dead. */
const LONGEST_SILENCE = 8;
/** In milliseconds. After this the kept page is shown instead. */
const PAGE_TIMEOUT = 2500;
/** Counts what has come over the network. One download may wait long behind others. */
let signsOfLife = 0;

async function fetchUnlessDead(url, cache) {
  const controller = new AbortController();
  let [seen, silence] = [signsOfLife, 0];
  const timer = setInterval(() => {
    [seen, silence] = [signsOfLife, seen === signsOfLife ? silence + 1 : 0];
    if (silence >= LONGEST_SILENCE) controller.abort();
  }, 1000);
  const end = () => clearInterval(timer);
  try {
    const response = await fetch(url, { cache, signal: controller.signal });
    const listener = new WritableStream({ write: () => void signsOfLife++ });
    Promise.resolve(response.clone().body?.pipeTo(listener)).then(end, end);
    return response;
  } catch (error) {
    end();
    throw error;
  }
}

/** Resolves to what makes a response, for each that has asked. */
async function download(url, cacheName) {
  // The names of the other files change with their contents, so the copy that the page has just loaded will do.
  const response = await fetchUnlessDead(
    url,
    url === scope ? 'no-cache' : cacheName === SITE ? 'force-cache' : 'no-store',
  );
  const type = response.headers.get('Content-Type') ?? '';
  const settings = { status: response.status, headers: { 'Content-Type': type } };
  const copy = () => new Response(response.clone().body, settings);
  // A login page must not take a file's place for ever. With a full quota the file still serves this once.
  const isFile = response.status === 200 && (url === scope || !type.startsWith('text/html'));
  const keep = async () => {
    if (!isFile) return;
    const body = await copy().arrayBuffer();
    if (cacheName === LIBRARY) await new Promise((resolve) => setTimeout(resolve, KEEP_AFTER));
    await (await caches.open(cacheName)).put(url, new Response(body, settings));
  };
  return { copy, kept: keep().catch(() => {}) };
}

async function provide(event, url, cacheName) {
  if (!pending.has(url)) {
    const kept = await caches.match(url, { cacheName }).catch(() => undefined);
    if (kept) return kept;
  }
  if (!pending.has(url)) {
    const downloading = download(url, cacheName);
    pending.set(url, downloading);
    event.waitUntil(
      downloading
        .then(
          ({ kept }) => kept,
          () => {},
        )
        .then(() => pending.delete(url)),
    );
  }
  return (await pending.get(url)).copy();
}

/** The page itself comes from the server while that answers, so that a reload gets a new version. */
async function page(request) {
  const whole = async (response) => (await response.clone().arrayBuffer(), response);
  const fresh = fetch(request)
    .then(whole)
    .catch(() => undefined);
  const kept = await caches.match(scope, { cacheName: SITE }).catch(() => undefined);
  if (!kept) return (await fresh) ?? Response.error();
  const answer = await Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PAGE_TIMEOUT))]);
  return answer && answer.status < 400 ? answer : kept;
}

/**
 * No part of the installation, which the first run waits for. The page sends a list of files, or else `all` and a port,
 * on which it is told their URLs.
 */
async function keepSite(event) {
  event.ports[0]?.postMessage([...siteFiles]);
  await self.clients.claim();
  const wanted = [...siteFiles].filter((url) => url === scope || event.data === 'all' || event.data.includes(url));
  await Promise.all(wanted.map((url) => provide(event, url, SITE)));
  if (event.data !== 'all') return;
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== SITE && name !== LIBRARY);
  await Promise.all(old.map((name) => caches.delete(name)));
}

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('message', (event) => event.waitUntil(keepSite(event).catch(() => {})));
self.addEventListener('fetch', (event) => {
  const { request } = event;
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, '');
  if (request.method !== 'GET' || request.url.includes('/legal/')) return;
  if (url === scope) event.respondWith(page(request));
  else if (siteFiles.has(url)) event.respondWith(provide(event, url, SITE));
  else if (url.startsWith(urlOf(BUILD.library))) event.respondWith(provide(event, url, LIBRARY));
});
