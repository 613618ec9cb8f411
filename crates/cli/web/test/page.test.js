// The page as `lastmove serve` gives it, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, serveBinary, visit } from "./harness.js";

const [server, browser] = await Promise.all([serveBinary(), launch()]);
after(() => Promise.all([server.close(), browser.close()]));
const check = (name, body) => test(name, () => visit(browser, server.url, body));

check(
  "rules are edited, solved, explored and played to the end",
  async ({ page, see, screenshot, pick, clickCell, playOut }) => {
    await pick("wythoff");
    await see("#status:visible", "proved");
    await page.fill("#rules", "piles n\nmove n - k for k in 1..limt");
    await see("#faults .error", "Line 2");
    assert.equal(await page.textContent("#rules .cm-lintRange-error"), "limt");
    assert.ok(await page.isHidden("#solution"));
    await screenshot("error");

    const rules = "piles n\nmove n - k for k in 1..4";
    await page.fill("#rules", rules);
    await page.click("#solve");
    await see("#status:visible", "proved");
    assert.match(await page.textContent("#theorem"), /5 divides n|n % 5 == 0/);
    assert.equal(new URLSearchParams(new URL(page.url()).hash.slice(1)).get("rules"), rules);

    await clickCell(2, 1, 20);
    await see("#cell", "22: the player to move wins");
    assert.deepEqual(await page.locator("#cell .winning").allTextContents(), ["★ wins: take 2 → 20"]);
    assert.equal(await page.locator("#cell .choices button").count(), 4);

    await page.click("text=Play from here");
    await see("#turn", "Your move");
    await page.fill("#move", "10");
    await page.press("#move", "Enter");
    await see("#turn.error", "takes 12 from n");
    await page.click("#choices button");
    await see("#log", "lastmove: take 1 → 20");
    await page.click("#undo");
    await see("#table", "n = 22");
    await page.click("#hint");
    await see("#turn", "You can win: take 2 → 20");
    await page.click("#choices button");
    await see("#log", "lastmove: take 1 → 20");
    assert.match(await playOut(() => page.click("#choices button")), /lastmove wins\.$/);
  },
);

check(
  "the map is worked by keyboard and mouse, claims are tested, and the report is saved",
  async ({ page, see, screenshot, pick, clickCell, download }) => {
    await pick("wythoff");
    await see("#status:visible", "proved");
    await clickCell(9, 12, 31);
    await see("#cell .winning", "(4, 7)");
    await screenshot("wythoff");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowUp");
    await see("#cell", "(8, 13): the player to move loses");
    assert.equal(await page.locator("#cell .winning").count(), 0);

    const { x, y, width } = await page.locator("#map").boundingBox();
    await page.mouse.move(x + 400, y + 200);
    await page.mouse.down();
    await page.mouse.move(x + 400 - 10 * Math.floor((width - 72) / 31), y + 200, { steps: 3 });
    await page.mouse.up();
    await clickCell(9, 12, 31);
    await see("#cell", "(19, 12)");
    const wider = page.waitForRequest((request) => request.postDataJSON()?.max?.[0] >= 127);
    for (let i = 0; i < 3; i++) await page.click("#zoom-out");
    await wider;

    await page.fill("#claim", "m == n");
    await page.press("#claim", "Enter");
    await see("#cell", "(1, 1)");
    await see("#verdict", "(1, 1)");
    await page.fill("#claim", "exists k: min(m, n) == floor(k * phi) and abs(m - n) == k");
    await page.press("#claim", "Enter");
    await see("#verdict", "Proved");

    await page.selectOption("#format", "tex");
    const { name, text } = await download();
    assert.equal(name, "wythoff-s-game.tex");
    assert.match(text, /\\section\*\{Answer\}/);
    await page.selectOption("#format", "py");
    assert.match((await download()).text, /def wins\(m: int, n: int\)/);
  },
);

check("a search shows its progress and is cancelled", async ({ page, see, open }) => {
  await open("piles n\nmove n - k^2 for k in 1..sqrt(n)");
  await see("#stage", /./);
  await page.click("#cancel");
  await page.locator("#progress").waitFor({ state: "hidden" });
  assert.ok(await page.isHidden("#solution"));
  assert.equal(await page.textContent("#faults"), "");
});

check("heaps are won by following the hints", async ({ page, see, screenshot, pick, playOut }) => {
  await pick("kayles");
  await see("#status:visible", "proved");
  await page.check("#grundy");
  await see("#key", "Grundy value 0");
  await page.click("text=New game");
  await see("#turn", "Your move");
  await screenshot("kayles");
  const result = await playOut(async () => {
    await page.click("#hint");
    await see("#turn", "You can win");
    await page.fill("#move", (await page.textContent("#turn")).match(/→ (.*)\.$/)[1]);
    await page.press("#move", "Enter");
  });
  assert.match(result, /You win\.$/);
});

