// Drives the page in headless Chromium. LASTMOVE is the binary's path, and CHROMIUM the browser's.
// If SCREENSHOTS names a folder, pictures of the page are left in it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";

const { LASTMOVE = "lastmove", CHROMIUM, SCREENSHOTS } = process.env;
const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

let server, url, browser, page, trouble;

before(async () => {
  server = spawn(LASTMOVE, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  ({ url } = JSON.parse(await once(server.stdout, "data")));
  const executablePath = CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: FLAGS });
});

after(async () => {
  server?.kill();
  await browser?.close();
});

beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(60_000);
  trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(trouble, []);
});

const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const open = (rules) => page.goto(`${url}#${new URLSearchParams({ rules })}`);

async function screenshot(name) {
  if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage: true });
}

async function pickGame(name) {
  await page.goto(url);
  await page.selectOption("#games", name);
  await see("#status:visible", "proved");
}

/** Clicks a cell of a map that has not been moved, and shows `columns` of them. */
async function clickCell(column, row, columns) {
  const { width, height } = await page.locator("#map").boundingBox();
  const side = Math.floor((width - 72) / columns);
  await page.click("#map", { position: { x: 46 + (column + 0.5) * side, y: height - 22 - (row + 0.5) * side } });
}

/** Makes a move by `move` until the game is over, and gives the last message. */
async function playOut(move) {
  for (;;) {
    await see("#turn", /Your move|wins?\.$/);
    const message = await page.textContent("#turn");
    if (!message.endsWith("Your move.")) return message;
    const made = await page.locator("#log li").count();
    await move();
    await page.locator("#log li").nth(made).waitFor();
  }
}

test("rules are edited, solved, explored and played to the end", async () => {
  await pickGame("wythoff");
  await page.fill("#rules", "piles n\nmove n - k for k in 1..limt");
  await see("#faults .error", "Line 2");
  assert.equal(await page.textContent("#marks mark"), "limt");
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
});

test("the map is worked by keyboard and mouse, claims are tested, and the report is saved", async () => {
  await pickGame("wythoff");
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
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Download the report")]);
  assert.equal(download.suggestedFilename(), "wythoff-s-game.tex");
  assert.match(await readFile(await download.path(), "utf8"), /\\section\*\{Answer\}/);
});

test("a search shows its progress and is cancelled", async () => {
  await open("piles n\nmove n - k^2 for k in 1..sqrt(n)");
  await see("#stage", /./);
  await page.click("#cancel");
  await page.locator("#progress").waitFor({ state: "hidden" });
  assert.ok(await page.isHidden("#solution"));
  assert.equal(await page.textContent("#faults"), "");
});

test("heaps are won by following the hints", async () => {
  await pickGame("kayles");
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

test("a board is played by its cells", async () => {
  await pickGame("domineering");
  await page.fill("#start", "..../....");
  await page.click("text=New game");
  await page.getByLabel("b2: empty").click();
  await see("#log li", "You: b1 b2");
  await see("#log li", "lastmove");
  await screenshot("domineering");
  assert.match(await playOut(() => page.click("#choices button")), /lastmove wins\.$/);
});

test("the page fits a phone", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await pickGame("last-stone-split");
  await clickCell(9, 12, 31);
  await page.click("text=Play from here");
  await see("#turn", "Your move");
  await screenshot("phone");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("titles and labels stay text", async () => {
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
