// What the benchmarks share: their texts, and Markdown tables of timings.

import { readFileSync } from "node:fs";

/** @type {string[]} Messages that nothing was tuned to. */
export const texts = readFileSync("data/written/test/held-out-topics.jsonl", "utf8").trim().split("\n").map((line) => JSON.parse(line).text);

/** @type {(times: number[]) => number} */
export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
/** @type {(times: number[]) => string} */
export const spread = (times) => `${median(times).toFixed(0)} (${Math.min(...times).toFixed(0)}–${Math.max(...times).toFixed(0)})`;
/** @type {(...cells: (string | number)[]) => void} */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
/** @type {(...cells: string[]) => void} */
export const header = (...cells) => console.log(`\n| ${cells.join(" | ")} |\n|${"---|".repeat(cells.length)}`);
