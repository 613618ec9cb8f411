// The state of the page, kept in the address after `#`.

import { keep, recall } from "./storage.js";

/** Browsers limit how often a page may change its address, so changes wait this many milliseconds for each other. */
const GAP = 400;

let state = new URLSearchParams();
let written = -GAP;
let timer = 0;

export function flush() {
  clearTimeout(timer);
  written = performance.now();
  history.replaceState(null, "", `#${state}`);
  keep("sessionStorage", "unwritten", []);
}

/** Reads the address, with any change that a reload kept from reaching it. */
export function read() {
  clearTimeout(timer);
  const [stale, fresh] = recall("sessionStorage", "unwritten");
  state = new URLSearchParams(stale === location.hash ? fresh : location.hash.slice(1));
}

/** @param {string} key */
export const get = (key) => state.get(key);

/** @param {string[]} keys */
export const entries = (keys) => [...state].filter(([key]) => keys.includes(key));

/**
 * @param {Record<string, string | null>} changes null removes a key
 * @param {[string, string][]} [added] entries whose keys may repeat
 */
export function set(changes, added = []) {
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) state.delete(key);
    else state.set(key, value);
  }
  for (const [key, value] of added) state.append(key, value);
  if (performance.now() >= written + GAP) return flush();
  keep("sessionStorage", "unwritten", [location.hash, String(state)]);
  clearTimeout(timer);
  timer = setTimeout(flush, written + GAP - performance.now());
}

/**
 * Starts afresh with other rules. Back returns to the present ones.
 * @param {string} rules
 */
export function push(rules) {
  flush();
  state = new URLSearchParams({ rules });
  history.pushState(null, "", `#${state}`);
}
