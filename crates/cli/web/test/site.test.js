// The page that needs no server, from a plain file server: its size, its memory, and touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, serveSite, visit } from "./harness.js";

function check(name, start, body, options) {
  test(name, async (context) => {
    const server = await serveSite();
    context.after(server.close);
    const browser = await start();
    context.after(() => browser.close());
    await visit(browser, server.url, (tools) => body({ server, context, ...tools }), options);
  });
}

check("the first load is at most 3 MB, compressed", launch, async ({ server, context, page, see }) => {
  await page.goto(server.url);
  await see("#status:visible", "proved");
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  const size = [...server.served.values()].reduce((sum, body) => sum + gzipSync(body).length, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(server.served.has("lastmove.wasm") && size <= 3_000_000, `${size} bytes`);
});

const cramped = () => launch("--js-flags=--wasm-max-mem-pages=768");
check(
  "running out of memory gives a message, and loses no rules",
  cramped,
  async ({ page, see, open, rules, pick }) => {
    const greedy = 'board 6 x 7\nplayers A, B\nA move ".." -> "##"\nB move "./." -> "#/#"\nplay misere';
    await open(greedy);
    await see("#faults .error", "more memory");
    assert.equal(await rules(), greedy);
    assert.ok(await page.isHidden("#progress"));
    await pick("cards");
    await see("#status:visible", "proved");
  },
);

const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
check(
  "fingers pick, pinch and play",
  launch,
  async ({ server, page, see, place, pick, begin }) => {
    await page.goto(server.url);
    await see("#status:visible", "proved");
    const position = await place(8, 13, 31);
    await page.tap("#map", { position });
    await see("#cell", "(8, 13): the player to move loses");

    // One finger rests on (0, 1). The other moves from halfway to the picked cell, and takes (4, 7) along.
    const [box, corner] = [await page.locator("#map").boundingBox(), await place(0, 1, 31)];
    const fingers = (spread) =>
      [0, spread].map((part, id) => ({
        id,
        x: box.x + corner.x + part * (position.x - corner.x),
        y: box.y + corner.y + part * (position.y - corner.y),
      }));
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(0.5) });
    for (const spread of [0.75, 1]) {
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(spread) });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.tap("#map", { position });
    await see("#cell", "(4, 7): the player to move loses");

    await pick("domineering");
    await begin("3x3");
    for (const cell of ["b1", "b2"]) await page.getByLabel(`${cell}: empty`).tap();
    await see("#log", "You: b1 b2");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  phone,
);
