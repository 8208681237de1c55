import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { PLOT, serve, visitors } from "./site.js";

const newVisitor = await visitors();

/** Each leaves the page in a state to check. They use no words, so that they work in both languages. */
const STATES = {
  empty: ({ page }) => page.locator("progress").waitFor({ state: "detached" }),
  async result(visitor) {
    await visitor.read(PLOT);
    await visitor.page.locator(".card-head button").click();
    await visitor.page.locator(".legend button").first().click();
    await visitor.page.locator("summary").click();
    await visitor.page.locator(".influences").waitFor();
  },
  async files({ page }) {
    await page.locator("[href='#files']").click();
    await page.locator("input[type=file]").setInputFiles("tests/fixtures/chat.txt");
    await page.locator(".drop [role=status]").waitFor();
    await page.locator(".results td > button").first().click();
  },
  async practise({ page }) {
    await page.locator("[href='#practise']").click();
    await page.locator(".markable button").nth(1).click();
    await page.locator("[name=verdict]").first().check();
  },
  async review({ page }) {
    await page.locator("button.primary").click();
    await page.locator(".side-by-side .message").nth(2).waitFor();
  },
  async teach({ page }) {
    await page.locator("[href='#teach']").click();
    await page.locator("summary").click();
    await page.locator("textarea").fill(PLOT);
    await page.locator("button.primary").first().click();
    await page.locator(".markable").waitFor();
  },
  async about({ page }) {
    await page.locator("[href='#about']").click();
    await page.locator("article").waitFor();
  },
};

for (const [name, options] of Object.entries({
  "a phone, in Spanish, dark": { viewport: { width: 360, height: 740 }, locale: "es-ES", colorScheme: "dark" },
  "a projector, in English, light": { viewport: { width: 1920, height: 1080 } },
})) {
  test(`every view fits and passes axe on ${name}`, async (t) => {
    const visitor = await (await newVisitor(t, options)).open((await serve(t)).url);
    await visitor.page.evaluate(axe.source);
    for (const [state, reach] of Object.entries(STATES)) {
      await reach(visitor);
      const { violations } = await visitor.page.evaluate(() => window.axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), [], state);
      assert.equal(await visitor.page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width, state);
    }
  });
}
