// Keeps one whole version of the site for use with no network. A new version takes over only after all of its files
// have arrived and matched their hashes, and the old version's tabs have closed.

import { ASSET_CACHE, SHELL_CACHE } from "./caches.js";
import { fastestCpuWorker } from "./simd.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const ownShells = `${SHELL_CACHE} ${scope} `;
const shellCache = ownShells + SHELL.version;

/**
 * @param {string} name
 * @param {SiteFile[]} files
 */
async function keep(name, files) {
  const cache = await caches.open(name);
  for (const { path, sha256 } of files) {
    if (!(await cache.match(path))) await cache.add(new Request(path, { integrity: `sha256-${sha256}`, cache: "reload" }));
  }
}

async function dropOtherVersions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(ownShells) && name !== shellCache) await caches.delete(name);
  }
  const current = new Set(Object.values(ASSETS).map(({ path }) => scope + path));
  const assets = await caches.open(ASSET_CACHE);
  for (const { url } of await assets.keys()) {
    if (url.startsWith(`${scope}assets/`) && !current.has(url)) await assets.delete(url);
  }
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function respond(request) {
  const url = request.url.replace(/[?#].*/, "");
  const cacheName = url.startsWith(`${scope}assets/`) ? ASSET_CACHE : shellCache;
  const cached = await caches.match(url === `${scope}index.html` ? scope : url, { cacheName }).catch(() => undefined);
  return cached ?? fetch(request);
}

worker.addEventListener("install", (event) => {
  // The GPU worker is large, and the page caches it where it is used.
  const wanted = ["app", "plotline", "worker-files", fastestCpuWorker()];
  const needed = Object.entries(ASSETS).flatMap(([name, file]) => (wanted.includes(name.split(".")[0]) ? [file] : []));
  event.waitUntil(keep(ASSET_CACHE, needed).then(() => keep(shellCache, SHELL.files)));
});
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherVersions().then(() => worker.clients.claim())));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(respond(event.request));
});
