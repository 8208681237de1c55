import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { PLOT, SUB_PATH, serve, visitors } from "./site.js";

// A name that is not localhost makes an insecure context, as a classroom's LAN address does.
const newVisitor = await visitors(["--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"]);
const controlled = (page) => page.waitForFunction(() => navigator.serviceWorker.controller !== null);

test("after one visit of at most 25 MB, the page works with the server gone", async (t) => {
  const served = [];
  const site = await serve(t, (request) => void served.push(request.url.slice(SUB_PATH.length) || "index.html"));
  const visitor = await (await newVisitor(t, { serviceWorkers: "allow" })).open(site.url);
  await controlled(visitor.page);
  const withGpu = [...served, ...readdirSync("dist/assets").filter((file) => file.includes("gpu")).map((file) => `assets/${file}`)];
  const bytes = withGpu.reduce((sum, file) => sum + gzipSync(readFileSync(join("dist", file))).length, 0);
  assert.ok(bytes <= 25e6, `${bytes} bytes`);

  site.stop();
  await visitor.open(`${site.url}?backend=cpu`);
  assert.equal(await visitor.read(PLOT), "CONSPIRACY");
  await visitor.goTo("Teach");
  await visitor.page.getByText("A 45-minute lesson plan").click();
  await visitor.page.locator(".lesson table").waitFor();
  const manifest = await visitor.page.evaluate(async () => (await fetch("manifest.webmanifest")).json());
  assert.equal(manifest.display, "standalone");
});

test("a newer version that arrives damaged leaves the old one whole", async (t) => {
  let newer = false;
  const script = readFileSync("dist/service-worker.js", "utf8").replace(/version:"/, 'version:"newer');
  const site = await serve(t, (request, response) => {
    if (newer && request.url.endsWith("service-worker.js")) return response.writeHead(200, { "content-type": "text/javascript" }).end(script);
    return newer && request.url === SUB_PATH && response.end("half a page");
  });
  const visitor = await (await newVisitor(t, { serviceWorkers: "allow" })).open(site.url);
  await controlled(visitor.page);
  newer = true;
  const state = await visitor.page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
  });
  assert.equal(state, "redundant");
  await visitor.open(site.url);
  assert.equal(await visitor.read(PLOT), "CONSPIRACY");
});

test("the single file that the page offers runs from file:// by itself", async (t) => {
  const visitor = await (await newVisitor(t)).open(`${(await serve(t)).url}#about`);
  const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.goTo("Download Plotline as one file")]);
  const folder = mkdtempSync(join(tmpdir(), "plotline-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, download.suggestedFilename());
  await download.saveAs(file);
  assert.ok(statSync(file).size <= 45e6);

  const pupil = await (await newVisitor(t, { offline: true })).open(pathToFileURL(file).href);
  assert.equal(await pupil.read(PLOT), "CONSPIRACY");
  await pupil.goTo("Files");
  await pupil.page.locator("input[type=file]").setInputFiles("tests/fixtures/messages.xlsx");
  await pupil.page.getByText("Messages read: 2 of 2").waitFor();
  await pupil.goTo("Practise");
  await pupil.page.getByRole("heading", { name: "Exercise 1" }).waitFor();
});

test("no hosted file but the single-file edition is over 25 MiB", () => {
  const large = readdirSync("dist", { recursive: true }).filter((file) => statSync(join("dist", file)).size > 25 * 2 ** 20);
  assert.deepEqual(large, ["plotline-offline.html"]);
});

test("it works over plain http, with no secure context", async (t) => {
  const visitor = await (await newVisitor(t)).open((await serve(t)).url.replace("127.0.0.1", "classroom.test"));
  assert.equal(await visitor.page.evaluate(() => isSecureContext), false);
  assert.equal(await visitor.read(PLOT), "CONSPIRACY");
});

test("a message is neither sent nor stored, and the policy blocks other origins", async (t) => {
  const elsewhere = [];
  const [site, other] = [await serve(t), await serve(t, (request) => void elsewhere.push(request.url))];
  const visitor = await newVisitor(t);
  const requests = [];
  visitor.page.context().on("request", (request) => requests.push(request.url()));
  await visitor.open(site.url);
  await visitor.read("hello");
  const whileLoading = requests.splice(0);
  assert.ok(whileLoading.length > 0 && whileLoading.every((url) => url.startsWith(site.url) || url.startsWith("blob:")));

  await visitor.read(PLOT);
  await visitor.button("Keep to compare").click();
  await visitor.page.getByText("Why this verdict?").click();
  await visitor.page.locator(".influences").waitFor();
  assert.deepEqual([requests, await visitor.stored()], [[], {}]);

  const attempt = (url) => fetch(url, { mode: "no-cors" }).then(() => "sent", () => "blocked");
  const contexts = [visitor.page, ...visitor.page.workers()];
  assert.deepEqual(await Promise.all(contexts.map((context) => context.evaluate(attempt, other.url))), ["blocked", "blocked"]);
  assert.deepEqual(elsewhere, []);
});
