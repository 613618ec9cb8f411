// Building the page. Users' words enter it only as text nodes, never as markup.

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
 * A paragraph for each line, and a list for indented lines. Advice on commands is left out.
 * @param {string[]} lines
 */
export function paragraphs(lines) {
  /** @type {HTMLElement[]} */
  const blocks = [];
  for (const line of lines.map((line) => line.split("`ask`")[0]).filter((line) => line.trim())) {
    const last = blocks.at(-1);
    if (!line.startsWith("  ")) blocks.push(make("p", "", line));
    else if (last instanceof HTMLUListElement) last.append(make("li", "", line));
    else blocks.push(make("ul", "", make("li", "", line)));
  }
  return blocks;
}
