// Prints how long the page that needs no server takes to solve the games that are named, beside the command.
// Usage: node benchmark.js RUNS GAME...

import { execFileSync } from "node:child_process";
import { launch, serveSite } from "./harness.js";

const [runs, ...games] = process.argv.slice(2);
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function natively(game) {
  const start = performance.now();
  execFileSync(process.env.LASTMOVE ?? "lastmove", ["solve", game, "--threads", "1"]);
  return performance.now() - start;
}

/** Each solution is of another text, so that nothing is remembered. */
async function inWorker([game, run]) {
  const { send } = await import("./transport.js");
  const call = async (name, question) => (await send(name, question, new AbortController().signal, () => {})).result;
  const rules = `${(await call("games", {})).find(({ name }) => name === game).source}# ${run}`;
  const start = performance.now();
  const { status } = await call("solve", { rules });
  if (status !== "proved") throw new Error(`${game} is ${status}`);
  return performance.now() - start;
}

const [server, browser] = await Promise.all([serveSite(), launch()]);
const page = await browser.newPage();
await page.goto(`${server.url}#rules=`);
await page.locator("option[value=wythoff]").waitFor({ state: "attached" });
console.log("| `solve` | natively, ms | in Chromium, ms | ratio | the first time, ms |\n|---|---|---|---|---|");
const sums = [0, 0, 0];
const row = (name, [native, web, first]) =>
  console.log(
    `| ${name} | ${native.toFixed(1)} | ${web.toFixed(1)} | ${(web / native).toFixed(2)} | ${first.toFixed(1)} |`,
  );
for (const game of games) {
  const [native, web] = [[], []];
  for (let run = 0; run <= runs; run++) {
    web.push(await page.evaluate(inWorker, [game, run]));
    native.push(natively(game));
  }
  const times = [median(native.slice(1)), median(web.slice(1)), web[0]];
  times.forEach((time, i) => (sums[i] += time));
  row(game, times);
}
row("all", sums);
await browser.close();
server.close();
