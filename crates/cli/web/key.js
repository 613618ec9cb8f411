// The colours of outcomes, and the key to them.

import { find, make } from "./dom.js";

/** @import { Game } from "./api.js" */

/** The colours of the library's pictures. @type {Record<string, number[]>} */
export const INKS = {
  P: [18, 53, 107],
  N: [236, 234, 227],
  L: [86, 180, 233],
  R: [196, 78, 0],
  D: [232, 207, 58],
  "?": [138, 138, 138],
  " ": [255, 255, 255],
};

/**
 * @param {Game | null} game
 * @param {string} letters the outcomes on view
 * @param {{rgb: number[], words: string}[]} [shades] entries to put before them
 */
export function showKey(game, letters, shades = []) {
  const [left, right] = game?.players ?? [];
  const meanings = {
    P: "P: the player to move loses",
    N: "N: the player to move wins",
    L: `L: ${left} wins`,
    R: `R: ${right} wins`,
    D: "D: a draw",
    "?": "not settled",
    " ": "no such position",
  };
  const entries = Object.entries(meanings)
    .filter(([letter]) => letters.includes(letter))
    .map(([letter, words]) => ({ rgb: INKS[letter], words }));
  find("key", HTMLElement).replaceChildren(
    ...[...shades, ...entries].map(({ rgb, words }) => {
      const swatch = make("span", "");
      swatch.style.background = `rgb(${rgb.join(" ")})`;
      return make("li", "", swatch, words);
    }),
  );
}
