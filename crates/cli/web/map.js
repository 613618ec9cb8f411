// The map of a game of piles or heaps.
// Two piles are the two axes, further piles choose a slice, and a single pile is wrapped in rows.

import { Channel, Refusal, isCancelled } from "./api.js";
import { Grid } from "./canvas.js";
import { failure, find, make } from "./dom.js";
import { INKS, showKey } from "./key.js";

/** @import { Choice, Game, Results } from "./api.js" */
/** @import { Point } from "./canvas.js" */

const SIDE = 1024;
const LAST_SLICE = 2 ** 32 - 1;
const RAMP = [
  [253, 245, 216],
  [240, 176, 60],
  [184, 68, 0],
];

const grid = new Grid(find("map", HTMLCanvasElement));
const grundy = find("grundy", HTMLInputElement);
const slices = find("slices", HTMLElement);
const note = find("map-note", HTMLElement);
const mapping = new Channel();

/** @type {Game | null} */
let game = null;
/** The row length of a single pile, or the sizes of the piles after the second. @type {number[]} */
let settings = [];
/** @type {(Results["map"] & {side: number, largest: number, lettered: boolean}) | null} */
let table = null;
/** The side of the largest table that has been asked for. */
let wanted = 0;
/** Told the position that is picked, or that none is. @type {(position: string | null) => void} */
let onPick = () => {};

const isWrapped = () => game?.names.length === 1;

/** @param {Point} cell */
function positionOf([x, y]) {
  return isWrapped() ? [y * settings[0] + x] : [x, y, ...settings];
}

/**
 * @param {number[]} position
 * @returns {Point}
 */
function cellOf([first, second]) {
  return isWrapped() ? [first % settings[0], Math.floor(first / settings[0])] : [first, second];
}

/** @param {number} value */
function shade(value) {
  if (value === 0) return INKS.P;
  const part = (2 * (value - 1)) / Math.max(1, (table?.largest ?? 1) - 1);
  const stop = part > 1 ? 1 : 0;
  return RAMP[stop].map((from, i) => from + (RAMP[stop + 1][i] - from) * (part - stop));
}

/**
 * @param {number} x
 * @param {number} y
 */
function cell(x, y) {
  if (!table || y >= table.side || (!isWrapped() && x >= table.side)) return null;
  const index = isWrapped() ? y * settings[0] + x : x * table.side + y;
  const value = table.values?.[index];
  if (typeof value === "number") return { rgb: shade(value), text: String(value) };
  const letter = table.letters[index];
  return { rgb: INKS[letter], text: table.lettered && letter !== "N" ? letter : "" };
}

function explain() {
  if (!table?.values) return showKey(game, table?.letters ?? "");
  const values = [...new Set([0, Math.min(1, table.largest), table.largest])];
  const shades = values.map((n) => ({ rgb: shade(n), words: n ? String(n) : "Grundy value 0 (losing)" }));
  showKey(game, table.letters.replace(/[PN]/g, ""), shades);
}

/**
 * Fetches a table that reaches the view's far corner, unless one has been asked for.
 * @param {Point} corner
 */
async function cover([x, y]) {
  const side = 2 ** Math.ceil(Math.log2(Math.max(isWrapped() ? 0 : x, y, 32)));
  if (!game || side <= wanted) return;
  wanted = side;
  const [min, max] = isWrapped()
    ? [[0], [side * settings[0] - 1]]
    : [
        [0, 0, ...settings],
        [side - 1, side - 1, ...settings],
      ];
  note.textContent = "Computing…";
  try {
    const result = await mapping.call("map", { rules: game.rules, min, max, grundy: grundy.checked });
    const largest = result.values?.reduce((/** @type {number} */ a, b) => Math.max(a, b ?? 0), 0) ?? 0;
    table = { ...result, side, largest, lettered: /[LRD?]/.test(result.letters) };
    note.textContent = "";
    explain();
    grid.redraw();
  } catch (error) {
    if (isCancelled(error)) return;
    note.replaceChildren(
      error instanceof Refusal ? "The map ends here: " : "",
      ...failure(error, grid.redraw.bind(grid)),
    );
    if (!(error instanceof Refusal)) wanted = 0;
  }
}

