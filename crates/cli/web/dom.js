// Building the page. Users' words enter it only as text nodes, never as markup.

import { Refusal } from "./api.js";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {string} text
 * @param {() => unknown} action
 */
export function button(className, text, action) {
  const element = make("button", className, text);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  find(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * A button whose action changes what lies under the pointer, so that the second half of a double click must not count.
 * @type {typeof button}
 */
export function moveButton(className, text, action) {
  const element = make("button", className, text);
  element.type = "button";
  element.addEventListener("click", (event) => event.detail > 1 || action());
  return element;
}

/**
 * A message, in which what stands between backticks is code.
 * @param {string} text
 */
export const quoting = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? make("code", "", part) : part));

/**
 * An error's message, with a way to try again if that may help.
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  const again = error instanceof Refusal ? [] : [" ", button("link", "Try again", retry)];
  return [...quoting(error instanceof Error ? error.message : String(error)), ...again];
}

/**
 * Hands the user a file that is named after the game.
 * @param {string | null | undefined} title
 * @param {string} extension
 * @param {string} text
 */
export function download(title, extension, text) {
  const words = title?.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = `${words?.join("-").slice(0, 60) ?? "game"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
