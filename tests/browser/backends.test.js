import assert from "node:assert/strict";
import { test } from "node:test";

import { serveTinyModel, visitors } from "./site.js";

const [withAdapter, withoutAdapter] = [await visitors(["--enable-unsafe-webgpu"]), await visitors()];
const MESSAGE = "now judges also secretly plot here again.";

/** Runs `patch` in every worker before its own script. */
const inWorkers = (visitor, patch) =>
  visitor.page.addInitScript((source) => {
    window.Blob = class extends Blob {
      constructor(parts, options) {
        super(options?.type === "text/javascript" ? [`(${source})();`, ...parts] : parts, options);
      }
    };
  }, String(patch));

test("WebGPU agrees with the CPU, on one window and on several", async (t) => {
  const { page } = await withAdapter(t);
  await page.goto(`${(await serveTinyModel(t)).url}example.html`);
  const texts = [MESSAGE, "today owners still badly fail now often.", "here bankers now secretly plot still again. ".repeat(40)];
  const [cpu, gpu] = await page.evaluate(async (texts) => {
    const { load } = await import("./plotline.js");
    const run = async (backend) => {
      const plotline = await load({ backend });
      return { results: await Promise.all(texts.map((text) => plotline.analyse(text))), backend: plotline.backend };
    };
    return [await run("cpu"), await run("webgpu")];
  }, texts);
  assert.deepEqual([cpu.backend, gpu.backend], ["cpu", "webgpu"]);
  const essence = ({ verdict, spans }) => [verdict, spans.map(({ role, start, end }) => [role, start, end])];
  for (const [index, expected] of cpu.results.entries()) {
    assert.ok(expected.spans.length > 0);
    assert.deepEqual(essence(gpu.results[index]), essence(expected));
    assert.ok(Math.abs(gpu.results[index].probabilities.conspiracy - expected.probabilities.conspiracy) < 0.01);
  }
});

test("a software adapter is not chosen unasked, nor its code downloaded", async (t) => {
  const visitor = await withAdapter(t);
  const requests = [];
  visitor.page.on("request", (request) => requests.push(request.url()));
  await visitor.open((await serveTinyModel(t)).url);
  await visitor.read(MESSAGE);
  assert.ok(await visitor.page.evaluate(async () => !!(await navigator.gpu.requestAdapter())));
  await visitor.read(`${MESSAGE} today`);
  assert.equal(await visitor.backend(), "cpu");
  assert.deepEqual(requests.filter((url) => url.includes("worker-gpu")), []);
});

test("a hardware adapter is tried in the background, and dropped if it is slower", async (t) => {
  const visitor = await withAdapter(t);
  await visitor.page.addInitScript(() => Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false }));
  await inWorkers(visitor, () => {
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = async function (...parameters) {
      await new Promise((resume) => setTimeout(resume, 500));
      return mapAsync.apply(this, parameters);
    };
  });
  let closed = 0;
  const bothTimed = new Promise((done) => visitor.page.on("worker", (worker) => worker.on("close", () => ++closed === 2 && done())));
  await visitor.open((await serveTinyModel(t)).url);
  await bothTimed;
  await visitor.read(MESSAGE);
  assert.equal(await visitor.backend(), "cpu");
});

test("a hardware adapter takes over if it is faster", async (t) => {
  const visitor = await withAdapter(t);
  await visitor.page.addInitScript(() => Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false }));
  await inWorkers(visitor, () => {
    const [{ postMessage }, { submit }] = [self, GPUQueue.prototype];
    let delay = 3000;
    GPUQueue.prototype.submit = function (work) {
      delay = 0;
      submit.call(this, work);
    };
    self.postMessage = (message) => setTimeout(() => postMessage(message), delay);
  });
  const timed = new Promise((done) => visitor.page.on("worker", (worker) => worker.on("close", done)));
  await visitor.open((await serveTinyModel(t)).url);
  await timed;
  await visitor.read(MESSAGE);
  assert.equal(await visitor.backend(), "webgpu");
});

test("asking for WebGPU where there is no adapter falls back", async (t) => {
  const visitor = await (await withoutAdapter(t)).open(`${(await serveTinyModel(t)).url}?backend=webgpu`);
  assert.deepEqual([await visitor.read(MESSAGE), await visitor.backend()], ["CONSPIRACY", "cpu"]);
});

test("a GPU that silently computes nothing fails the start-up check", async (t) => {
  const visitor = await withAdapter(t);
  await inWorkers(visitor, () => (GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {}));
  const warning = visitor.page.waitForEvent("console", (message) => message.text().includes("using the CPU"));
  await visitor.open(`${(await serveTinyModel(t)).url}?backend=webgpu`);
  assert.match((await warning).text(), /wrong answer/);
  assert.deepEqual([await visitor.read(MESSAGE), await visitor.backend()], ["CONSPIRACY", "cpu"]);
});

test("a lost device falls back to the CPU and keeps the text", async (t) => {
  const visitor = await withAdapter(t);
  await inWorkers(visitor, () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (options) {
      return (self.device = await requestDevice.call(this, options));
    };
  });
  await visitor.open(`${(await serveTinyModel(t)).url}?backend=webgpu`);
  assert.deepEqual([await visitor.read(MESSAGE), await visitor.backend()], ["CONSPIRACY", "webgpu"]);
  assert.match(await visitor.result.textContent(), /graphics chip \(WebGPU\)/);
  for (const worker of visitor.page.workers()) await worker.evaluate(() => self.device?.destroy());
  const next = "today owners still badly fail now often.";
  assert.deepEqual([await visitor.read(next), await visitor.backend(), await visitor.box.inputValue()], ["CRITICAL", "cpu", next]);
});
