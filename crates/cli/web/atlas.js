// The positions of a game, on a map or in a catalogue, and the moves from the one that is picked.

import { Channel, isCancelled } from "./api.js";
import * as catalogue from "./catalogue.js";
import { button, failure, find, make, moveButton, onSubmit } from "./dom.js";
import * as link from "./link.js";
import * as map from "./map.js";
import * as play from "./play.js";
import { partsOf } from "./positions.js";

/** @import { Game, Turn } from "./api.js" */

const section = find("atlas", HTMLElement);
const panel = find("cell", HTMLElement);
const channel = new Channel();

/** @type {Game | null} */
let game = null;
/** The kind and the names of the last game. The view stays while they do. */
let outline = "";

/**
 * @param {Turn} turn
 * @param {string} whose
 */
function movesOf({ moves, complete }, whose) {
  const buttons = moves
    .toSorted((a, b) => Number(b.wins) - Number(a.wins))
    .map(({ label, to, wins }) => {
      const mark = wins ? "★ wins: " : wins === null ? "? " : "";
      return moveButton(wins ? "winning" : "", `${mark}${label} → ${to}`, () => go(to));
    });
  const heading = `${whose}${moves.length ? "" : ": none"}${complete ? "" : ": the list stops at the first 2,000"}`;
  return [make("p", "note", heading), make("div", "choices", ...buttons)];
}

/** @param {string | null} position */
async function inspect(position) {
  channel.cancel();
  const hadFocus = panel.contains(document.activeElement);
  // The panel keeps its height, so that the page does not jump.
  panel.style.minHeight = position ? `${panel.offsetHeight}px` : "";
  panel.replaceChildren();
  if (!game) return;
  if (position !== link.get("at")) link.set({ at: position });
  if (position === null) return;
  const shown = game;
  panel.append(make("p", "note", `Working on ${position}…`));
  try {
    const { text, verdict, turns } = await channel.call("cell", { rules: game.rules, position });
    const parts = turns[0].position;
    const drawing = shown.kind === "lists" && typeof parts !== "string" ? partsOf(shown, parts) : [];
    const lists = turns.flatMap((turn, i) => movesOf(turn, shown.partizan ? `${shown.players[i]}'s moves` : "Moves"));
    const start = button("", "Play from here", () => play.begin(text));
    panel.replaceChildren(make("div", "row", make("b", "grow", verdict), start), ...drawing, ...lists);
    if (hadFocus) start.focus({ preventScroll: true });
    if (shown.kind !== "lists") map.point(turns.flatMap((turn) => turn.moves));
  } catch (error) {
    if (isCancelled(error)) return;
    panel.replaceChildren(make("p", "error", ...failure(error, () => inspect(position))));
  }
  panel.style.minHeight = "";
}

/** @param {string} position which may lie off the map */
export function go(position) {
  if (!map.select(position)) inspect(position);
}

/** Drops the view, for rules that have nothing to do with it. */
export function reset() {
  outline = "";
  section.hidden = true;
}

/** @param {Game | null} shown null while the rules cannot be read */
export function show(shown) {
  game = null;
  inspect(null);
  section.inert = !shown;
  game = shown?.kind === "board" ? null : shown;
  const [isListed, before] = [game?.kind === "lists", outline];
  if (shown) {
    outline = String([shown.kind, shown.names]);
    section.hidden = !game;
    find("map-part", HTMLElement).hidden = isListed;
    find("catalogue-part", HTMLElement).hidden = !isListed;
  }
  map.show(isListed ? null : game, outline === before, inspect);
  catalogue.show(isListed ? game : null, inspect);
  const picked = link.get("at");
  if (game && picked && before && outline !== before) link.set({ at: null });
  else if (game && picked) go(picked);
}

onSubmit("look-form", () => {
  go(find("look", HTMLInputElement).value);
  panel.scrollIntoView({ block: "nearest" });
});
