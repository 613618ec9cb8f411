// Ways in which a page loses work, says something stale, or does what was not meant.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, serveBinary, visit } from "./harness.js";

const [server, browser] = await Promise.all([serveBinary(), launch()]);
after(() => Promise.all([server.close(), browser.close()]));
const check = (name, body) => test(name, () => visit(browser, server.url, body));

const TAKE = "piles n\nmove n - k for k in 1..3";
const FAMILY = "param k = 3\npiles n\nmove n - j for j in 1..k";
const NIM = "piles m, n\nmove (m - k, n) for k in 1..m\nmove (m, n - k) for k in 1..n";

/** Holds back the calls of a name, until the function that it gives is called. */
async function hold(page, name) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/api/${name}`, (route) => released.then(() => route.continue()).catch(() => {}));
  return release;
}

const isInWindow = (page, selector) =>
  page.waitForFunction((selector) => {
    const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
    return top >= -1 && bottom <= innerHeight + 1 && bottom > top;
  }, selector);

/** Waits until at least `least` pixels of the map have a colour. */
const hasInk = (page, rgb, least = 1) =>
  page.waitForFunction(
    ([rgb, least]) => {
      const map = document.querySelector("#map");
      const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
      return data.filter((_, i) => i % 4 === 0 && rgb.every((value, j) => data[i + j] === value)).length >= least;
    },
    [rgb, least],
  );

check("typed rules survive another game, Back and a reload", async ({ page, see, open, rules, pick }) => {
  await open("piles n");
  await page.fill("#rules", TAKE);
  await pick("kayles");
  await page.focus("#rules");
  await page.keyboard.press("Control+z");
  assert.equal(await rules(), TAKE);
  await pick("wythoff");
  await page.goBack();
  await see("#rules", "1..3");
  await page.focus("#rules");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\nmove n - 7");
  await page.reload();
  await see("#rules", "move n - 7");
});

check(
  "a game in progress survives a wrong start, an edit and a reload",
  async ({ page, see, open, log, submit, begin }) => {
    await open(TAKE);
    await begin("22");
    await submit("#move", "21");
    await see("#log", "lastmove");
    const played = await log();
    await submit("#start", "2,2,x");
    await see("#turn.error");
    assert.deepEqual(await log(), played);
    await page.focus("#rules");
    await page.keyboard.press("Control+End");
    await page.keyboard.type(" ");
    await see("#play:not([inert]) #turn", "Your move");
    assert.deepEqual(await log(), played);
    await page.reload();
    await see("#turn", "Your move");
    assert.deepEqual(await log(), played);

    await page.fill("#rules", "piles n\nmove n - 2");
    await see("#turn", "do not allow move 1");
    await page.fill("#rules", TAKE);
    await see("#turn", "Your move");
    assert.deepEqual(await log(), played);
  },
);

check(
  "a link carries the game, the parameter, the claim and the picked position",
  async ({ page, see, open, pick, submit }) => {
    await pick("take-1-2-3");
    await page.reload();
    await page.locator('option[value="take-1-2-3"]:checked').waitFor({ state: "attached" });
    await open(FAMILY);
    await page.selectOption("#family", "k");
    await submit("#claim", "4 divides n");
    await submit("#look", "9");
    await page.click("#share");
    const link = page.url();
    await page.goto("about:blank");
    await page.goto(link);
    await see("#theorem:visible", /k\s\+\s1/);
    await see("#verdict", "proved");
    await see("#cell", "9: the player to move wins");
  },
);

check("a verdict quotes its claim, and goes when that changes", async ({ page, see, open, submit }) => {
  await open(TAKE);
  await submit("#claim", "4 divides n");
  await see("#verdict", "proved 4 divides n");
  await page.keyboard.type(" + 1");
  assert.equal(await page.textContent("#verdict"), "");
});

check("a cancelled search leaves no solution, and a download can be cancelled", async ({ page, see, open }) => {
  await open(FAMILY);
  await see("#status:visible", "proved");
  await hold(page, "report");
  await page.click("#report-form button");
  await page.click("#report-cancel");
  assert.equal(await page.textContent("#report-note"), "");
  await hold(page, "solve");
  await page.selectOption("#family", "k");
  await page.click("#cancel");
  assert.ok(await page.isHidden("#solution"));
});

check("the panel never shows a position that is not the picked one", async ({ page, see, open, clickCell }) => {
  await open(TAKE);
  await clickCell(2, 0, 20);
  await see("#cell", "2: the player");
  const release = await hold(page, "cell");
  await clickCell(3, 0, 20);
  assert.equal(await page.textContent("#cell"), "Working on 3…");
  release();
  await see("#cell", "3: the player");
});

check("changing side changes who plays", async ({ page, see, pick, begin }) => {
  await pick("domineering");
  await begin("3x3");
  await page.selectOption("#side", "1");
  await see("#log li", /lastmove: (.)\d \1\d/);
  await see("#choices button", /.(\d) .\1/);
});

check(
  "any slice can be seen, and the view and the picked cell stay",
  async ({ page, see, open, clickCell, submit }) => {
    await open("piles a, b, c\nmove (a - 1, b, c)\nmove (a, b - 1, c)\nmove (a, b, c - 1)");
    await submit("#look", "45, 3, 1");
    await see("#cell", "(45, 3, 1): the player to move wins");
    await page.fill("#slices input", "2000");
    await see("#cell", "(45, 3, 2000): the player to move loses");
    await clickCell(20, 0, 31);
    await see("#cell", /\(3[45], 0, 2000\)/);
    for (let i = 0; i < 3; i++) await page.click("#zoom-in");
    await hasInk(page, [43, 143, 208], 150);
    await page.fill("#slices input", "-1");
    await see("#slices", "still has 2000");
  },
);

check("the map has the draws that the theorem proves", async ({ page, see, open }) => {
  await open("piles m, n\nmove (m - 1, n + 2)\nmove (m + 1, n - 1)\nmove (m - 2, n)");
  await see("#key", "D: a draw");
  assert.doesNotMatch(await page.textContent("#key"), /not settled/);
});

check("a double click, or the two cells of a move, make one move", async ({ page, see, open, log, pick, begin }) => {
  await open(TAKE);
  await begin("22");
  await page.dblclick("#choices button", { delay: 80 });
  await see("#turn", "lastmove:");
  assert.equal((await log()).length, 2);

  await pick("toads-and-frogs");
  await begin("TT..FF");
  await page.getByLabel("b1: T").click();
  assert.deepEqual(await log(), []);
  await page.getByLabel("c1: empty").click();
  await see("#turn", "lastmove:");
  assert.equal((await log()).length, 2);
});

check("a hint shows that it is busy, and waits for a move", async ({ page, see, open, begin }) => {
  await open(TAKE);
  await begin("22");
  const release = await hold(page, "move");
  await page.click("#hint");
  await see("#turn", "Looking");
  await page.click("#choices button");
  assert.ok(await page.isDisabled("#hint"));
  release();
  await see("#log", "lastmove");
});

check("a size is a board, and each player's dominoes have a colour", async ({ page, see, pick, begin }) => {
  await pick("domineering");
  await begin("8x8");
  assert.equal(await page.locator(".board button").count(), 64);
  await begin("4x4");
  await page.click("#choices button");
  await see("#turn", "lastmove:");
  await page.mouse.move(0, 0);
  const colours = await page.$$eval(".board .filled", (cells) => cells.map((own) => getComputedStyle(own).background));
  assert.deepEqual([colours.length, new Set(colours).size], [4, 2]);
});

check("moves on the same cells can be told apart and chosen", async ({ page, see, open, begin }) => {
  await open('board 1 x 3\nmove "." -> "S"\nmove "." -> "O"');
  await begin("...");
  await page.getByLabel("b1: empty").click();
  assert.deepEqual(await page.locator("#choices button").allTextContents(), ["S on b1", "O on b1"]);
  await page.click("text=O on b1");
  await see('[aria-label="b1: O"]');
});

check("a move can be typed as the page spells it", async ({ page, see, pick, submit, begin }) => {
  for (const [name, start] of [
    ["kayles", "12"],
    ["wythoff", "9, 12"],
    ["greedy-nim", "[3, 4]"],
  ]) {
    await pick(name);
    await begin(start);
    const spelling = await page.locator("#choices button").last().textContent();
    await submit("#move", spelling);
    await see("#log", `You: ${spelling}`);
  }
  await pick("kayles");
  await begin("12");
  await submit("#move", "12 → 5, 6");
  await see("#log", "You:");
});

check(
  "whatever failed while the server was away can be asked for again",
  async ({ page, see, open, rules, submit }) => {
    let away = /./;
    await page.route("**/api/*", (route) => (away.test(route.request().url()) ? route.abort() : route.continue()));
    await open(TAKE);
    await see("#faults .error code", "lastmove serve");
    assert.equal(await rules(), TAKE);
    away = /map$/;
    await page.click("#solve");
    await see("#status:visible", "proved");
    assert.equal(await page.textContent("#faults"), "");
    await page.locator("option[value=kayles]").waitFor({ state: "attached" });
    await see("#map-note button");
    away = /move$/;
    await page.click("#map-note button");
    await see("#key", "P: the player");
    await page.selectOption("#first", "lastmove");
    await submit("#start", "22");
    await see("#turn button");
    away = /^$/;
    await page.click("#turn button");
    await see("#log", "lastmove: take 2");

    await page.route("**/api/solve", (route) => route.fulfill({ status: 503, body: "Busy." }), { times: 1 });
    await page.click("#solve");
    await page.click("#faults button");
    await see("#status:visible", "proved");
    assert.equal(await page.textContent("#faults"), "");
  },
);

check("a counterexample and a new game come into the window", async ({ page, see, open, submit }) => {
  await page.setViewportSize({ width: 800, height: 700 });
  await open(NIM);
  await see("#status:visible", "proved");
  await submit("#claim", "m == 2 * n");
  await see("#verdict", "refuted");
  await isInWindow(page, "#verdict");
  await page.click("text=Play from here");
  await see("#turn", "Your move");
  await isInWindow(page, "#turn");
  await isInWindow(page, "#table");
});

check(
  "a winning move is ringed among R cells, and long labels are whole",
  async ({ page, see, open, clickCell, submit }) => {
    await open("piles m, n\nplayers Left, Right\nLeft move (m - 1, n)\nRight move (m, n - 1)");
    await clickCell(3, 12, 31);
    await see("#cell .winning");
    await hasInk(page, [0, 122, 61], 30);

    await open(TAKE);
    await page.fill("#slices input", "500");
    await submit("#look", "499999");
    await see("#cell", "499999");
    await hasInk(page, [43, 143, 208]);
    const edge = await page.$eval("#map", (map) =>
      map.getContext("2d").getImageData(0, 0, 1, map.height).data.some(Boolean),
    );
    assert.equal(edge, false);
  },
);

check("a cut list of moves and a repeated position are named", async ({ page, see, open, begin }) => {
  await open("piles n\nmove n - k for k in 1..n");
  await begin("3000");
  await see("#more", "2,000");
  await open("piles n\nwhere n <= 1\nmove 1 - n");
  await begin("1");
  assert.ok(await page.isHidden("#more"));
  await page.click("#choices button");
  await see("#turn", "repeated: play that goes on for ever is a draw");
});

check("a claim can be about the starts", async ({ page, see, open, submit }) => {
  await open(`${NIM}\nstart (k, 2 * k) for k in 0..`);
  await page.selectOption("#about", "the starts");
  await submit("#claim", "k == 0");
  await see("#verdict .proved");
});

check("backticks are code in errors, and text in labels", async ({ page, see, open, clickCell }) => {
  await open("piles n\nmove n - limt");
  await see("#faults code", "limt");
  assert.doesNotMatch(await page.textContent("#faults"), /`/);
  await open('piles n\nmove "an `ask` and k more" n - k for k in 1..3');
  await see("#status:visible", "proved");
  await clickCell(3, 0, 20);
  await see("#cell", "an `ask` and 3 more");
  assert.match(await page.textContent("#theorem"), /an `ask` and .* more/);
});
