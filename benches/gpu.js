// Counts what the shipped model asks of WebGPU, and compares its results with the CPU's. On a software adapter the
// counts hold and the times mean nothing.

import { host, launch } from "../tools/harness.js";
import { header, row, texts } from "./figures.js";

const [server, browser] = await Promise.all([host({ "/": "dist" }), launch(["--enable-unsafe-webgpu"])]);
const page = await browser.newPage();
await page.goto(`${server.origin}/example.html`);
const engines = await page.evaluateHandle(async (path) => {
  const { load } = await import(path);
  return { cpu: await load({ backend: "cpu" }), gpu: await load({ backend: "webgpu" }) };
}, "/plotline.js");
if ((await engines.evaluate(({ gpu }) => gpu.backend)) !== "webgpu") throw new Error("WebGPU did not start");
const adapter = await page.evaluate(async () => (await navigator.gpu.requestAdapter())?.info.isFallbackAdapter);
console.log(`On a ${adapter ? "software" : "hardware"} adapter.`);

const worker = /** @type {import("playwright-core").Worker} */ (page.workers().at(-1));
const counts = await worker.evaluateHandle(() => {
  /** @type {Record<string, number>} */
  const counts = {};
  /** @type {[any, string][]} */
  const watched = [[GPUComputePassEncoder, "dispatchWorkgroups"], [GPUDevice, "createComputePipeline"], [GPUBuffer, "mapAsync"]];
  for (const [{ prototype }, method] of watched) {
    counts[method] = 0;
    prototype[method] = new Proxy(prototype[method], { apply: (call, self, parameters) => (counts[method]++, call.apply(self, parameters)) });
  }
  return counts;
});

header("Tokens", "Dispatches", "New shaders", "Read-backs", "ms", "Same verdict", "Largest gap in probability", "Same spans");
for (const text of [...texts.slice(0, 5), texts.slice(0, 3).join(" ")]) {
  const { tokens, milliseconds, cpu, gpu } = await engines.evaluate(async (engines, text) => {
    const [tokens, cpu, started] = [await engines.cpu.countTokens(text), await engines.cpu.analyse(text), performance.now()];
    return { tokens, cpu, gpu: await engines.gpu.analyse(text), milliseconds: performance.now() - started };
  }, text);
  const calls = await counts.evaluate((counts) => Object.entries(counts).map(([method, count]) => ((counts[method] = 0), count)));
  const gap = Math.max(...Object.keys(cpu.probabilities).map((name) => Math.abs(cpu.probabilities[name] - gpu.probabilities[name])));
  const [expected, found] = [cpu, gpu].map(({ spans }) => spans.map((/** @type {any} */ span) => `${span.role} ${span.start} ${span.end}`));
  const same = `${found.filter((/** @type {string} */ span) => expected.includes(span)).length} of ${Math.max(expected.length, found.length)}`;
  row(tokens, ...calls, milliseconds.toFixed(0), cpu.verdict === gpu.verdict ? "yes" : "no", gap.toFixed(4), same);
}
await browser.close();
server.stop();
