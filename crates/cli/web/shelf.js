// The menu of games: the user's own, which the browser keeps as they are typed, and the examples by topic.

import { find, make } from "./dom.js";
import { keep, recall } from "./storage.js";

/** @import { Example } from "./api.js" */

const menu = find("games", HTMLSelectElement);
const forget = find("forget", HTMLButtonElement);

/** @type {Example[]} */
let examples = [];
/** The rules behind each value of the menu. @type {Map<string, string>} */
let offered = new Map();
let present = "";

/** The user's games, from the last that was changed. A game is known by its text. */
export const own = () => recall("localStorage", "games");

/** @param {string} rules */
function nameOf(rules) {
  const lines = rules.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  return (rules.match(/^game\s+"(.+)"/m)?.[1] ?? lines.slice(0, 2).join("; ")).slice(0, 50) || "Untitled";
}

/** @param {string} [rules] those in the editor */
export function show(rules = present) {
  present = rules;
  const mine = own().map((source, i) => ({ name: `own ${i}`, title: nameOf(source), source, topic: "Your games" }));
  const all = [...mine, ...examples];
  const groups = [...new Set(all.map(({ topic }) => topic))].map((label) => {
    const options = all.filter(({ topic }) => topic === label).map(({ name, title }) => new Option(title, name));
    return Object.assign(make("optgroup", "", ...options), { label });
  });
  offered = new Map(all.map(({ name, source }) => [name, source]));
  menu.replaceChildren(new Option("Pick a game…", ""), ...groups);
  menu.value = all.findLast(({ source }) => source === rules)?.name ?? "";
  forget.hidden = !own().includes(rules);
}

/** @param {Example[]} all */
export function stock(all) {
  examples = all;
  show();
}

/**
 * Keeps the rules that were typed.
 * @param {string} rules
 * @param {boolean} isRevision whether they take the place of the rules before them
 */
export function save(rules, isRevision) {
  const others = own().filter((text) => text !== rules && !(isRevision && text === present));
  const isOwn = rules.trim() && !examples.some(({ source }) => source === rules);
  find("unkept", HTMLElement).hidden = keep("localStorage", "games", isOwn ? [rules, ...others] : others);
  show(rules);
}

/** @param {(rules: string) => void} open */
export function onPick(open) {
  menu.addEventListener("change", () => (menu.value ? open(offered.get(menu.value) ?? present) : show()));
}

forget.addEventListener("click", () => {
  const others = own().filter((text) => text !== present);
  keep("localStorage", "games", others);
  show();
  menu.focus();
});
addEventListener("storage", () => show());
