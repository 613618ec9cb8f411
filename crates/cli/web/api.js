// The page's calls to the library, whichever transport carries them.

import { send } from "./transport.js";

/** @typedef {string | (string | string[])[]} Item a number, a tuple or a list */

/**
 * @typedef {{message: string, help?: string, start?: number, end?: number, line?: number}} Fault
 * @typedef {{stage: string, done: number, total: number}} Progress
 * @typedef {{result?: unknown, error?: Fault}} Reply
 * @typedef {"win" | "loss" | "draw"} Fate
 * @typedef {{label: string, to: string, cells: [number, number][], wins: boolean | null}} Choice
 * @typedef {{words?: string, math?: string, code?: string}} Piece
 * @typedef {{text: Piece[], below: Passage[]}} Passage
 * @typedef {{name: string, title: string, source: string, topic: string}} Example
 * @typedef {{statements: string[], keywords: string[], functions: {name: string, arguments: string}[]}} Language
 *
 * @typedef {object} Game
 * @property {string} rules
 * @property {string | null} title
 * @property {"piles" | "heaps" | "board" | "lists"} kind
 * @property {string[]} names
 * @property {(string | null)[]} collections for each part of a game of lists: bag, set, row or ring
 * @property {string[]} players
 * @property {string[]} parameters
 * @property {string[]} family the variables of the starts
 * @property {boolean} partizan
 * @property {number | null} endless the player who wins endless play
 * @property {string | null} start
 * @property {Fault[]} warnings
 *
 * @typedef {object} Turn
 * @property {string} text
 * @property {Item[] | string} position the numbers or the parts, or the board's rows
 * @property {Fate | null} result for the player to move, once the game is over
 * @property {Choice[]} moves
 * @property {boolean} complete
 *
 * @typedef {object} Solution
 * @property {string} status
 * @property {{heading: string | null, passages: Passage[]}[]} typeset
 * @property {string | null} losing
 * @property {string | null} picture
 *
 * @typedef {object} Results
 * @property {Example[]} games
 * @property {Language} language
 * @property {Omit<Game, "rules">} parse
 * @property {Solution} solve
 * @property {{status: string, lines: string[], counterexample: Item[] | null}} check
 * @property {{letters: string, values: (number | null)[] | null}} map
 * @property {{positions: {text: string, position: Item[], outcome: string}[], complete: boolean}} positions
 * @property {{text: string, verdict: string, turns: Turn[]}} cell
 * @property {Turn} turn
 * @property {{choice: Choice, fate: Fate | null}} move
 * @property {{text: string}} report
 */

/** The library's own answer that something cannot be done. Any other error may pass. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(describe(fault));
    this.fault = fault;
  }
}

/** @param {Fault} fault */
export function describe({ message, help }) {
  return help ? `${message} (${help})` : message;
}

/** @param {unknown} error */
export const isCancelled = (error) => error instanceof DOMException && error.name === "AbortError";

/** A line of calls, of which only the latest matters. */
export class Channel {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  /**
   * Cancels the call before it.
   * @template {keyof Results} K
   * @param {K} name
   * @param {object} question
   * @param {(progress: Progress) => void} [onProgress]
   * @returns {Promise<Results[K]>}
   */
  async call(name, question, onProgress) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const tell = (/** @type {Progress} */ progress) => signal.aborted || onProgress?.(progress);
    const { result, error } = await send(name, question, signal, tell).finally(() => signal.throwIfAborted());
    if (error) throw new Refusal(error);
    return /** @type {Results[K]} */ (result);
  }
}
