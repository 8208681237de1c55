// Starts the page: the leptos app first, which then asks for the model.

import startApp from "plotline-app";

import { asset } from "./assets.js";
import { load } from "./plotline.js";

const isSingleFile = document.querySelector("script[data-plotline-asset]") !== null;

/**
 * @param {(share: number) => void} onProgress
 * @returns {ReturnType<typeof load>}
 */
async function loadModel(onProgress) {
  const asked = new URLSearchParams(location.search).get("backend");
  const plotline = await load({ backend: asked === "cpu" || asked === "webgpu" ? asked : "auto", onProgress });
  // Registered only now, so that it finds the model in the cache and does not download it again.
  if (!isSingleFile) void (async () => navigator.serviceWorker.register("service-worker.js"))().catch(() => {});
  return plotline;
}

Object.assign(globalThis, { plotlineHost: { loadModel, isSingleFile: () => isSingleFile } });

try {
  await startApp({ module_or_path: await (await asset("app.wasm")).arrayBuffer() });
  document.getElementById("starting")?.remove();
} catch (error) {
  document.getElementById("starting")?.classList.add("failed");
  console.error(error);
}
