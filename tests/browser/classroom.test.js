import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PLOT, serve, visitors } from "./site.js";

const newVisitor = await visitors();
const visit = async (t, view, options) => (await newVisitor(t, options)).open(`${(await serve(t)).url}#${view}`);
const word = (visitor, index) => visitor.page.locator(".markable button").nth(index);
const marked = async (visitor) => (await visitor.page.locator(".chip.role").allTextContents()).map((text) => text.replace(/^Remove | ×$/g, ""));
const openSet = (visitor, contents) => visitor.page.locator("input[type=file]").setInputFiles({ name: "set.json", mimeType: "application/json", buffer: Buffer.from(contents) });
const SAVED_SET = readFileSync("tests/fixtures/exercises-v1.json", "utf8");

test("a learner marks roles by mouse, keyboard and touch, then sees the key beside the model", async (t) => {
  const visitor = await visit(t, "practise", { hasTouch: true });
  const { page } = visitor;
  await openSet(visitor, SAVED_SET);
  await page.getByRole("heading", { name: "Tercero B" }).waitFor();
  await word(visitor, 0).dragTo(word(visitor, 1));
  await page.getByLabel("Harm").check();
  await word(visitor, 1).focus();
  for (const key of ["ArrowRight", "Space", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await word(visitor, 4).tap();
  assert.deepEqual(await marked(visitor), ["Agent El ayuntamiento", "Harm quitó el autobús"]);

  assert.ok(await visitor.button("Check").isDisabled());
  await page.getByLabel("Conspiracy story").check();
  await visitor.button("Check").click();
  await page.reload();
  await page.getByText("Your verdict differs from the key").waitFor();
  const columns = page.locator(".side-by-side section");
  await columns.nth(2).locator(".message").waitFor();
  assert.deepEqual(await columns.nth(0).locator("[data-role]").allTextContents(), ["El ayuntamiento", "quitó el autobús"]);
  assert.deepEqual(await columns.nth(1).locator(".verdict-name, [data-role]").allTextContents(), ["Criticism", "El ayuntamiento"]);
  assert.match(await page.locator(".discuss").textContent(), /algún plan secreto/);

  await visitor.button("Back to the invented examples").click();
  await page.getByText("written by a language model").waitFor();
  assert.ok((await page.locator(".steps button").count()) >= 12);
});

test("a teacher corrects a suggestion, and the set is kept, saved and printed", async (t) => {
  const visitor = await visit(t, "teach");
  const { page } = visitor;
  await page.locator("progress").waitFor({ state: "detached" });
  await page.getByLabel("Title").fill("Year <b>9</b>");
  await page.getByLabel("A message to add").fill(PLOT);
  await visitor.button("Add to the set").click();
  assert.ok(await page.getByLabel("Conspiracy story").isChecked());
  const suggested = await marked(visitor);
  await page.locator(".chip.role").first().click();
  await page.getByLabel("Criticism").check();
  await page.getByLabel("A question to discuss").pressSequentially("Who gains?");
  await page.reload();

  const [download] = await Promise.all([page.waitForEvent("download"), visitor.button("Save as a file").click()]);
  const { exercises, ...head } = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.deepEqual(head, { format: "plotline-exercises", version: 1, title: "Year <b>9</b>" });
  assert.deepEqual({ ...exercises[0], spans: exercises[0].spans.length }, { text: PLOT, verdict: "CRITICAL", spans: suggested.length - 1, question: "Who gains?" });

  for (const [button, title, hasKey] of [["Print worksheet", "Worksheet", false], ["Print key", "Answer key", true]]) {
    await page.evaluate(() => void (window.printing = new Promise((resolve) => (window.print = resolve))));
    await visitor.button(button).click();
    await page.evaluate(() => window.printing);
    await page.emulateMedia({ media: "print" });
    const printed = await page.locator("body").innerText();
    assert.ok(printed.trim().startsWith(`${title}: Year <b>9</b>`) && printed.includes(PLOT) && printed.includes("Who gains?") === hasKey, printed);
    assert.deepEqual([printed.includes("☒ Criticism"), (await page.locator(".sheet [data-role]").count()) > 0], [hasKey, hasKey]);
    await page.emulateMedia({ media: "screen" });
  }
});

test("opening a set adds to the unsaved one, and a bad file loses nothing", async (t) => {
  const visitor = await visit(t, "teach");
  const exercises = visitor.page.locator(".exercises li");
  await visitor.button("Add the invented examples").click();
  const count = await exercises.count();
  await openSet(visitor, SAVED_SET);
  await exercises.nth(count).waitFor();
  await openSet(visitor, SAVED_SET.replace("CRITICAL", "CONSPIRACY"));
  await visitor.page.getByText("with another key, and left as they were: 1").waitFor();
  await openSet(visitor, "a,b\n1,2");
  assert.match(await visitor.page.getByRole("alert").textContent(), /not a Plotline exercise set/);
  assert.equal(await exercises.count(), count + 1);
});

test("one button erases sets and progress, and can be undone", async (t) => {
  const visitor = await visit(t, "teach");
  await visitor.button("Add the invented examples").click();
  await visitor.button("Practise this set").click();
  await visitor.page.getByLabel("Neither").check();
  const before = await visitor.stored();
  assert.equal(Object.keys(before).length, 3);
  await visitor.button("Erase answers and sets").click();
  assert.deepEqual(await visitor.stored(), {});
  await visitor.button("Undo").click();
  assert.deepEqual(await visitor.stored(), before);
});
