import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { PLOT, RECIPE, serve, visitors } from "./site.js";

const newVisitor = await visitors();

async function example(t) {
  const { page } = await newVisitor(t);
  await page.goto(`${(await serve(t)).url}example.html`);
  return page;
}

test("the example prints an analysis", async (t) => {
  const page = await example(t);
  assert.equal(JSON.parse(await page.getByText("verdict").textContent()).verdict, "CRITICAL");
});

test("both wasm builds and a pool of workers give the CLI's results", async (t) => {
  const texts = [PLOT, RECIPE, `${RECIPE} `.repeat(20) + PLOT];
  const essence = ({ spans, probabilities, ...rest }) => ({
    ...rest,
    conspiracy: probabilities.conspiracy.toFixed(4),
    spans: spans.map((span) => ({ ...span, score: span.score.toFixed(4) })),
  });
  const cli = texts.map((input) => JSON.parse(execFileSync("target/release/plotline", ["analyse", "--format", "jsonl"], { input })));
  const page = await example(t);
  for (const options of [{ workers: 2 }, { relaxedSimd: false }]) {
    const results = await page.evaluate(async ({ options, texts }) => {
      const plotline = await (await import("./plotline.js")).load(options);
      return Promise.all(texts.map((text) => plotline.analyse(text))).finally(() => plotline.close());
    }, { options, texts });
    assert.deepEqual(results.map(essence), cli.map(essence));
  }
});

test("bad calls are rejected and leave it working", async (t) => {
  const page = await example(t);
  const outcomes = await page.evaluate(async () => {
    const { load } = await import("./plotline.js");
    const plotline = await load();
    const outcome = (call) => call.then((analysis) => analysis.verdict, (error) => error.name);
    const calls = [load({ workers: 0 }), plotline.analyse(7), plotline.analyse("x".repeat(100_001)), plotline.analyse("\ud800")];
    const outcomes = await Promise.all(calls.map(outcome));
    plotline.close();
    return [...outcomes, await outcome(plotline.analyse("hello"))];
  });
  assert.deepEqual(outcomes, ["RangeError", "TypeError", "RangeError", "NEITHER", "Error"]);
});
