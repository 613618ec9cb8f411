// Testing a claim about the losing positions or starts.

import { Channel, isCancelled } from "./api.js";
import * as atlas from "./atlas.js";
import { failure, find, make, onSubmit, quoting } from "./dom.js";
import * as link from "./link.js";
import { textOf } from "./positions.js";

/** @import { Game } from "./api.js" */

const section = find("claims", HTMLElement);
const claim = find("claim", HTMLInputElement);
const about = find("about", HTMLSelectElement);
const cancel = find("claim-cancel", HTMLButtonElement);
const verdict = find("verdict", HTMLElement);
const channel = new Channel();

/** The value of `about` for the starts. No parameter can have this name. */
const STARTS = "the starts";

/** @type {Game | null} */
let game = null;

/** Takes back what was said of the claim. */
export function clear() {
  channel.cancel();
  cancel.hidden = true;
  verdict.replaceChildren();
}

/** @param {boolean} [scrolls] */
export async function check(scrolls = true) {
  if (!game || !claim.value.trim() || section.hidden) return;
  clear();
  cancel.hidden = false;
  verdict.replaceChildren(make("p", "note", "Testing…"));
  const [about_start, text] = [about.value === STARTS, claim.value];
  const parameter = about_start ? null : about.value || null;
  try {
    const result = await channel.call("check", { rules: game.rules, claim: text, about_start, parameter });
    const badge = make("span", `badge ${result.status}`, result.status);
    const lines = result.lines.map((line) => make("p", "", ...quoting(line)));
    verdict.replaceChildren(make("p", "", badge, " ", make("code", "", text)), ...lines);
    if (result.counterexample && !about.value) atlas.go(textOf(result.counterexample));
    if (scrolls) section.scrollIntoView({ block: result.counterexample && !about.value ? "start" : "nearest" });
  } catch (error) {
    if (isCancelled(error)) return;
    verdict.replaceChildren(make("p", "error", ...failure(error, check)));
  }
  cancel.hidden = true;
}

function suggest() {
  if (!game) return;
  const names = about.value === STARTS ? game.family : about.value ? [about.value] : game.names;
  const isList = game.collections[0] && !about.value;
  claim.placeholder = isList ? `even(sum(${names[0]}))` : `${names[0]} ${names[1] ? `== ${names[1]}` : "% 4 == 0"}`;
}

/** @param {Game | null} shown null while the rules cannot be read */
export function show(shown) {
  game = shown;
  clear();
  section.inert = !game;
  if (!game) return;
  about.replaceChildren(
    ...(game.kind === "board" ? [] : [new Option(game.kind === "heaps" ? "a single heap" : "a position", "")]),
    ...(game.family.length ? [new Option(`the start for ${game.family.join(", ")}`, STARTS)] : []),
    ...game.parameters.map((name) => new Option(`the game for any ${name}`, name)),
  );
  about.selectedIndex = Math.max(
    0,
    [...about.options].findIndex(({ value }) => value === link.get("about")),
  );
  section.hidden = about.length === 0;
  claim.value = link.get("claim") ?? "";
  suggest();
}

function edit() {
  clear();
  suggest();
  link.set({ claim: claim.value || null, about: about.value || null });
}

claim.addEventListener("input", edit);
about.addEventListener("change", edit);
cancel.addEventListener("click", clear);
onSubmit("claim-form", check);
