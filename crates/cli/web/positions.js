// Positions, drawn: piles of stones, lists of tiles, and boards.

import { make, moveButton } from "./dom.js";

/** @import { Game, Item } from "./api.js" */
/** @typedef {{mover: number, cells: [number, number][]}} Mark the cells that a move changed */

/** The most cells of a board, stones of a pile, and tiles of a list that are drawn. */
const MOST_CELLS = 900;
const MOST_STONES = 60;
const MOST_TILES = 200;
/** A longer ring is drawn as a row. */
const MOST_IN_RING = 24;

/** @param {string | string[]} element */
const elementText = (element) => (typeof element === "string" ? element : `(${element.join(", ")})`);

/** @param {Item} part */
const partText = (part) => (typeof part === "string" ? part : `[${part.map(elementText).join(", ")}]`);

/**
 * A position as it is typed.
 * @param {Item[]} parts
 */
export const textOf = (parts) => (parts.length === 1 ? partText(parts[0]) : `(${parts.map(partText).join(", ")})`);

/**
 * A tile for each element, filled as high as its number is large.
 * @param {(string | string[])[]} list
 * @param {string} collection
 */
function tilesOf(list, collection) {
  const largest = Math.max(1, ...list.slice(0, MOST_TILES).map((own) => Number(own) || 0));
  const isRound = collection === "ring" && list.length > 2 && list.length <= MOST_IN_RING;
  const tiles = list.slice(0, MOST_TILES).map((element, i) => {
    const tile = make("span", "tile", elementText(element));
    tile.style.setProperty("--level", `${(100 * (Number(element) || 0)) / largest}%`);
    tile.style.setProperty("--angle", `${i / list.length}turn`);
    return tile;
  });
  const drawing = make("div", `tiles ${collection} ${isRound ? "round" : ""}`, ...tiles);
  if (list.length > MOST_TILES) drawing.append("…");
  drawing.style.setProperty("--radius", `${1 + list.length * 0.5}rem`);
  drawing.ariaHidden = "true";
  return drawing;
}

/**
 * A line for each pile or part.
 * @param {Game} game
 * @param {Item[]} parts
 */
export function partsOf(game, parts) {
  return parts.map((part, i) => {
    const name = make("b", "", game.kind === "heaps" ? "" : `${game.names[i]} = `);
    const collection = game.collections[i];
    name.append(typeof part === "string" || collection ? partText(part) : `(${part.map(elementText).join(", ")})`);
    if (typeof part !== "string") return make("div", "part", name, collection ? tilesOf(part, collection) : "");
    const stones = make("span", "", Number(part) > 0 && Number(part) <= MOST_STONES ? "●".repeat(Number(part)) : "");
    stones.ariaHidden = "true";
    return make("div", "pile", name, stones);
  });
}

/**
 * @param {number} column
 * @returns {string}
 */
function columnName(column) {
  const letter = String.fromCharCode(97 + (column % 26));
  return column < 26 ? letter : columnName(Math.floor(column / 26) - 1) + letter;
}

/**
 * A board of buttons. Cells that one move filled are joined, and have its player's colour.
 * @param {string} text
 * @param {Mark[]} marks the moves so far
 * @param {(key: string) => void} onClick
 */
export function boardOf(text, marks, onClick) {
  const rows = text.split("/").map((row) => [...row]);
  if (rows.length * rows[0].length > MOST_CELLS) {
    return make("p", "note", "The board is too large to show. Start from a smaller one.");
  }
  const lastMark = new Map(marks.flatMap((mark) => mark.cells.map((cell) => [String(cell), mark])));
  const filler = (/** @type {number} */ row, /** @type {number} */ column) =>
    rows[row]?.[column] === "#" ? lastMark.get(String([row, column])) : undefined;
  const cells = rows.map((pieces, row) =>
    pieces.map((piece, column) => {
      const [key, mark] = [String([row, column]), filler(row, column)];
      const cell = moveButton(mark ? `by${mark.mover}` : "", /[.#]/.test(piece) ? "" : piece, () => onClick(key));
      cell.classList.toggle("filled", piece === "#");
      cell.classList.toggle("changed", lastMark.has(key) && lastMark.get(key) === marks.at(-1));
      cell.classList.toggle("joins-right", !!mark && mark === filler(row, column + 1));
      cell.classList.toggle("joins-down", !!mark && mark === filler(row + 1, column));
      cell.dataset.cell = key;
      cell.ariaLabel = `${columnName(column)}${row + 1}: ${piece === "." ? "empty" : piece}`;
      return cell;
    }),
  );
  const head = ["", ...rows[0].map((_, column) => columnName(column))].map((name) => make("span", "", name));
  const board = make("div", "board", ...head, ...cells.flatMap((row, i) => [make("span", "", `${i + 1}`), ...row]));
  board.style.gridTemplateColumns = `repeat(${head.length}, auto)`;
  return board;
}
