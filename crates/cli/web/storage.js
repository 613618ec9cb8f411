// What the browser keeps. It may be full, or set to keep nothing, and the page works without it.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {string[]}
 */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(`lastmove ${key}`) ?? "[]");
  } catch {
    return [];
  }
}

/**
 * Tells whether the texts were kept.
 * @param {Area} area
 * @param {string} key
 * @param {string[]} texts
 */
export function keep(area, key, texts) {
  try {
    window[area].setItem(`lastmove ${key}`, JSON.stringify(texts));
    return true;
  } catch {
    return false;
  }
}
