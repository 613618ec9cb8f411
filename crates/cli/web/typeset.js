// Sentences with their formulas in MathML. The library writes a formula as text, with ⁽ and ⁾ around an exponent.

import { make } from "./dom.js";

/** @import { Passage, Piece } from "./api.js" */

const TOKEN = /\d+(?:\.\d+)?|φ|[\p{L}_](?:(?!φ)[\p{L}\p{N}_])*|\s+|./gu;
const BREAKS_AFTER = /^[=≠<>≤≥≡∈∉+−⊕,]$|^\p{L}{2}/u;

/**
 * @param {string} tag
 * @param {...(Node | string)} children
 */
function node(tag, ...children) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  element.append(...children);
  return element;
}

/**
 * The library has set the spaces, and the brackets keep their size.
 * @param {string} token
 */
function atom(token) {
  if (/^\d/.test(token)) return node("mn", token);
  if (/^[\p{L}_]/u.test(token)) return node("mi", token);
  if (!token.trim()) return node("mtext", "\u00a0");
  const operator = node("mo", token);
  for (const side of ["lspace", "rspace"]) operator.setAttribute(side, "0");
  operator.setAttribute("stretchy", "false");
  return operator;
}

/**
 * Browsers do not break a `math` element across lines, so a formula is several, with spaces between them.
 * @param {string} text
 */
function formula(text) {
  /** @type {(Node | string)[]} */
  const runs = [];
  /** The run in hand, and the exponents that are open in it. @type {Element[][]} */
  const levels = [[]];
  const close = () => {
    const exponent = node("mrow", ...(levels.pop() ?? []));
    const level = levels[levels.length - 1];
    level.push(node("msup", level.pop() ?? node("mrow"), exponent));
  };
  let last = "";
  // Within brackets only a long run is broken.
  let depth = 0;
  for (const token of text.match(TOKEN) ?? []) {
    if (token === "⁽") levels.push([]);
    else if (token === "⁾" && levels.length > 1) close();
    else if (levels.length === 1 && !token.trim() && BREAKS_AFTER.test(last) && levels[0].length >= 16 * depth) {
      runs.push(node("math", ...levels[0].splice(0)), " ");
    } else levels[levels.length - 1].push(atom(token));
    depth += Number(/[([⌊⌈{]/.test(token)) - Number(/[)\]⌋⌉}]/.test(token));
    last = token;
  }
  while (levels.length > 1) close();
  return make("span", "formula", ...runs, node("math", ...levels[0]));
}

/** @param {Piece} piece */
const inline = ({ words, math, code }) => (math ? formula(math) : code ? make("code", "", code) : (words ?? ""));

/**
 * @param {Passage[]} passages
 * @returns {HTMLElement[]}
 */
function list(passages) {
  const items = passages.map(({ text, below }) => make("li", "", ...text.map(inline), ...list(below)));
  return items.length ? [make("ul", "", ...items)] : [];
}

/** @param {Passage[]} passages */
export const typeset = (passages) =>
  passages.flatMap(({ text, below }) => [make("p", "", ...text.map(inline)), ...list(below)]);
