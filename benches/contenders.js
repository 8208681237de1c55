// Runs in the browser: Plotline and onnxruntime-web behind one interface, on one thread each unless stated.

/**
 * @typedef {{text: string, tokens: number}} Message `tokens` includes the two enclosing ones.
 * @typedef {{run: (messages: Message[]) => Promise<unknown>, memory: () => Promise<number>}} Contender
 */

/** @type {(path: string) => Promise<any>} */
const importFromHost = (path) => import(path);

/**
 * Timed from text in to spans out, through the worker.
 * @param {import("../www/js/api.d.ts").Options} options
 * @returns {Promise<Contender>}
 */
async function plotline(options) {
  const module = await openPlotline(options);
  return {
    run: (messages) => Promise.all(messages.map(({ text }) => module.analyse(text))),
    memory: async () => (await module.measure()).memory,
  };
}

/** @type {typeof import("../www/js/api.d.ts").load} */
export const openPlotline = async (options) => (await importFromHost("/plotline/plotline.js")).load({ backend: "cpu", ...options });

/**
 * The peers get the cheapest cut of a long message: windows as short as ours, with no overlap.
 * @param {number} tokens
 * @returns {number[]}
 */
export function peerWindows(tokens) {
  const count = Math.ceil(tokens / 256);
  return Array(count).fill(Math.round(tokens / count));
}

/**
 * Timed from token ids in to logits out, with no tokenising, decoding or worker.
 * @param {string} name
 * @returns {Promise<Contender>}
 */
async function onnxruntime(name) {
  /** @type {WebAssembly.Memory | undefined} */
  let memory;
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [size]) => (memory = new Memory(size)) });
  // Cached as transformers.js caches its models.
  const [cache, url] = [await caches.open("peers"), `/peers/${name}.onnx`];
  const cached = async () => (await cache.match(url)) ?? cache.add(url).then(() => cache.match(url));
  const [ort, model] = await Promise.all([importFromHost("/ort/ort.wasm.min.mjs"), cached().then((file) => file?.arrayBuffer())]);
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(model);
  /** @type {(length: number, step: number) => unknown} */
  const ids = (length, step) => new ort.Tensor("int64", BigInt64Array.from({ length }, (_, at) => BigInt((at * step) % 30000)), [1, length]);
  return {
    async run(messages) {
      for (const length of messages.flatMap(({ tokens }) => peerWindows(tokens))) {
        await session.run({ ids: ids(length, 37), positions: ids(length, 1) });
      }
    },
    memory: async () => memory?.buffer.byteLength ?? NaN,
  };
}

/** @type {Record<string, () => Promise<Contender>>} */
export const CONTENDERS = {
  "Plotline": () => plotline({}),
  "DistilBERT peer": () => onnxruntime("distilbert"),
  "Same-shape peer": () => onnxruntime("same-shape"),
  "Plotline, plain SIMD": () => plotline({ relaxedSimd: false }),
  "Plotline, two workers": () => plotline({ workers: 2 }),
};
