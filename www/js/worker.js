// The script of every worker. The build appends it to wasm-bindgen's glue, which defines `wasm_bindgen`.

/** @type {Record<string, (...parameters: unknown[]) => string | Promise<string>>} */
let engine;
/** @type {WebAssembly.Memory} */
let memory;

/**
 * @param {string} method
 * @param {any[]} parameters
 * @returns {Promise<unknown>}
 */
async function answer(method, parameters) {
  if (method === "open") {
    const [module, file] = parameters;
    const [exports, bytes] = await Promise.all([wasm_bindgen({ module_or_path: module }), file.arrayBuffer()]);
    memory = exports.memory;
    engine = await wasm_bindgen.Engine.open(new Uint8Array(bytes));
    return undefined;
  }
  return method === "memory" ? memory.buffer.byteLength : JSON.parse(await engine[method](...parameters));
}

let previous = Promise.resolve();
self.onmessage = ({ data: { method, parameters } }) => {
  previous = previous
    .then(() => answer(method, parameters))
    .then(
      (value) => self.postMessage({ value }),
      (error) => self.postMessage({ error: String(error?.message ?? error), blamesInput: error instanceof RangeError }),
    );
};

// A lost GPU can fail inside a task that no caller is waiting on.
self.onunhandledrejection = ({ reason }) => self.reportError(reason);
