// Gets the files that the build lists in `ASSETS`: from this page if it is the single-file edition, or else from the
// browser's cache or the site. Their names hold their hashes, so two versions never mix.

import { ASSET_CACHE } from "./caches.js";

/** @type {Map<string, {file: Promise<Blob>, listeners: Set<(share: number) => void>}>} */
const requests = new Map();

/**
 * Gets each file once however many ask for it, unless it fails.
 * @param {string} name
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<Blob>}
 */
export function asset(name, onProgress = () => {}) {
  const listeners = requests.get(name)?.listeners ?? new Set();
  const file = requests.get(name)?.file ?? obtain(name, (share) => listeners.forEach((listener) => listener(share)));
  requests.set(name, { file, listeners: listeners.add(onProgress) });
  file.catch(() => requests.delete(name));
  return file;
}

/**
 * @param {string} name
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Blob>}
 */
async function obtain(name, onProgress) {
  const embedded = globalThis.document?.querySelectorAll(`script[data-plotline-asset="${name}"]`);
  if (embedded?.length) return decode([...embedded], onProgress);

  const { path, size, sha256 } = ASSETS[name];
  const url = new URL(path, import.meta.url);
  // Storage can be missing, forbidden or full. That only costs the caching.
  const cache = await (async () => caches.open(ASSET_CACHE))().catch(() => undefined);
  const cached = await cache?.match(url).then((response) => response?.blob()).catch(() => undefined);
  if (cached?.size === size) return cached;

  // The second try goes past the HTTP cache, which may hold a damaged copy.
  for (const mode of /** @type {const} */ (["default", "reload"])) {
    const file = await download(url, mode, (bytes) => onProgress(Math.min(bytes / size, 1)));
    if (file.size !== size || !(await hasHash(file, sha256))) continue;
    await cache?.put(url, new Response(file)).catch(() => {});
    return file;
  }
  throw new Error(`${path} arrived damaged`);
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 * @param {(bytes: number) => void} onBytes
 * @returns {Promise<Blob>}
 */
async function download(url, cache, onBytes) {
  const response = await fetch(url, { cache });
  if (!response.ok || !response.body) throw new Error(`${url.pathname}: HTTP ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      onBytes((bytes += chunk.length));
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

/**
 * Plain http has no `crypto.subtle`, but no cache either, and the model file has a checksum of its own.
 * @param {Blob} file
 * @param {string} sha256
 * @returns {Promise<boolean>}
 */
async function hasHash(file, sha256) {
  if (!globalThis.crypto?.subtle) return true;
  const digest = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
  return btoa(String.fromCharCode(...new Uint8Array(digest))) === sha256;
}

/**
 * Decodes gzipped base64 a part at a time, so that the page stays responsive.
 * @param {Element[]} parts
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Blob>}
 */
async function decode(parts, onProgress) {
  const blobs = [];
  for (const [index, part] of parts.entries()) {
    const text = atob(part.textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    blobs.push(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob());
    onProgress((index + 1) / parts.length);
  }
  return new Blob(blobs);
}
