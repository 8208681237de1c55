// Starts the WebGPU worker, whose code is only downloaded where there is an adapter for it, and times engines.

import { Engine, workerBuild } from "./engine.js";

/** About 128 tokens. */
const SAMPLE = "The council met on Tuesday to discuss the new bus timetable, y los vecinos pidieron más paradas. ".repeat(6);

/**
 * Resolves once the GPU has passed the known-answer check.
 * @param {Blob} model
 * @param {boolean} allowSoftware
 * @returns {Promise<Engine>}
 */
export async function openGpu(model, allowSoftware) {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("there is no WebGPU adapter");
  if (isSoftware(adapter) && !allowSoftware) throw new Error("the WebGPU adapter is a software one");
  return Engine.open(await workerBuild("worker-gpu"), model);
}

/**
 * Browsers have said so in two places.
 * @param {GPUAdapter & {isFallbackAdapter?: boolean}} adapter
 * @returns {boolean}
 */
function isSoftware(adapter) {
  return Boolean(adapter.info?.isFallbackAdapter ?? adapter.isFallbackAdapter);
}

/**
 * The median milliseconds for a typical message, after one run to warm up.
 * @param {Engine} engine
 * @returns {Promise<number>}
 */
export async function time(engine) {
  const times = [];
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    await engine.call("analyse", SAMPLE);
    times.push(performance.now() - start);
  }
  return times.slice(1).sort((a, b) => a - b)[1];
}
