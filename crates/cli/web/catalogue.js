// The small positions of a game of lists, each in the colour of its outcome.

import { Channel, isCancelled } from "./api.js";
import { button, failure, find } from "./dom.js";
import { INKS, showKey } from "./key.js";

/** @import { Game } from "./api.js" */

const largest = find("largest", HTMLInputElement);
const longest = find("longest", HTMLInputElement);
const onlyLosing = find("only-losing", HTMLInputElement);
const list = find("catalogue", HTMLElement);
const note = find("map-note", HTMLElement);
const channel = new Channel();

/** @type {Game | null} */
let game = null;
/** @type {(position: string) => void} */
let onPick = () => {};

async function refresh() {
  channel.cancel();
  list.replaceChildren();
  if (!game) return;
  const fault = [largest, longest].find(({ validity }) => !validity.valid);
  note.textContent = fault ? `Give a whole number from ${fault.min} to ${fault.max}.` : "Computing…";
  if (fault) return;
  try {
    const question = { rules: game.rules, max: [largest.valueAsNumber], length: longest.valueAsNumber };
    const { positions, complete } = await channel.call("positions", question);
    const shown = positions.filter(({ outcome }) => outcome === "P" || !onlyLosing.checked);
    const chips = shown.map(({ text, outcome }) => {
      const chip = button(outcome, `${text} ${outcome}`, () => onPick(text));
      chip.style.background = `rgb(${INKS[outcome].join(" ")})`;
      chip.style.color = /[PR]/.test(outcome) ? "#fff" : "";
      return chip;
    });
    list.replaceChildren(...chips);
    showKey(game, shown.map(({ outcome }) => outcome).join(""));
    note.textContent = complete ? "" : `Only the first ${positions.length} positions were looked at.`;
    if (complete && shown.length === 0) note.textContent = "There is no such position within these bounds.";
  } catch (error) {
    if (!isCancelled(error)) note.replaceChildren(...failure(error, refresh));
  }
}

/**
 * @param {Game | null} shown
 * @param {typeof onPick} listener
 */
export function show(shown, listener) {
  [game, onPick] = [shown, listener];
  refresh();
}

for (const input of [largest, longest, onlyLosing]) input.addEventListener("input", refresh);
