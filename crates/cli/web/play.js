// A game against the solver. The library judges every move; this file keeps the history, and the link holds it.

import { Channel, Refusal, isCancelled } from "./api.js";
import { button, failure, find, make, moveButton, onSubmit } from "./dom.js";
import * as link from "./link.js";
import { boardOf, partsOf } from "./positions.js";

/** @import { Choice, Game, Turn } from "./api.js" */
/** @typedef {{by: "you" | "lastmove", choice: Choice}} Move */
/** @typedef {{from: string, first: number, moves: Move[], turn: Turn}} Match */

/** The milliseconds for which your move stays on view before the reply, however fast that is found. */
const PAUSE = 350;

const section = find("play", HTMLElement);
const start = find("start", HTMLInputElement);
const side = find("side", HTMLSelectElement);
const typed = find("move", HTMLInputElement);
const table = find("table", HTMLElement);
const message = find("turn", HTMLElement);
const choices = find("choices", HTMLElement);
const playing = new Channel();
const hinting = new Channel();

/** @type {Game | null} */
let game = null;
/** @type {Match | null} */
let match = null;
/** The work that must end before you may move. @type {object | null} */
let pending = null;
/** The cells of the board that have been clicked this turn. @type {Set<string>} */
const marked = new Set();

/** @param {Omit<Match, "turn">} match */
const moverOf = ({ first, moves }) => (first + moves.length) % 2;
const you = () => (game?.partizan ? Number(side.value) : 0);
const isYours = () => !!match && !pending && moverOf(match) === you() && !match.turn.result;
const lastOfYours = () => match?.moves.findLastIndex(({ by }) => by === "you") ?? -1;

/** @param {Choice} choice */
const nameOf = ({ label, to }) => (game?.kind === "board" ? label : `${label} → ${to}`);

/**
 * @param {string} className
 * @param {...(Node | string)} words
 */
function say(className, ...words) {
  message.className = className;
  message.replaceChildren(...words);
}

function showChoices() {
  const fits = (/** @type {Choice} */ { cells }) => [...marked].every((key) => cells.map(String).includes(key));
  const fitting = isYours() && match ? match.turn.moves.filter(fits) : [];
  choices.replaceChildren(...fitting.map((choice) => moveButton("", nameOf(choice), () => move(choice.to))));
  find("more", HTMLElement).hidden = !isYours() || !!match?.turn.complete;
  for (const cell of table.querySelectorAll("button")) {
    const key = cell.dataset.cell ?? "";
    cell.ariaPressed = String(marked.has(key));
    cell.classList.toggle("fits", marked.size > 0 && fitting.some(({ cells }) => cells.map(String).includes(key)));
  }
  return fitting;
}

function showControls() {
  // The button that had the focus goes, and the next Tab should reach the new moves.
  if (choices.contains(document.activeElement)) message.focus({ preventScroll: true });
  marked.clear();
  showChoices();
  find("controls", HTMLElement).hidden = !match;
  for (const id of ["make", "hint"]) find(id, HTMLButtonElement).disabled = !isYours();
  find("undo", HTMLButtonElement).disabled = lastOfYours() < 0;
}

/** @param {Match} match */
function situation({ from, first, moves, turn }) {
  const isYou = moverOf({ from, first, moves }) === you();
  if (turn.result === "draw") return "The game is a draw.";
  if (turn.result) return (turn.result === "win") === isYou ? "You win." : "lastmove wins.";
  const met = [from, ...moves.map(({ choice }) => choice.to)];
  const repeats = met.some((text, i) => text === turn.text && i < moves.length && (moves.length - i) % 2 === 0);
  const winner = game?.players[game.endless ?? -1];
  const repetition = `The position has repeated: play that goes on for ever is ${winner ? `won by ${winner}` : "a draw"}. `;
  return `${repeats ? repetition : ""}${isYou ? "Your move." : "lastmove is thinking…"}`;
}

function render(caveat = "") {
  if (table.contains(document.activeElement)) message.focus({ preventScroll: true });
  table.replaceChildren();
  say("");
  if (match && game) {
    const { first, moves, turn } = match;
    const marks = moves.map(({ choice }, i) => ({ mover: (first + i) % 2, cells: choice.cells }));
    table.append(
      ...(typeof turn.position === "string" ? [boardOf(turn.position, marks, mark)] : partsOf(game, turn.position)),
    );
    const log = find("log", HTMLElement);
    log.replaceChildren(
      ...moves.map(({ by, choice }) => make("li", "", `${by === "you" ? "You" : by}: ${nameOf(choice)}`)),
    );
    log.scrollTop = log.scrollHeight;
    const last = moves.at(-1);
    say("", last?.by === "lastmove" ? `lastmove: ${last.choice.label}.${caveat} ` : "", situation(match));
  }
  showControls();
}

function stop() {
  pending = null;
  playing.cancel();
  hinting.cancel();
}

/**
 * Runs work in the place of any other. Where it fails, the game stays as it stands.
 * @param {() => Promise<void>} work
 */
async function attempt(work) {
  stop();
  const [mine, before] = [(pending = {}), match];
  showControls();
  try {
    await work();
  } catch (error) {
    if (isCancelled(error)) return;
    const isOwed = match && !match.turn.result && moverOf(match) !== you();
    say("error", ...failure(error, () => attempt(match === before ? work : answer)));
    if (isOwed && error instanceof Refusal)
      message.append(
        " ",
        button("link", "Ask for the reply", () => attempt(answer)),
      );
  }
  if (pending !== mine) return;
  pending = null;
  showControls();
}

/**
 * @param {Omit<Match, "turn">} history
 * @returns {Promise<Match>}
 */
