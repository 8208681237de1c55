// Trunk's last step. It turns the wasm builds in the staging folder into the site: hashed assets, the public module,
// the service worker, and the single-file edition.

import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

import { sha256 } from "./hash.js";

const site = resolve(process.env.TRUNK_STAGING_DIR ?? "");
if (!process.env.TRUNK_STAGING_DIR) throw new Error("Trunk runs this script: use `make dist`");

/** Small enough for the page to decode one without a visible pause. */
const EMBEDDED_PART_BYTES = 1 << 20;

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 * @returns {string}
 */
function bundle(entry, options) {
  const alias = { "plotline-app": join(site, "app.js") };
  const { outputFiles } = buildSync({ entryPoints: [entry], format: "esm", alias, ...options, bundle: true, minify: true, write: false });
  return outputFiles[0].text;
}

/**
 * @param {string} path
 * @param {string | Buffer} contents
 * @returns {SiteFile}
 */
function publish(path, contents) {
  writeFileSync(join(site, path), contents);
  return { path, size: Buffer.byteLength(contents), sha256: sha256(contents) };
}

/**
 * @param {string} script The page's script element.
 * @param {Record<string, string>} policy
 * @param {string} links
 * @returns {string}
 */
function page(script, policy, links) {
  const style = bundle("www/styles/index.css");
  const rules = { "default-src": "'none'", "style-src": `'sha256-${sha256(style)}'`, "worker-src": "blob:", ...policy, "base-uri": "'none'", "form-action": "'none'" };
  const csp = Object.entries(rules).map((rule) => rule.join(" ")).join("; ");
  return readFileSync("www/page.html", "utf8")
    .replace("<!--head-->", () => `<meta http-equiv="Content-Security-Policy" content="${csp}">\n${links}\n<style>${style}</style>`)
    .replace("<!--script-->", () => script);
}

/**
 * @param {string} name
 * @param {Buffer} contents
 * @returns {string}
 */
function embed(name, contents) {
  let elements = "";
  for (let start = 0; start < contents.length; start += EMBEDDED_PART_BYTES) {
    const part = gzipSync(contents.subarray(start, start + EMBEDDED_PART_BYTES)).toString("base64");
    elements += `<script type="application/gzip" data-plotline-asset="${name}">${part}</script>\n`;
  }
  return elements;
}

const built = readdirSync(site);
const contents = new Map([["plotline.model", readFileSync("models/plotline.model")]]);
for (const file of built) {
  const bytes = readFileSync(join(site, file));
  if (file.endsWith("_bg.wasm")) contents.set(file.replace("_bg", ""), bytes);
  else if (/^worker-\w+\.js$/.test(file)) contents.set(file, Buffer.concat([bytes, readFileSync("www/js/worker.js")]));
}

mkdirSync(join(site, "assets"));
/** @type {Record<string, SiteFile>} */
const assets = {};
for (const [file, bytes] of contents) {
  const { name, ext } = parse(file);
  assets[file] = publish(`assets/${name}-${sha256(bytes, "hex").slice(0, 16)}${ext}`, bytes);
}
const define = { ASSETS: JSON.stringify(assets) };
const script = bundle("www/js/page.js", { define });
for (const file of built) rmSync(join(site, file));

publish("plotline.js", bundle("www/js/plotline.js", { define }));
publish("plotline.d.ts", readFileSync("www/js/api.d.ts"));
publish("example.html", readFileSync("www/example.html"));

// The script is inline in both editions, so that a page can never meet another version's script.
const scriptElement = `<script type="module">${script}</script>`;
const scriptPolicy = { "script-src": `'sha256-${sha256(script)}' 'wasm-unsafe-eval'` };
const hosted = page(
  scriptElement,
  { ...scriptPolicy, "worker-src": "'self' blob:", "connect-src": "'self'", "img-src": "'self'", "manifest-src": "'self'" },
  '<link rel="icon" href="icon.svg">\n<link rel="apple-touch-icon" href="icon-192.png">\n<link rel="manifest" href="manifest.webmanifest">',
);
const files = [
  // Some hosts redirect index.html to its folder, and a cached redirect cannot answer a navigation.
  { ...publish("index.html", hosted), path: "./" },
  ...readdirSync("www/static").map((file) => publish(file, readFileSync(join("www/static", file)))),
];
const shell = JSON.stringify({ version: sha256(JSON.stringify(files)), files });
publish("service-worker.js", bundle("www/js/service-worker.js", { format: "iife", define: { ...define, SHELL: shell } }));

const embedded = [...contents].map(([name, bytes]) => embed(name, bytes)).join("");
const icon = `<link rel="icon" href="data:image/svg+xml;base64,${readFileSync("www/static/icon.svg", "base64")}">`;
publish("plotline-offline.html", page(embedded + scriptElement, { ...scriptPolicy, "img-src": "data:" }, icon));
