// `make bench-scale`: how time, memory and the page's longest task grow with the input.
// Files are read with a tiny model, so that the readers, writers and table are what is measured.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { host, launch, withTinyModel } from "../tools/harness.js";
import { header, row, texts } from "./figures.js";

const folder = mkdtempSync(join(tmpdir(), "plotline-"));
const [server, browser] = await Promise.all([host({ "/": "dist" }), launch()]);
const tinyServer = await host({ "/": "dist" }, withTinyModel("/"));

/** @type {Record<string, (messages: {id: number, date: string, text: string}[]) => string>} */
const FORMATS = {
  "telegram.json": (messages) => JSON.stringify({ messages: messages.map((message) => ({ ...message, type: "message" })) }, null, 1),
  "whatsapp.txt": (messages) => messages.map(({ date, text }) => `${date}, 18:05 - A: ${text}\n`).join(""),
  "table.csv": (messages) => `date,text\n${messages.map(({ date, text }) => `${date},"${text.replaceAll('"', '""')}"\n`).join("")}`,
};

/** @type {(name: string, count: number) => string} */
function write(name, count) {
  const date = (/** @type {number} */ id) => new Date(1.6e12 + id * 1e6).toISOString().slice(0, 10);
  writeFileSync(join(folder, name), FORMATS[name](Array.from({ length: count }, (_, id) => ({ id, date: date(id), text: texts[id % texts.length] }))));
  return join(folder, name);
}

/** @type {(options: string[]) => Promise<string[]>} Seconds, and peak megabytes where there is a /proc. */
async function cli(options) {
  const [started, child] = [performance.now(), spawn("target/release/plotline", ["analyse", "--backend", "cpu", "--format", "csv", ...options], { stdio: "ignore" })];
  let peak = NaN;
  const watch = setInterval(() => {
    try {
      peak = Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? peak);
    } catch {
      clearInterval(watch);
    }
  }, 20);
  const [code] = await once(child, "exit");
  clearInterval(watch);
  if (code !== 0) throw new Error(`plotline exited with ${code}`);
  return [((performance.now() - started) / 1000).toFixed(1), (peak / 1000).toFixed(0)];
}

/** @type {(url: string, work: (page: import("playwright-core").Page) => Promise<unknown>) => Promise<string[]>} */
async function inPage(url, work) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  page.setDefaultTimeout(600_000);
  await page.goto(url);
  await page.locator("main").waitFor();
  await page.locator("progress").waitFor({ state: "detached" });
  const tasks = await page.evaluateHandle(() => {
    const durations = /** @type {number[]} */ ([]);
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" });
    return durations;
  });
  const started = performance.now();
  await work(page);
  const seconds = (performance.now() - started) / 1000;
  await page.waitForTimeout(2000);
  const long = await tasks.jsonValue();
  await page.close();
  return [seconds.toFixed(1), long.map((duration) => duration.toFixed(0)).join(", ") || "none"];
}

/** @type {(file: string) => (page: import("playwright-core").Page) => Promise<void>} */
const readAndBrowse = (file) => async (page) => {
  await page.locator("input[type=file]").setInputFiles(file);
  await page.locator(".drop [role=status]").waitFor();
  await page.locator(".filters select").last().selectOption("2");
  await page.locator(".filters input").pressSequentially("the");
};

header("File", "Messages", "CLI, s", "CLI peak, MB", "Page, s", "Tasks over 50 ms");
for (const name of Object.keys(FORMATS)) {
  for (const count of [5000, 50_000]) {
    const file = write(name, count);
    row(name, count, ...(await cli([file, "--model", "tests/fixtures/tiny-v1.model"])), ...(await inPage(`${tinyServer.origin}/#files`, readAndBrowse(file))));
  }
}
const file = write("telegram.json", 5000);
row("telegram.json, shipped model", 5000, ...(await cli([file])), ...(await inPage(`${server.origin}/#files`, readAndBrowse(file))));

header("Pasted characters", "Page, s", "Tasks over 50 ms");
for (const length of [500, 5000, 100_000]) {
  const paste = async (/** @type {import("playwright-core").Page} */ page) => {
    await page.locator("textarea").evaluate((box, value) => {
      Object.assign(box, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    }, texts.join("\n").repeat(3).slice(0, length));
    await page.locator("[data-verdict]").waitFor();
  };
  row(length, ...(await inPage(server.origin, paste)));
}
await browser.close();
[server, tinyServer].forEach(({ stop }) => stop());
rmSync(folder, { recursive: true });
