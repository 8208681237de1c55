import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { modelPath } from "../../tools/harness.js";
import { PLOT, serve, visitors } from "./site.js";

const newVisitor = await visitors();
const model = readFileSync(`dist/${modelPath()}`);

test("the page takes text and shows progress before the model arrives", async (t) => {
  let finish;
  const site = await serve(t, (request, response) => {
    if (!request.url.endsWith(".model")) return false;
    response.write(model.subarray(0, model.length / 2));
    return (finish = () => response.end(model.subarray(model.length / 2)));
  });
  const visitor = await (await newVisitor(t)).open(site.url);
  await visitor.box.fill(PLOT);
  await visitor.page.waitForFunction(() => Math.abs(document.querySelector("progress").value - 0.5) < 0.01);
  finish();
  assert.equal(await visitor.result.getAttribute("data-verdict"), "CONSPIRACY");
});

const failures = {
  "a server error": (response) => response.writeHead(503).end(),
  "a login page in its place": (response) => response.end("<!doctype html><title>Sign in</title>"),
  "one wrong byte": (response) => response.end(Buffer.concat([model.subarray(0, -1), Buffer.of(model.at(-1) ^ 1)])),
  "a dropped connection": (response) => response.write(model.subarray(0, 1e6), () => response.destroy()) || true,
};
for (const [name, fail] of Object.entries(failures)) {
  test(`after ${name}, nothing is cached and a retry keeps the text`, async (t) => {
    let broken = true;
    const site = await serve(t, (request, response) => broken && request.url.endsWith(".model") && fail(response));
    const visitor = await (await newVisitor(t)).open(site.url);
    await visitor.box.fill(PLOT);
    assert.match(await visitor.page.getByRole("alert").textContent(), /could not be loaded/);
    assert.equal(await visitor.page.evaluate(async (path) => !!(await caches.match(path)), modelPath()), false);
    broken = false;
    await visitor.button("Try again").click();
    assert.equal(await visitor.result.getAttribute("data-verdict"), "CONSPIRACY");
  });
}

test("storage that fails costs only the caching", async (t) => {
  const visitor = await newVisitor(t);
  await visitor.page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("no room", "QuotaExceededError");
    };
    Cache.prototype.put = async () => refuse();
    Object.defineProperty(window, "localStorage", { get: refuse });
  });
  await visitor.open((await serve(t)).url);
  await visitor.button("Large type").click();
  assert.equal(await visitor.read(PLOT), "CONSPIRACY");
});
