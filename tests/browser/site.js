// The built site on a static host under a sub-path, and the page as a visitor uses it.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { after } from "node:test";

import { host, launch } from "../../tools/harness.js";

export const SUB_PATH = "/tools/plotline/";
export const PLOT =
  "The drug companies planned the pandemic with the government to control us. Millions of children are dying, and the media hide it.";
export const RECIPE = "Whisk the eggs with the sugar, then fold in the flour and bake for twenty minutes.";
export const MODEL_FILE = readdirSync("dist/assets").find((file) => file.endsWith(".model"));

const sha256 = (contents) => createHash("sha256").update(contents).digest("base64");

export async function serve(t, intercept) {
  const server = await host({ [SUB_PATH]: "dist" }, intercept);
  t.after(server.stop);
  return { ...server, url: server.origin + SUB_PATH };
}

/** The site with a tiny model in place of the shipped one, which takes minutes on a software GPU. */
export function serveTinyModel(t) {
  const [shipped, tiny] = [`dist/assets/${MODEL_FILE}`, "tests/fixtures/tiny-v1.model"].map((path) => readFileSync(path));
  const swap = (text) => text.replaceAll(sha256(shipped), sha256(tiny)).replaceAll(`size:${shipped.length}`, `size:${tiny.length}`);
  const page = readFileSync("dist/index.html", "utf8");
  const script = page.match(/<script type="module">(.*)<\/script>/s)[1];
  const replies = {
    "": ["text/html", swap(page).replace(sha256(script), sha256(swap(script)))],
    "plotline.js": ["text/javascript", swap(readFileSync("dist/plotline.js", "utf8"))],
    [`assets/${MODEL_FILE}`]: ["application/octet-stream", tiny],
  };
  return serve(t, (request, response) => {
    const reply = replies[request.url.slice(SUB_PATH.length).split("?")[0]];
    return reply && response.writeHead(200, { "content-type": reply[0] }).end(reply[1]);
  });
}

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
