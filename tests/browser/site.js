// The built site on a static host under a sub-path, and the page as a visitor uses it.

import assert from "node:assert/strict";
import { after } from "node:test";

import { host, launch, withTinyModel } from "../../tools/harness.js";

export const SUB_PATH = "/tools/plotline/";
export const PLOT =
  "The drug companies planned the pandemic with the government to control us. Millions of children are dying, and the media hide it.";
export const RECIPE = "Whisk the eggs with the sugar, then fold in the flour and bake for twenty minutes.";

export async function serve(t, intercept) {
  const server = await host({ [SUB_PATH]: "dist" }, intercept);
  t.after(server.stop);
  return { ...server, url: server.origin + SUB_PATH };
}

/** The shipped model takes minutes on a software GPU. */
export const serveTinyModel = (t) => serve(t, withTinyModel(SUB_PATH));

/** One browser for a file of tests. Returns a function that makes a first-time visitor. */
export async function visitors(args) {
  const browser = await launch(args);
  after(() => browser.close());
  return async (t, options) => {
    const context = await browser.newContext({ locale: "en-GB", serviceWorkers: "block", ...options });
    context.setDefaultTimeout(120_000);
    const visitor = new Visitor(await context.newPage());
    t.after(async () => {
      await context.close();
      assert.deepEqual(visitor.errors, []);
    });
    return visitor;
  };
}

export class Visitor {
  errors = [];

  constructor(page) {
    this.page = page;
    this.box = page.locator("textarea").first();
    this.result = page.locator("[data-verdict]");
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  async open(url) {
    await this.page.goto(url);
    await this.page.locator("main").waitFor();
    return this;
  }

  /** Types a message and waits for its verdict. */
  async read(text) {
    await this.box.fill(text);
    return this.result.getAttribute("data-verdict");
  }

  backend() {
    return this.result.getAttribute("data-backend");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  goTo(view) {
    return this.page.getByRole("link", { name: view, exact: true }).click();
  }

  stored() {
    return this.page.evaluate(() => ({ ...localStorage, ...sessionStorage }));
  }
}
