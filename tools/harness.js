// Starts browsers and a static host, for the tests and the benchmark.

import { accessSync, constants } from "node:fs";
import { createServer } from "node:http";
import { delimiter, resolve } from "node:path";

import { chromium } from "playwright-core";
import sirv from "sirv";

/**
 * @param {string} program A name on PATH, or a path.
 * @returns {string}
 */
export function findProgram(program) {
  for (const folder of (process.env.PATH ?? "").split(delimiter)) {
    try {
      accessSync(resolve(folder, program), constants.X_OK);
      return resolve(folder, program);
    } catch {
      continue;
    }
  }
  throw new Error(`${program} is not on PATH`);
}

/**
 * @param {string[]} [args]
 * @returns {import("playwright-core").LaunchOptions}
 */
export function chromiumOptions(args = []) {
  return { executablePath: findProgram(process.env.CHROMIUM ?? "chromium"), args: ["--disable-quic", ...args] };
}

/** @type {(args?: string[]) => Promise<import("playwright-core").Browser>} */
export const launch = (args) => chromium.launch(chromiumOptions(args));

/** @typedef {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => unknown} Handler */

/**
 * A plain static host on the loopback address, with each folder under a sub-path.
 * @param {Record<string, string>} folders By sub-path, such as `/tools/plotline/`.
 * @param {Handler} [intercept] Sees each request first, and returns true if it has answered.
 * @returns {Promise<{origin: string, stop: () => void}>}
 */
export async function host(folders, intercept) {
  const mounts = Object.entries(folders).map(([path, folder]) => ({ path, serve: sirv(folder, { dev: true, etag: true }) }));
  const server = createServer((request, response) => {
    if (intercept?.(request, response)) return;
    const mount = mounts.find(({ path }) => request.url?.startsWith(path));
    if (!mount) return void response.writeHead(404).end();
    request.url = request.url?.slice(mount.path.length - 1);
    mount.serve(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, stop: () => server.close().closeAllConnections() };
}
