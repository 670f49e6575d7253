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
/** Two workers often want a file at once. */
const pending = new Map();

async function install() {
  const cache = await caches.open(SITE);
  // The names of the other files change with their contents, so the copy that the page has just loaded will do.
  const requests = [...siteFiles].map((url) => new Request(url, { cache: url === scope ? 'no-cache' : 'force-cache' }));
  await cache.addAll(requests);
  await self.skipWaiting();
}

async function activate() {
  await self.clients.claim();
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== SITE && name !== LIBRARY);
  await Promise.all(old.map((name) => caches.delete(name)));
}

async function download(url) {
  const response = await fetch(url);
  const [type, body] = [response.headers.get('Content-Type') ?? '', await response.blob()];
  const copy = () => new Response(body, { status: response.status, headers: { 'Content-Type': type } });
  // A login page or an error page must not take a piece's place for ever. With a full quota the piece still serves.
  if (response.status === 200 && !type.startsWith('text/html')) {
    await caches
      .open(LIBRARY)
      .then((cache) => cache.put(url, copy()))
      .catch(() => {});
  }
  return copy;
}

async function libraryPiece({ url }) {
  const kept = await caches.match(url, { cacheName: LIBRARY });
  if (kept) return kept;
  if (!pending.has(url))
    pending.set(
      url,
      download(url).finally(() => pending.delete(url)),
    );
  return (await pending.get(url))();
}

/** The page itself comes from the server while there is one, so that a reload gets a new version. */
async function siteFile(url, request) {
  const kept = await caches.match(url, { cacheName: SITE, ignoreVary: true });
  if (!kept) return fetch(request);
  const fresh = url === scope && (await fetch(request).catch(() => undefined));
  return fresh?.ok ? fresh : kept;
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));
self.addEventListener('fetch', (event) => {
  const { request } = event;
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, '');
  if (request.method !== 'GET') return;
  if (siteFiles.has(url)) event.respondWith(siteFile(url, request));
  else if (url.startsWith(urlOf(BUILD.library))) event.respondWith(libraryPiece(request));
});
