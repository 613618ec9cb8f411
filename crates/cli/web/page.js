// The rules, and what follows from them: each change is read, and handed to the other parts of the page.

import { Channel, Refusal, describe, isCancelled } from "./api.js";
import * as atlas from "./atlas.js";
import * as claims from "./claims.js";
import { button, download, failure, find, make, quoting } from "./dom.js";
import { Editor } from "./editor.js";
import * as link from "./link.js";
import * as play from "./play.js";
import * as shelf from "./shelf.js";
import * as solution from "./solution.js";

/** @import { Example, Fault, Game } from "./api.js" */

/** Milliseconds without typing, after which the rules are read. */
const PAUSE = 300;
/** The example that a new user sees. */
const FIRST = "wythoff";

const family = find("family", HTMLSelectElement);
const faults = find("faults", HTMLElement);
const editor = new Editor(edit, solve);
const parsing = new Channel();

/** The rules in the editor, once they are read without an error. @type {Game | null} */
let game = null;
let typing = 0;
/** @type {Promise<Example[]> | null} */
let stocking = null;

/** Fetches the examples and the language, until that has worked once. */
function stock() {
  const calls = () => Promise.all([new Channel().call("games", {}), new Channel().call("language", {})]);
  return (stocking ??= calls().then(
    ([examples, language]) => {
      shelf.stock(examples);
      editor.teach(language);
      return examples;
    },
    (error) => {
      stocking = null;
      throw error;
    },
  ));
}

/**
 * Marks faults in the text, and lists them under it.
 * @param {Fault[]} all
 * @param {"error" | "warning"} level
 */
function showFaults(all, level) {
  editor.mark(all, level);
  const items = all.map((fault) => {
    const place = fault.line ? [button("link", `Line ${fault.line}`, () => editor.focus(fault)), ": "] : [];
    return make("p", level, ...place, ...quoting(describe(fault)));
  });
  faults.replaceChildren(...items);
}

/**
 * @param {() => Promise<unknown>} work
 * @returns {Promise<void>}
 */
async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof Refusal) showFaults([error.fault], "error");
    else if (!isCancelled(error)) faults.replaceChildren(make("p", "error", ...failure(error, () => attempt(work))));
  }
}

/** @param {Game | null} shown */
function show(shown) {
  game = shown;
  showFaults(game?.warnings ?? [], "warning");
  claims.show(game);
  atlas.show(game);
  play.show(game);
}

/** Drops everything that was said about the rules as they were. */
function forget() {
  clearTimeout(typing);
  parsing.cancel();
  solution.clear();
  show(null);
}

async function read() {
  clearTimeout(typing);
  const rules = editor.text;
  // The page is of use without them, and the next reading asks again.
  stock().catch(() => {});
  if (!rules.trim()) return;
  const parsed = { ...(await parsing.call("parse", { rules })), rules };
  document.title = parsed.title ? `${parsed.title} · lastmove` : "lastmove";
  family.hidden = parsed.parameters.length === 0;
  family.replaceChildren(
    new Option(parsed.kind === "board" ? "this board" : "as written", ""),
    ...parsed.parameters.map((name) => new Option(`for every ${name}`, name, false, name === link.get("for"))),
  );
  show(parsed);
}

/** Solves the rules in the editor, once they have been read. */
async function readAndSolve() {
  if (!game) await read();
  if (!game) return;
  showFaults(game.warnings, "warning");
  await solution.solve(game, family.value || null);
}

function solve() {
  link.flush();
  attempt(readAndSolve);
}

/**
 * @param {string} rules
 * @param {boolean} isRevision
 */
function edit(rules, isRevision) {
  link.set({ rules });
  shelf.save(rules, isRevision);
  // The editor takes no change while it reports one.
  queueMicrotask(() => {
    forget();
    typing = setTimeout(() => attempt(read), PAUSE);
  });
}

/** Shows what the link holds: by default the user's last game, or else an example. */
async function open() {
  const rules = link.get("rules") ?? shelf.own()[0] ?? (await stock()).find(({ name }) => name === FIRST)?.source ?? "";
  if (link.get("rules") === null) link.set({ rules });
  editor.text = link.get("rules") ?? "";
  shelf.show(editor.text);
  forget();
  atlas.reset();
  play.reset();
  await read();
  claims.check(false);
  await readAndSolve();
}

/** @param {string} rules */
function change(rules) {
  link.push(rules);
  attempt(open);
}

function follow() {
  link.read();
  attempt(open);
}

async function copyLink() {
  link.flush();
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  const note = find("link-note", HTMLElement);
  note.textContent = copied ? "Copied." : "Copy the address from the browser's bar: it holds everything.";
  setTimeout(() => note.replaceChildren(), 5000);
}

shelf.onPick(change);
family.addEventListener("change", () => {
  link.set({ for: family.value || null });
  solve();
});
find("solve", HTMLElement).addEventListener("click", solve);
find("new", HTMLElement).addEventListener("click", () => {
  change("");
  editor.focus();
});
find("save", HTMLElement).addEventListener("click", () => download(game?.title, "game", editor.text));
find("share", HTMLElement).addEventListener("click", copyLink);
addEventListener("hashchange", follow);
follow();
