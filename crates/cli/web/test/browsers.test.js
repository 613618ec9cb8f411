// The page that needs no server, in Chromium and in Firefox. Puppeteer drives these, since it takes a stock Firefox.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { FLAGS, TIMEOUT, pathOf, serveSite } from "./harness.js";

const SETTINGS = {
  chromium: (downloadPath) => ({
    executablePath: pathOf("CHROMIUM", "chromium"),
    args: [...FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    downloadBehavior: { policy: "allow", downloadPath },
  }),
  firefox: (folder) => ({
    browser: "firefox",
    executablePath: pathOf("FIREFOX", "firefox-esr"),
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": folder,
      "browser.download.alwaysOpenPanel": false,
    },
  }),
};

async function start(context, settings, hash = "") {
  const [server, folder] = [await serveSite(), mkdtempSync(join(tmpdir(), "lastmove-"))];
  context.after(server.close);
  const browser = await puppeteer.launch({ ...settings(folder), defaultViewport: { width: 1280, height: 900 } });
  context.after(() => browser.close().then(() => rmSync(folder, { recursive: true })));
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT);
  await page.goto(server.url + hash);

  const isShown = (selector, pattern) =>
    [...document.querySelectorAll(selector)].some((own) => own.checkVisibility() && own.textContent.match(pattern));
  const see = (selector, pattern) => page.waitForFunction(isShown, { polling: 50 }, selector, pattern);
  async function submit(selector, text) {
    await page.$eval(selector, (input) => input.select());
    await page.type(selector, text);
    await page.keyboard.press("Enter");
  }
  async function solve(name) {
    await page.select("#games", name);
    await see("#status", "proved");
  }
  return { server, folder, page, see, submit, solve };
}

for (const [name, settings] of Object.entries(SETTINGS)) {
  test(`${name} solves, tests a claim, plays and downloads`, async (context) => {
    const { folder, page, see, submit, solve } = await start(context, settings);
    await see("#theorem", "^Proved.*φ");
    await submit("#claim", "min(m, n) == floor(abs(m - n) * phi)");
    await see("#verdict", "^proved");
    await submit("#claim", "m == n");
    await see("#cell", "1, 1.: the player to move wins");

    for (const [game, lost] of [
      ["wythoff", "3, 5"],
      ["greedy-nim", "[1, 3, 3]"],
      ["cram", "2x4"],
    ]) {
      if (game !== "wythoff") await solve(game);
      await submit("#start", lost);
      await see("#turn", "Your move");
      for (let made = 2; await page.$("#choices button"); made += 2) {
        await page.click("#choices button");
        await see(`#log li:nth-child(${made})`, "lastmove");
      }
      await see("#turn", "lastmove wins");
    }

    await solve("cards");
    const report = join(folder, `${(await page.title()).match(/\w+/g).slice(0, -1).join("-").toLowerCase()}.html`);
    await page.click("#report-form button");
    const text = () => (existsSync(report) ? readFileSync(report, "utf8") : "");
    for (let waited = 0; waited < TIMEOUT && !text().includes("</html>"); waited += 100) await sleep(100);
    assert.match(text(), /<h2>Answer<\/h2>/);
  });

  test(`${name} shows progress, cancels, and works offline`, async (context) => {
    const rules = "piles n\nmove n - k^2 for k in 1..sqrt(n)";
    const { server, page, see, solve } = await start(context, settings, `#${new URLSearchParams({ rules })}`);
    await see("#stage", ".");
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    server.close();
    await page.click("#cancel");
    assert.deepEqual(await page.$$eval("#progress, #solution", (all) => all.map(({ hidden }) => hidden)), [true, true]);
    await solve("kayles");
    await page.reload();
    await see("#theorem", "period 12");
  });
}
