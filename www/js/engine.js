// One worker, seen from the page: calls go in, and come back in order.

import { asset } from "./assets.js";

/** @typedef {{script: string, module: WebAssembly.Module}} Build */

/** @type {Map<string, Build>} */
const builds = new Map();

/**
 * @param {string} name
 * @returns {Promise<Build>}
 */
export async function workerBuild(name) {
  let build = builds.get(name);
  if (!build) {
    const [script, wasm] = await Promise.all([asset(`${name}.js`), asset(`${name}.wasm`)]);
    const module = await WebAssembly.compile(await wasm.arrayBuffer());
    // A worker made from a blob runs from file:// and from another site's page, and is bound by the page's CSP.
    build = { script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })), module };
    builds.set(name, build);
  }
  return build;
}

export class Engine {
  /** @type {{resolve: (value: any) => void, reject: (error: Error) => void}[]} */
  #waiting = [];
  #worker;
  /** @type {Error | undefined} Why it no longer works. */
  failure;

  /** @param {Build} build */
  constructor(build) {
    this.#worker = new Worker(build.script);
    this.#worker.onmessage = ({ data }) => {
      if (!("error" in data)) this.#waiting.shift()?.resolve(data.value);
      else if (data.blamesInput) this.#waiting.shift()?.reject(new RangeError(data.error));
      else this.stop(new Error(data.error));
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.stop(new Error(event.message ?? "the worker could not start"));
    };
  }

  /**
   * @param {Build} build
   * @param {Blob | Promise<Blob>} file The model, or the file to read.
   * @returns {Promise<Engine>}
   */
  static async open(build, file) {
    const engine = new Engine(build);
    try {
      await engine.call("open", build.module, await file);
      return engine;
    } catch (error) {
      engine.stop(/** @type {Error} */ (error));
      throw error;
    }
  }

  get idle() {
    return this.#waiting.length === 0;
  }

  /**
   * @param {string} method
   * @param {unknown[]} parameters
   * @returns {Promise<any>}
   */
  call(method, ...parameters) {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.#worker.postMessage({ method, parameters });
      this.#waiting.push({ resolve, reject });
    });
  }

  /** @param {Error} failure */
  stop(failure) {
    this.failure ??= failure;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(failure);
  }
}
