import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PLOT, serve, visitors } from "./site.js";

const newVisitor = await visitors();
const CHAT = "tests/fixtures/chat.txt";

async function open(t, file) {
  const visitor = await (await newVisitor(t)).open(`${(await serve(t)).url}#files`);
  await visitor.page.locator("input[type=file]").setInputFiles(file);
  return visitor;
}

const inline = (name, contents) => ({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
const rows = (visitor) => visitor.page.locator(".results td > button[aria-expanded]");

async function saved(visitor, button) {
  const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.button(button).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("the page's exports of a chat are the CLI's, and name no sender unless asked", async (t) => {
  const visitor = await open(t, CHAT);
  await visitor.page.getByText("Messages read: 5 of 5").waitFor();
  assert.deepEqual(await visitor.page.locator(".skipped li").allTextContents(), ["Attachments and deleted messages skipped: 1", "Service notices skipped: 1"]);
  const rounded = (text) => text.replace(/\d+\.\d+(e-\d+)?/g, (number) => Number(number).toFixed(3));
  for (const [button, format] of [["Spreadsheet (CSV)", "csv"], ["Printable report", "html"], ["JSON Lines", "jsonl"], ["PAN JSON", "pan"]]) {
    const cli = String(execFileSync("target/release/plotline", ["analyse", CHAT, "--format", format], { stdio: "pipe" }));
    assert.equal(rounded(await saved(visitor, button)), rounded(cli));
    assert.doesNotMatch(cli, /\+00 /);
  }
  assert.doesNotMatch(await visitor.page.locator("main").textContent(), /\+00 /);
  await visitor.page.getByLabel("Include senders").check();
  await visitor.page.getByText("+00 333 333").waitFor();
  assert.match(await saved(visitor, "JSON Lines"), /"sender":"\+00 333 333"/);
});

test("results are summarised, filtered, searched, sorted and opened", async (t) => {
  const visitor = await open(t, CHAT);
  const { page } = visitor;
  await page.getByText("Messages read: 5 of 5").waitFor();
  assert.equal(await page.locator(".periods li").count(), 3);
  assert.equal(await page.locator(".bars[data-colour=AGENT] li span").first().textContent().then((name) => /council|ayuntamiento/.test(name)), true);
  await page.getByLabel("Order").selectOption({ label: "Likeliest conspiracy story" });
  assert.match(await rows(visitor).first().textContent(), /^Wake up/);
  await rows(visitor).first().click();
  await page.locator(".results .message [data-role=AGENT]").first().waitFor();
  await page.getByLabel("Show").selectOption({ label: "Criticism" });
  assert.equal(await rows(visitor).count(), 2);
  await page.getByLabel("Search").fill("PÉSIMA");
  assert.match((await rows(visitor).allTextContents()).join("|"), /^El ayuntamiento[^|]*$/);
});

test("Cancel keeps the results so far, and the rest can be read later", async (t) => {
  const visitor = await open(t, inline("many.csv", `text\n${`${PLOT}\n`.repeat(600)}`));
  await rows(visitor).first().waitFor();
  await visitor.button("Cancel").click();
  const done = Number((await visitor.page.locator(".drop [role=status]").textContent()).match(/(\d+) of 600/)[1]);
  assert.ok(done > 0 && done < 600);
  assert.equal((await saved(visitor, "JSON Lines")).trim().split("\n").length, done);
  await visitor.button("Read the rest").click();
  await visitor.page.getByRole("status").getByText("600 of 600").waitFor();
  assert.equal(await rows(visitor).count(), 25);
});

test("the page asks for an unclear column and date order", async (t) => {
  const visitor = await open(t, inline("news.csv", "date;headline;story\n01/02/2024;the short headline here;the longer story here"));
  await visitor.button("story").click();
  await visitor.button("01/02 is 1 February").click();
  await visitor.page.getByText("#1 · 2024-02-01").waitFor();
  assert.deepEqual(await rows(visitor).allTextContents(), ["the longer story here"]);
});

test("a dropped file opens from any view, and a bad one is explained and loses nothing", async (t) => {
  const visitor = await open(t, CHAT);
  await visitor.page.getByText("Messages read: 5 of 5").waitFor();
  await visitor.goTo("Read");
  await visitor.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['{"messages": [\n{"type": "message",\n}]}'], "result.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  assert.match(await visitor.page.getByRole("alert").textContent(), /broken at line 3\. If it is a chat, export it again/);
  assert.equal(await rows(visitor).count(), 5);
});
