// Starts the page: the leptos app first, which then asks for the model.

import startApp from "plotline-app";

import { asset } from "./assets.js";
import { Engine, workerBuild } from "./engine.js";
import { load } from "./plotline.js";

const isSingleFile = document.querySelector("script[data-plotline-asset]") !== null;

const asked = new URLSearchParams(location.search).get("backend");
const backend = asked === "cpu" || asked === "webgpu" ? asked : "auto";

/** Each worker takes about 60 MB, and a moment to start. */
const MOST_WORKERS = 4;
const MESSAGES_WORTH_A_WORKER = 50;

/** What src/web/page/model.rs calls. */
const plotlineHost = {
  isSingleFile: () => isSingleFile,

  /** @param {(share: number) => void} onProgress */
  async loadModel(onProgress) {
    const plotline = await load({ backend, onProgress });
    // Registered only now, so that it finds the model in the cache and does not download it again.
    if (!isSingleFile) void (async () => navigator.serviceWorker.register("service-worker.js"))().catch(() => {});
    return plotline;
  },

  /** @param {number} messages */
  startPool(messages) {
    const workers = Math.min(MOST_WORKERS, navigator.hardwareConcurrency || 1, Math.ceil(messages / MESSAGES_WORTH_A_WORKER));
    return load({ backend, workers });
  },

  /** @param {File} file */
  async startReader(file) {
    const engine = await Engine.open(await workerBuild("worker-files"), file);
    return {
      readFile: (/** @type {string} */ name, /** @type {string} */ options) => engine.call("read", name, options),
      take: () => engine.call("take"),
      close: () => engine.stop(new Error("closed")),
    };
  },
};
Object.assign(globalThis, { plotlineHost });

try {
  await startApp({ module_or_path: await (await asset("app.wasm")).arrayBuffer() });
  document.getElementById("starting")?.remove();
} catch (error) {
  document.getElementById("starting")?.classList.add("failed");
  console.error(error);
}
