import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

// Playwright cannot drive a stock Firefox.
import puppeteer from "puppeteer-core";

import { findProgram } from "../../tools/harness.js";
import { PLOT, serve } from "./site.js";

test("Firefox reads a message on the site and in the single file", async (t) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram(process.env.FIREFOX ?? "firefox-esr") });
  t.after(() => browser.close());
  for (const url of [(await serve(t)).url, pathToFileURL("dist/plotline-offline.html").href]) {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(url);
    await (await page.waitForSelector("textarea")).type(PLOT);
    const result = await page.waitForSelector("[data-verdict]");
    const found = await result.evaluate((card) => [card.dataset.verdict, card.querySelector("[data-role]") !== null]);
    assert.deepEqual(found, ["CONSPIRACY", true], url);
  }
});
