// Chooses between the two builds of the CPU worker.

/** A module whose one function uses the relaxed dot product. */
const RELAXED_PROBE = "AGFzbQEAAAABBQFgAAF7AwIBAAoTAREAQQD9D0EA/Q9BAP0P/ZMCCw==";

/** @returns {string} The fastest that this browser can load. */
export function fastestCpuWorker() {
  const probe = Uint8Array.from(atob(RELAXED_PROBE), (character) => character.charCodeAt(0));
  return WebAssembly.validate(probe) ? "worker-relaxed" : "worker-simd";
}
