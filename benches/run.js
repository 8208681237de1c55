// `make bench`: times Plotline against onnxruntime, in turn in one Chromium and then natively, and prints Markdown.
// ONLY=128 keeps to the cases whose name starts so.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { host, launch } from "../tools/harness.js";
import { CONTENDERS, peerWindows } from "./contenders.js";
import { header, median, row, spread, texts } from "./figures.js";

/** @import { Message } from "./contenders.js" */
/** @import { Page } from "playwright-core" */

const { ONLY = "", PYTHON = "python3" } = process.env;
const peers = process.argv[2];
const FOLDERS = { "/plotline/": "dist", "/ort/": "node_modules/onnxruntime-web/dist", "/peers/": peers, "/benches/": "benches" };

/** @type {Set<string>} */
const fetched = new Set();
const server = await host(FOLDERS, (request, response) => {
  if (request.url !== "/") return void fetched.add(request.url ?? "");
  const setUp = 'import * as bench from "/benches/contenders.js"; Object.assign(window, bench);';
  return response.writeHead(200, { "content-type": "text/html" }).end(`<link rel="icon" href="data:,"><script type="module">${setUp}</script>`);
});
const browser = await launch();

/**
 * Each case is a list of rounds, and each round has other messages.
 * @returns {Promise<Record<string, Message[][]>>}
 */
async function makeCases() {
  const page = await browser.newPage();
  await page.goto(server.origin);
  const cases = await page.evaluate(async (texts) => {
    const plotline = await /** @type {any} */ (window).openPlotline();
    /** @type {(text: string) => Promise<Message>} */
    const counted = async (text) => ({ text, tokens: 2 + (await plotline.countTokens(text)) });
    const words = texts.join(" ").split(" ");
    const sizes = await Promise.all(words.map((word) => plotline.countTokens(word)));
    /** @type {Record<string, Message[][]>} */
    const cases = {};
    for (const [tokens, rounds] of [[32, 21], [128, 21], [512, 9], [5000, 3]]) {
      cases[`${tokens} tokens`] = [];
      for (let first = 0; cases[`${tokens} tokens`].length < rounds; first += 500) {
        let end = first;
        for (let total = 2; total + sizes[end] <= tokens; total += sizes[end++]);
        cases[`${tokens} tokens`].push([await counted(words.slice(first, end).join(" "))]);
      }
    }
    const lot = (/** @type {number} */ lot) => Promise.all(Array.from({ length: 200 }, (_, at) => counted(texts[(5 * at + lot) % texts.length])));
    cases["1,000 messages, each lot of 200"] = await Promise.all([0, 1, 2, 3, 4].map(lot));
    return cases;
  }, texts);
  await page.close();
  return cases;
}

/**
 * Loads a contender and gets its first result. Returns the milliseconds.
 * @param {Page} page
 * @param {string} name
 * @param {Message[]} messages
 * @returns {Promise<number>}
 */
async function start(page, name, messages) {
  await page.goto(server.origin);
  return page.evaluate(async ({ name, messages }) => {
    const [bench, started] = [/** @type {any} */ (window), performance.now()];
    bench.contender = await bench.CONTENDERS[name]();
    await bench.contender.run(messages);
    return performance.now() - started;
  }, { name, messages });
}

/** @type {(page: Page, messages: Message[]) => Promise<number>} */
const time = (page, messages) =>
  page.evaluate(async (messages) => {
    const started = performance.now();
    await /** @type {any} */ (window).contender.run(messages);
    return performance.now() - started;
  }, messages);

/** @type {(url: string) => number} */
function gzippedSize(url) {
  const [path, folder] = Object.entries(FOLDERS).find(([path]) => url.startsWith(path)) ?? ["", ""];
  return gzipSync(readFileSync(join(folder, url.slice(path.length)))).length;
}

/** @param {Message[]} messages */
function compareNatively(messages) {
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  const [lines, lengths] = [messages.map((message) => JSON.stringify(message)).join("\n"), messages.flatMap(({ tokens }) => peerWindows(tokens))];
  for (let round = 0; round < 3; round++) {
    const started = performance.now();
    execFileSync("target/release/plotline", ["analyse", "--format", "jsonl"], { input: lines, env: { RAYON_NUM_THREADS: "1" }, maxBuffer: 1e8 });
    ours.push(performance.now() - started);
    theirs.push(Number(execFileSync(PYTHON, ["benches/peers.py", "time", join(peers, "same-shape.onnx")], { input: JSON.stringify(lengths) })));
  }
  row(`${messages.length} × ${Math.round(lengths.reduce((a, b) => a + b) / messages.length)} tokens`, spread(ours), `${spread(theirs)}, **${(median(theirs) / median(ours)).toFixed(2)}×**`);
}

console.log(`${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser.version()}. Milliseconds: median (least–most).`);
const cases = await makeCases();
const [typical] = cases["128 tokens"];
const contenders = [];
for (const name of Object.keys(CONTENDERS)) {
  const page = await browser.newPage();
  fetched.clear();
  const cold = await start(page, name, typical);
  const download = [...fetched].filter((url) => !url.startsWith("/benches/")).reduce((sum, url) => sum + gzippedSize(url), 0);
  const warm = [];
  for (let round = 0; round < 5; round++) warm.push(await start(page, name, typical));
  for (let round = 0; round < 4; round++) await time(page, [...typical, ...typical]);
  contenders.push({ name, page, cold, warm, download });
}

header("Input", ...contenders.map(({ name }) => name));
for (const [name, rounds] of Object.entries(cases).filter(([name]) => name.startsWith(ONLY))) {
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  for (const messages of rounds) {
    for (const [index, { page }] of contenders.entries()) times[index].push(await time(page, messages));
  }
  row(name, spread(times[0]), ...times.slice(1).map((own) => `${spread(own)}, **${(median(own) / median(times[0])).toFixed(2)}×**`));
}

header("Start-up and size", "Cold start", "Warm start", "Gzipped download, MB", "Peak wasm memory, MB");
for (const { name, page, cold, warm, download } of contenders.slice(0, 3)) {
  const memory = await page.evaluate(() => /** @type {any} */ (window).contender.memory());
  row(name, cold.toFixed(0), spread(warm), (download / 1e6).toFixed(1), (memory / 1e6).toFixed(0));
}
await browser.close();
server.stop();

if (!ONLY) {
  header("Native, with loading", "CLI", "Same-shape peer");
  for (const messages of [typical, cases["5000 tokens"][0], Object.values(cases)[4].flat()]) compareNatively(messages);
}
