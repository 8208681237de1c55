// Starts browsers and a static host, for the tests and the benchmark.

import { accessSync, constants, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, resolve } from "node:path";

import { chromium } from "playwright-core";
import sirv from "sirv";

import { sha256 } from "./hash.js";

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

/** @returns {string} The model's path within the site. */
export const modelPath = () => `assets/${readdirSync("dist/assets").find((file) => file.endsWith(".model"))}`;

/**
 * Serves the site at `subPath` with a tiny model in place of the shipped one.
 * @param {string} subPath
 * @returns {Handler}
 */
export function withTinyModel(subPath) {
  const [shipped, tiny] = [`dist/${modelPath()}`, "tests/fixtures/tiny-v1.model"].map((path) => readFileSync(path));
  /** @type {(text: string) => string} */
  const swap = (text) => text.replaceAll(sha256(shipped), sha256(tiny)).replaceAll(`size:${shipped.length}`, `size:${tiny.length}`);
  const page = readFileSync("dist/index.html", "utf8");
  const script = page.match(/<script type="module">(.*)<\/script>/s)?.[1] ?? "";
  /** @type {Record<string, [string, string | Buffer]>} */
  const replies = {
    "": ["text/html", swap(page).replace(sha256(script), sha256(swap(script)))],
    "plotline.js": ["text/javascript", swap(readFileSync("dist/plotline.js", "utf8"))],
    [modelPath()]: ["application/octet-stream", tiny],
  };
  return (request, response) => {
    const reply = replies[request.url?.slice(subPath.length).split("?")[0] ?? ""];
    return reply && response.writeHead(200, { "content-type": reply[0] }).end(reply[1]);
  };
}