async function reach(history) {
  const position = history.moves.at(-1)?.choice.to ?? history.from;
  const turn = await playing.call("turn", { rules: game?.rules, position, mover: moverOf(history) });
  return { ...history, from: history.moves.length ? history.from : turn.text, turn };
}

/**
 * Makes a history the present game, and answers if the move is the solver's.
 * @param {Omit<Match, "turn">} history
 */
async function arrive(history, caveat = "") {
  match = await reach(history);
  const { from, first, moves } = match;
  const played = moves.map(({ by, choice }) => /** @type {[string, string]} */ ([by, choice.to]));
  link.set({ from, first: String(first), side: String(you()), you: null, lastmove: null }, played);
  render(caveat);
  await answer();
}

async function answer() {
  const [before, mine] = [match, pending];
  if (!before || before.turn.result || moverOf(before) === you()) return;
  say("", situation(before));
  const question = { rules: game?.rules, position: before.turn.text, mover: moverOf(before) };
  const pause = new Promise((resolve) => setTimeout(resolve, PAUSE));
  const [{ choice, fate }] = await Promise.all([playing.call("move", question), pause]);
  if (pending !== mine) return;
  const caveat = fate ? "" : " It was too hard to settle, so that may not be best.";
  await arrive({ ...before, moves: [...before.moves, { by: "lastmove", choice }] }, caveat);
}

/** @param {string} text */
function move(text) {
  const before = match;
  if (!before || !isYours()) return;
  attempt(async () => {
    const question = { rules: game?.rules, position: before.turn.text, mover: you(), text };
    const { choice } = await playing.call("move", question);
    typed.value = "";
    await arrive({ ...before, moves: [...before.moves, { by: "you", choice }] });
  });
}

async function hint() {
  if (!isYours()) return;
  say("", "Looking for a good move…");
  try {
    const { choice, fate } = await hinting.call("move", {
      rules: game?.rules,
      position: match?.turn.text,
      mover: you(),
    });
    if (fate === "win") say("", `You can win: ${nameOf(choice)}.`);
    else if (fate === "draw") say("", `You can hold the draw: ${nameOf(choice)}.`);
    else say("", fate ? "Every move loses against best play." : "This position is too hard to settle.");
  } catch (error) {
    if (!isCancelled(error)) say("error", ...failure(error, hint));
  }
}

function undo() {
  const [before, kept] = [match, lastOfYours()];
  if (before && kept >= 0) attempt(() => arrive({ ...before, moves: before.moves.slice(0, kept) }));
}

/**
 * Marks a cell. A move is made once all its cells are marked, unless they fit another too.
 * @param {string} key
 */
function mark(key) {
  if (!isYours()) return;
  if (!marked.delete(key)) marked.add(key);
  if (showChoices().length === 0) {
    marked.clear();
    marked.add(key);
  }
  const fitting = showChoices();
  if (fitting.length === 1 && fitting[0].cells.length === marked.size) return move(fitting[0].to);
  if (fitting.length > 0)
    return say("", marked.size ? "Click the move's other cells, or pick it below." : "Your move.");
  showControls();
  say("error", `No ${match?.turn.complete ? "" : "listed "}move of yours changes that cell.`);
}

/** @param {string} from */
export function begin(from) {
  start.value = from;
  const first = find("first", HTMLSelectElement).value === "you" ? you() : 1 - you();
  const reveal = () => (section.offsetHeight < innerHeight ? section : message).scrollIntoView({ block: "nearest" });
  reveal();
  attempt(async () => {
    await arrive({ from, first, moves: [] });
    reveal();
  });
}

/** Plays the link's moves again, as far as the present rules allow. The link keeps them all until play goes on. */
async function replay() {
  /** @type {Omit<Match, "turn">} */
  const history = { from: link.get("from") ?? "", first: link.get("first") === "1" ? 1 : 0, moves: [] };
  const played = link.entries(["you", "lastmove"]);
  try {
    for (const [by, text] of played) {
      const position = history.moves.at(-1)?.choice.to ?? history.from;
      const { choice } = await playing.call("move", { rules: game?.rules, position, mover: moverOf(history), text });
      history.moves.push({ by: by === "you" ? by : "lastmove", choice });
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  match = await reach(history).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return null;
  });
  render();
  if (!match) return say("note", `These rules cannot go on with the game from ${history.from}.`);
  if (history.moves.length === played.length) return answer();
  const resume = button("link", "Go on from here", () => attempt(() => arrive(history)));
  say("", `These rules do not allow move ${history.moves.length + 1} of the game. `, resume);
}

/** Ends the game, for rules that have nothing to do with it. */
export function reset() {
  match = null;
  section.hidden = true;
  render();
}

/** @param {Game | null} shown null while the rules cannot be read */
export function show(shown) {
  stop();
  game = shown;
  section.inert = !game;
  if (!game) return;
  reset();
  section.hidden = false;
  start.value = link.get("from") ?? game.start ?? "";
  typed.placeholder = game.kind === "board" ? "cells: a1 b1" : game.kind === "heaps" ? "7 -> 2, 4" : "what you leave";
  side.hidden = !game.partizan;
  const option = (/** @type {string} */ name, /** @type {number} */ i) =>
    new Option(`You are ${name}`, String(i), false, String(i) === link.get("side"));
  side.replaceChildren(...game.players.map(option));
  if (link.get("from") !== null) attempt(replay);
}

onSubmit("start-form", () => begin(start.value));
onSubmit("move-form", () => move(typed.value));
side.addEventListener("change", () => {
  const before = match;
  if (before) attempt(() => arrive(before));
});
find("hint", HTMLElement).addEventListener("click", hint);
find("undo", HTMLElement).addEventListener("click", undo);
