// The service worker, which keeps a copy of every file. The finished site defines EDITION and FILES above it.

const service = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other sites may share the origin, and with it the caches.
const PREFIX = `lastmove ${service.registration.scope} `;

service.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(PREFIX + EDITION).then((cache) => cache.addAll(requests)));
  service.skipWaiting();
});

service.addEventListener("activate", (event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== PREFIX + EDITION;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)))));
});

service.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const kept = caches.match(url, { cacheName: PREFIX + EDITION, ignoreVary: true });
  // A host may have redirected index.html to its folder, and a page may not come from a redirected response.
  event.respondWith(kept.then((copy) => (copy ? new Response(copy.body, copy) : fetch(event.request))));
});
