// What the tests share. LASTMOVE is the binary's path, and SITE the folder of the page that needs no server.
// CHROMIUM and FIREFOX may give the browsers' paths. If SCREENSHOTS names a folder, pictures of the page are left in it.
// PATIENCE is the seconds for which a test waits for each thing that it expects.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const { LASTMOVE = "lastmove", SITE, SCREENSHOTS, PATIENCE = 60 } = process.env;
export const TIMEOUT = 1000 * PATIENCE;
export const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export const pathOf = (setting, name) =>
  process.env[setting] ?? execFileSync("which", [name], { encoding: "utf8" }).trim();

export const launch = (...flags) =>
  chromium.launch({ executablePath: pathOf("CHROMIUM", "chromium"), args: [...FLAGS, ...flags] });

export async function serveBinary() {
  const server = spawn(LASTMOVE, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  const { url } = JSON.parse(await once(server.stdout, "data"));
  return { url, close: () => server.kill() };
}

/** A plain file server, with the site in a folder below its root. It does not know the type of WebAssembly. */
export async function serveSite() {
  const served = new Map();
  const server = createServer(async (request, response) => {
    const path = request.url.replace(/\/$/, "/index.html").match(/^\/games\/((?:vendor\/)?\w+\.\w+)$/)?.[1];
    const body = path && (await readFile(join(SITE, path)).catch(() => null));
    if (!body) return response.writeHead(404).end();
    served.set(path, body);
    response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/games/`, served, close };
}

/** Runs `body` on a new page, which must throw nothing and ask no other site for anything. */
export async function visit(browser, url, body, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  const trouble = [];
  page.setDefaultTimeout(TIMEOUT);
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => /Content.Security/i.test(message.text()) && trouble.push(message.text()));
  page.on("request", (own) => own.url().startsWith("http") && !own.url().startsWith(url) && trouble.push(own.url()));

  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const rules = async () => (await page.locator("#rules .cm-line").allTextContents()).join("\n");
  const log = () => page.locator("#log li").allTextContents();

  async function open(rules) {
    await page.goto("about:blank");
    await page.goto(`${url}#${new URLSearchParams({ rules })}`);
  }

  async function screenshot(name) {
    if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage: true });
  }

  async function pick(name) {
    if (!page.url().startsWith(url)) await open("");
    await page.selectOption("#games", name);
    await see("#play");
  }

  /** The place of a cell on a map that has not been moved, and shows `columns` of them. */
  async function place(column, row, columns) {
    await see("#map");
    const { width, height } = await page.locator("#map").boundingBox();
    const side = Math.floor((width - 72) / columns);
    return { x: 46 + (column + 0.5) * side, y: height - 22 - (row + 0.5) * side };
  }
  const clickCell = async (...cell) => page.click("#map", { position: await place(...cell) });

  async function submit(selector, text) {
    await page.fill(selector, text);
    await page.press(selector, "Enter");
  }

  async function begin(start) {
    await submit("#start", start);
    await see("#hint:enabled");
  }

  async function download() {
    const [file] = await Promise.all([page.waitForEvent("download"), page.click("#report-form button")]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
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

  try {
    await body({ page, see, open, rules, log, screenshot, pick, place, clickCell, submit, begin, download, playOut });
    assert.deepEqual(trouble, []);
  } catch (error) {
    await screenshot("failure");
    throw trouble.length ? new Error(trouble.join("\n"), { cause: error }) : error;
  } finally {
    await context.close();
  }
}
