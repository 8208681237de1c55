// The public module, which the page uses too. api.d.ts documents it.

import { asset } from "./assets.js";
import { Engine, workerBuild } from "./engine.js";
import { openGpu, time } from "./gpu.js";
import { fastestCpuWorker } from "./simd.js";

/** @import * as Api from "./api.d.ts" */
/** @import { Build } from "./engine.js" */
/** @typedef {{method: string, text: string, resolve: (value: any) => void, reject: (error: Error) => void}} Job */

const MOST_WORKERS = 16;

/** @type {typeof Api.load} */
export async function load({ backend = "auto", workers = 1, relaxedSimd = true, onProgress } = {}) {
  if (!["auto", "cpu", "webgpu"].includes(backend)) throw new RangeError('backend must be "auto", "cpu" or "webgpu"');
  if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
    throw new RangeError(`workers must be a whole number from 1 to ${MOST_WORKERS}`);
  }
  const name = relaxedSimd ? fastestCpuWorker() : "worker-simd";
  const download = asset("plotline.model", onProgress);
  const [model, [build, cpu]] = await Promise.all([
    download,
    workerBuild(name).then(async (build) => {
      const engines = await Promise.all(Array.from({ length: workers }, () => Engine.open(build, download)));
      return /** @type {const} */ ([build, engines]);
    }),
  ]);
  const plotline = new Plotline(model, build, cpu);
  if (backend === "webgpu") await plotline.forceGpu();
  // The CPU answers while the GPU warms up.
  if (backend === "auto") void plotline.useGpuIfFaster();
  return plotline;
}

/** @implements {Api.Plotline} */
class Plotline {
  #model;
  #build;
  #cpu;
  /** @type {Engine | undefined} */
  #gpu;
  /** @type {Job[]} */
  #queue = [];
  #closed = false;

  /**
   * @param {Blob} model
   * @param {Build} build
   * @param {Engine[]} cpu
   */
  constructor(model, build, cpu) {
    this.#model = model;
    this.#build = build;
    this.#cpu = cpu;
  }

  /** @returns {"cpu" | "webgpu"} */
  get backend() {
    return this.#gpu && !this.#gpu.failure ? "webgpu" : "cpu";
  }

  /** @type {Api.Plotline["analyse"]} */
  analyse(text) {
    return this.#submit("analyse", text);
  }

  /**
   * For the page's PAN export: as `analyse`, but with spans whatever the verdict.
   * @param {string} text
   * @returns {Promise<unknown>}
   */
  read(text) {
    return this.#submit("read", text);
  }

  /** @type {Api.Plotline["explain"]} */
  explain(text) {
    return this.#submit("explain", text);
  }

  /** @type {Api.Plotline["countTokens"]} */
  countTokens(text) {
    return this.#submit("count", text);
  }

  /** @type {Api.Plotline["measure"]} */
  async measure() {
    const inUse = this.backend === "webgpu" ? this.#gpu : undefined;
    const gpu = inUse ?? (await openGpu(this.#model, false).catch(() => undefined));
    const webgpu = gpu ? await time(gpu).catch(() => null) : null;
    if (!inUse) gpu?.stop(new Error("measured"));
    const measurement = { cpu: await time(this.#cpu[0]), webgpu, memory: await this.#cpu[0].call("memory") };
    this.#dispatch();
    return measurement;
  }

  close() {
    this.#closed = true;
    const closed = new Error("Plotline has been closed");
    for (const engine of [this.#gpu, ...this.#cpu]) engine?.stop(closed);
    for (const job of this.#queue.splice(0)) job.reject(closed);
  }

  async forceGpu() {
    this.#gpu = await openGpu(this.#model, true).catch((error) => void console.warn(`Plotline is using the CPU: ${error.message}`));
  }

  async useGpuIfFaster() {
    const gpu = await openGpu(this.#model, false).catch(() => undefined);
    if (!gpu) return;
    // Timing must not queue behind the visitor's own work, so the CPU gets a worker to itself.
    const cpu = await Engine.open(this.#build, this.#model).catch(() => undefined);
    const isFaster = async () => !!cpu && (await time(gpu)) < (await time(cpu)) / this.#cpu.length;
    if ((await isFaster().catch(() => false)) && !this.#closed) this.#gpu = gpu;
    else gpu.stop(new Error("slower than the CPU"));
    cpu?.stop(new Error("measured"));
    this.#dispatch();
  }

  /**
   * @param {string} method
   * @param {string} text
   * @returns {Promise<any>}
   */
  #submit(method, text) {
    return new Promise((resolve, reject) => {
      if (typeof text !== "string") throw new TypeError("the message must be a string");
      if (this.#closed) throw new Error("Plotline has been closed");
      this.#queue.push({ method, text, resolve, reject });
      this.#dispatch();
    });
  }

  #dispatch() {
    for (const engine of this.#gpu && !this.#gpu.failure ? [this.#gpu] : this.#cpu) {
      const job = engine.idle ? this.#queue.shift() : undefined;
      if (!job) continue;
      engine
        .call(job.method, job.text)
        .then(job.resolve, (error) => {
          // A job that a lost GPU had taken goes to the CPU.
          if (engine === this.#gpu && engine.failure && !this.#closed) this.#queue.unshift(job);
          else job.reject(error);
        })
        .finally(() => this.#dispatch());
    }
  }
}