/** @param {string} text a position */
const numbersOf = (text) => (text.match(/\d+/g) ?? []).map(Number);

/**
 * The cell of a position, if it lies in the slice on view.
 * @param {number[]} position
 */
function visibleCell(position) {
  const at = cellOf(position);
  return String(positionOf(at)) === String(position) ? at : null;
}

/** @param {Choice[]} moves those from the picked position */
export function point(moves) {
  grid.targets = moves.flatMap(({ to, wins }) => {
    const at = visibleCell(numbersOf(to));
    return at ? [{ at, wins: wins === true }] : [];
  });
  grid.redraw();
}

/** Drops the table, and keeps the view. */
function refresh() {
  table = null;
  wanted = 0;
  mapping.cancel();
  note.textContent = "";
  explain();
  grid.redraw();
}

/** Starts again from the corner. */
function layOut() {
  const [first, second] = game?.names ?? [];
  const width = isWrapped() ? settings[0] : 0;
  grid.show(
    {
      extent: [width || SIDE, SIDE],
      names: width ? ["", first] : [first, second],
      columnLabel: (column) => `${width ? "+" : ""}${column}`,
      rowLabel: (row) => String(row * (width || 1)),
      cell,
      onView: cover,
      onPick: (at) => onPick(positionOf(at).join(",")),
    },
    width || 31,
  );
}

/**
 * @param {number} place
 * @param {number} value
 */
function change(place, value) {
  const picked = grid.picked && positionOf(grid.picked);
  settings[place] = value;
  refresh();
  if (isWrapped()) {
    layOut();
    if (picked && !select(String(picked))) onPick(null);
  } else if (grid.picked) {
    grid.targets = [];
    onPick(positionOf(grid.picked).join(","));
  }
}

function showSettings() {
  const names = isWrapped() ? ["Row length"] : (game?.names.slice(2) ?? []).map((name) => `${name} =`);
  const [min, max] = isWrapped() ? [1, 500] : [0, LAST_SLICE];
  slices.replaceChildren(
    ...names.map((name, i) => {
      const input = Object.assign(make("input", ""), { type: "number", min, max, required: true, value: settings[i] });
      const complaint = make("span", "note");
      input.addEventListener("input", () => {
        const { valid } = input.validity;
        complaint.textContent = valid
          ? ""
          : ` Give a whole number from ${min} to ${max}. The map still has ${settings[i]}.`;
        if (valid) change(i, input.valueAsNumber);
      });
      return make("label", "", `${name} `, input, complaint);
    }),
  );
}

/**
 * Picks a position's cell, in another slice if need be, and tells whether the map has one.
 * @param {string} text
 */
export function select(text) {
  const position = /^[\d(), ]+$/.test(text) ? numbersOf(text) : [];
  const isNear = cellOf(position).every((size) => size < SIDE) && position.every((size) => size <= LAST_SLICE);
  if (position.length !== game?.names.length || !isNear) {
    grid.picked = null;
    point([]);
    return false;
  }
  if (!visibleCell(position)) {
    settings = position.slice(2);
    showSettings();
    refresh();
  }
  grid.pick(cellOf(position));
  return true;
}

/**
 * @param {Game | null} shown
 * @param {boolean} keepsView
 * @param {typeof onPick} listener
 */
export function show(shown, keepsView, listener) {
  [game, onPick] = [shown, listener];
  find("grundy-label", HTMLElement).hidden = !game || game.partizan;
  if (game && (!keepsView || game.partizan)) grundy.checked = false;
  refresh();
  if (!game || keepsView) return;
  settings = isWrapped() ? [20] : game.names.slice(2).map(() => 1);
  showSettings();
  layOut();
}

grundy.addEventListener("change", refresh);
find("zoom-in", HTMLElement).addEventListener("click", () => grid.zoom(1.5));
find("zoom-out", HTMLElement).addEventListener("click", () => grid.zoom(1 / 1.5));