check("a board is played by its cells", async ({ page, see, screenshot, pick, playOut }) => {
  await pick("domineering");
  await see("#status:visible", "proved");
  await page.fill("#start", "..../....");
  await page.click("text=New game");
  await see("#hint:enabled");
  await page.getByLabel("b2: empty").click();
  await page.getByLabel("b1: empty").click();
  await see("#log li", "You: b1 b2");
  await see("#log li", "lastmove");
  await screenshot("domineering");
  assert.match(await playOut(() => page.click("#choices button")), /lastmove wins\.$/);
});

check("the page fits a phone", async ({ page, see, screenshot, pick, clickCell }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await pick("last-stone-split");
  await see("#status:visible", "proved");
  await clickCell(9, 12, 31);
  await page.click("text=Play from here");
  await see("#turn", "Your move");
  await screenshot("phone");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

check("titles and labels stay text", async ({ page, see, open, clickCell }) => {
  const hostile = "<script>alert(1)</script><img src=x onerror=alert(1)>";
  await open(`game "${hostile}"\nheap n\nmove "${hostile}" (n - 1)`);
  await see("#status:visible", "proved");
  await clickCell(3, 0, 20);
  await see("#cell .winning", hostile);
  await page.click("text=Play from here");
  await page.click("#choices button");
  await see("#log", hostile);
  assert.equal(await page.title(), `${hostile} · lastmove`);
  assert.equal(await page.locator("body script, img[onerror]").count(), 0);
});

check("the editor highlights and completes", async ({ page, see, open, rules }) => {
  await open("piles stones\nmove stones - 1 # one");
  await see("#rules .keyword", "piles");
  await see("#rules .comment", "# one");
  await page.click("#rules");
  await page.keyboard.press("Control+End");
  for (const [typed, offered] of [
    ["\nmov", "move"],
    [" sto", "stones"],
    [" - 2 if is_pri", "is_prime"],
  ]) {
    await page.keyboard.type(typed);
    await page.locator(".cm-tooltip-autocomplete li", { hasText: offered }).first().click();
  }
  await page.keyboard.type("(stones)");
  assert.match(await rules(), /\nmove stones - 2 if is_prime\(stones\)$/);
  await see("#rules .function", "is_prime");
});

check("formulas are typeset", async ({ page, see, open }) => {
  await open("piles n\nmove n - k for k in 1..n / 2");
  await see("#status:visible", "proved");
  assert.ok(await page.locator("#theorem math mi", { hasText: /^n$/ }).count());
  const drawn = await page.evaluate(async () => {
    const { typeset } = await import("./typeset.js");
    const [{ firstChild }] = typeset([{ text: [{ math: "x = 2⁽k + 1⁾ − kφ" }], below: [] }]);
    return [...firstChild.querySelectorAll("msup > *, math > mi")].map((own) => own.textContent.replace(/\s/g, ""));
  });
  assert.deepEqual(drawn, ["x", "2", "k+1", "k", "φ"]);
});

check("examples come by topic, and the user's games are kept", async ({ page, see, rules, pick }) => {
  await pick("kayles");
  assert.equal(await page.locator('optgroup[label="Sums of heaps"] option:checked').count(), 1);
  for (const title of ["First", "Second"]) {
    await page.click("#new");
    await page.keyboard.type(`game "${title}"\npiles n\nmove n - 1`);
  }
  await page.goto("about:blank");
  await page.goto(server.url);
  await see("#status:visible", "proved");
  const mine = () => page.locator('optgroup[label="Your games"] option').allTextContents();
  assert.deepEqual(await mine(), ["Second", "First"]);
  assert.match(await rules(), /Second/);
  await page.click("#forget");
  assert.deepEqual(await mine(), ["First"]);
});

check("lists are seen and played", async ({ page, see, screenshot, pick, submit, begin, playOut }) => {
  await pick("greedy-nim");
  await page.click("#catalogue >> text=[1, 2, 2] P");
  await see("#cell", "the player to move loses");
  assert.deepEqual(await page.locator("#cell .tile").allTextContents(), ["1", "2", "2"]);
  await submit("#claim", "even(len(a))");
  await see("#verdict", "refuted");
  await see("#cell .tiles");
  await begin("[3, 3]");
  await screenshot("bag");
  assert.match(await playOut(() => page.click("#choices button")), /lastmove wins\.$/);
  await pick("coins-in-a-circle");
  await begin("[1, 1, 0, 1, 1]");
  assert.equal(await page.locator("#table .round .tile").count(), 5);
  await screenshot("ring");
});
