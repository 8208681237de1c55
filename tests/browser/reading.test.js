import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { PLOT, RECIPE, serve, visitors } from "./site.js";

const newVisitor = await visitors();
const visit = async (t, options) => (await newVisitor(t, options)).open((await serve(t)).url);

test("a pasted message gets the CLI's verdict and spans, on the CPU when there is no adapter", async (t) => {
  const visitor = await visit(t);
  const text = `🔥👨‍👩‍👧 <img src=x onerror="alert(1)"> cafe\u0301\n\n  ${PLOT}`;
  const cli = JSON.parse(execFileSync("target/release/plotline", ["analyse", "--format", "jsonl"], { input: text }));
  assert.equal(await visitor.read(text), "CONSPIRACY");
  assert.equal(await visitor.backend(), "cpu");
  assert.match(await visitor.result.textContent(), /processor \(CPU\)/);
  assert.equal(await visitor.result.locator(".message").textContent(), text);
  assert.equal(await visitor.page.locator("img").count(), 0);
  assert.ok(cli.spans.length >= 3);
  for (const role of ["AGENT", "FACILITATOR", "VICTIM", "CAMPAIGNER", "OBJECTIVE", "NEGATIVE_EFFECT"]) {
    const shown = await visitor.page.locator(`[data-role=${role}]`).allTextContents();
    assert.equal(shown.join(""), cli.spans.filter((span) => span.role === role).map((span) => span.text).join(""), role);
  }
  assert.equal(await visitor.read(RECIPE), "NEITHER");
  assert.equal(await visitor.page.locator("[data-role]").count(), 0);
});

test("each example gives the verdict that its label suggests", async (t) => {
  const visitor = await visit(t);
  const verdicts = [];
  for (const example of await visitor.page.locator(".composer .chip").all()) {
    await example.click();
    verdicts.push(await visitor.result.getAttribute("data-verdict"));
  }
  assert.deepEqual(verdicts, ["CONSPIRACY", "CRITICAL", "NEITHER", "CONSPIRACY", "CRITICAL", "NEITHER"]);
});

test("a stale result is never drawn while typing", async (t) => {
  const visitor = await visit(t);
  await visitor.read(PLOT);
  await visitor.page.evaluate(() => {
    window.staleFrames = 0;
    (function look() {
      const shown = document.querySelector("[data-verdict] .message");
      if (shown && shown.textContent !== document.querySelector("textarea").value) window.staleFrames++;
      requestAnimationFrame(look);
    })();
  });
  await visitor.box.pressSequentially(" Wake up and share this now.", { delay: 25 });
  assert.match(await visitor.result.locator(".message").textContent(), /share this now\.$/);
  assert.equal(await visitor.page.evaluate(() => window.staleFrames), 0);
});

test("too long a message and another language are refused in words", async (t) => {
  const visitor = await visit(t);
  await visitor.box.fill("word ".repeat(20_001));
  assert.match(await visitor.page.getByRole("alert").textContent(), /limit of 100,000 characters/);
  assert.equal(await visitor.read("Правительство скрывает от нас правду"), "UNSUPPORTED_LANGUAGE");
  assert.match(await visitor.result.textContent(), /only English and Spanish/);
});

test("the legend isolates and explains a role, and the picture finds a part in the text", async (t) => {
  const visitor = await visit(t);
  await visitor.read(PLOT);
  const nameColour = (role) => visitor.page.locator(`[data-role=${role}]`).first().evaluate((mark) => getComputedStyle(mark, "::before").color);
  await visitor.button(/^Victim/).click();
  await visitor.page.getByText("Those said to suffer.").waitFor();
  assert.equal(await nameColour("AGENT"), "rgba(0, 0, 0, 0)");
  assert.notEqual(await nameColour("VICTIM"), "rgba(0, 0, 0, 0)");

  const part = visitor.page.locator(".narrative [data-colour=AGENT] button").first();
  await part.click();
  assert.equal(await visitor.page.locator(".mark.found:focus").textContent(), await part.textContent());
  assert.notEqual(await nameColour("AGENT"), "rgba(0, 0, 0, 0)");
});

test("the explanation points at the sentence that tells the plot", async (t) => {
  const visitor = await visit(t);
  await visitor.read("Good morning, everyone. The elites secretly planned the flood to steal our land. See you on Sunday.");
  await visitor.page.getByText("Why this verdict?").click();
  const rows = visitor.page.locator(".influences li");
  await rows.first().waitFor();
  const shares = await rows.evaluateAll((all) => all.map((row) => Number(row.querySelector(".bar").style.getPropertyValue("--share"))));
  assert.deepEqual([shares.length, shares.indexOf(Math.max(...shares))], [3, 1]);
  assert.equal(await rows.nth(1).getAttribute("data-push"), "towards");
});

test("a kept result stays beside the edited message", async (t) => {
  const visitor = await visit(t);
  const complaint = "The council closed our library without asking anyone. It is a disgraceful decision.";
  assert.equal(await visitor.read(complaint), "CRITICAL");
  await visitor.button("Keep to compare").click();
  assert.equal(await visitor.read(`${complaint} ${PLOT}`), "CONSPIRACY");
  assert.equal(await visitor.page.locator(".kept .message").textContent(), complaint);
  assert.equal(await visitor.page.locator(".kept .verdict-name").textContent(), "Criticism");
});

test("an unsure result names no verdict", async (t) => {
  const lines = execFileSync("target/release/plotline", ["analyse", "--format", "jsonl", "data/written/test/held-out-topics.jsonl"]);
  const unsure = String(lines).trim().split("\n").map((line) => JSON.parse(line)).find((analysis) => analysis.unsure);
  const visitor = await visit(t);
  await visitor.read(unsure.text);
  assert.equal(await visitor.result.locator(".verdict-name").textContent(), "Not sure");
});

test("the interface follows the browser's language and theme, and remembers a change", async (t) => {
  const visitor = await visit(t, { locale: "es-MX", colorScheme: "dark" });
  await visitor.page.locator("html[lang=es][data-dark]").getByRole("link", { name: "Practicar" }).waitFor();
  for (const name of ["English", "Dark", "Large type"]) await visitor.button(name).click();
  await visitor.page.reload();
  await visitor.page.locator("html[lang=en][data-large]:not([data-dark])").getByRole("link", { name: "Practise" }).waitFor();
});

test("the accuracy table is filled in, and the device can be measured", async (t) => {
  const visitor = await visit(t);
  await visitor.goTo("How it works");
  await visitor.button("Measure this device").click();
  await visitor.page.getByText(/takes \d+ ms on the processor\. This browser offers no graphics chip/).waitFor();
  const cells = await visitor.page.locator("article td").allTextContents();
  assert.ok(cells.length === 27 && cells.every((cell) => /^\d+%$/.test(cell)), String(cells));
  assert.doesNotMatch(await visitor.page.locator("article").textContent(), /NaN/);
});
