// Solving, the solution, and its files.

import { Channel, isCancelled } from "./api.js";
import { download, failure, find, make, onSubmit } from "./dom.js";
import { typeset } from "./typeset.js";

/** @import { Game, Passage, Solution } from "./api.js" */

/** A section with more sentences than this starts folded. */
const MOST_OPEN = 8;

const section = find("solution", HTMLElement);
const cancelButton = find("cancel", HTMLButtonElement);
const bar = find("progress", HTMLProgressElement);
const stage = find("stage", HTMLElement);
const note = find("report-note", HTMLElement);
const stopWriting = find("report-cancel", HTMLButtonElement);
const solving = new Channel();
const writing = new Channel();

/** What the solution on view is of. @type {{game: Game, parameter: string | null} | null} */
let shown = null;

/** @param {boolean} isBusy */
function showBusy(isBusy) {
  if (document.activeElement === cancelButton) find("solve", HTMLElement).focus();
  cancelButton.hidden = bar.hidden = !isBusy;
  bar.removeAttribute("value");
  stage.textContent = "";
}

function cancelFile() {
  writing.cancel();
  stopWriting.hidden = true;
  note.className = "note";
  note.replaceChildren();
}

/** Stops the search, and takes the solution away. */
export function clear() {
  solving.cancel();
  cancelFile();
  showBusy(false);
  shown = null;
  section.hidden = true;
}

/**
 * @param {Passage[]} passages
 * @returns {number}
 */
const sentences = (passages) => passages.reduce((sum, { below }) => sum + 1 + sentences(below), 0);

/** @param {Solution} solution */
function blocksOf({ typeset: sections, losing, picture }) {
  const folded = (/** @type {string} */ heading, /** @type {HTMLElement[]} */ body, /** @type {boolean} */ open) =>
    Object.assign(make("details", "", make("summary", "", heading), ...body), { open });
  /** @type {HTMLElement[]} */
  const blocks = sections.flatMap(({ heading, passages }) =>
    heading ? [folded(heading, typeset(passages), sentences(passages) <= MOST_OPEN)] : typeset(passages),
  );
  if (losing) blocks.push(folded("The formula, as it is typed", [make("p", "", make("code", "", losing))], false));
  if (picture) {
    const src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
    blocks.push(Object.assign(new Image(), { src, alt: "A picture of the solution" }));
  }
  return blocks;
}

/**
 * @param {Game} game
 * @param {string | null} parameter
 */
export async function solve(game, parameter) {
  clear();
  showBusy(true);
  try {
    const result = await solving.call("solve", { rules: game.rules, parameter }, (progress) => {
      stage.textContent = progress.stage;
      if (progress.total > 0) bar.value = progress.done / progress.total;
      else bar.removeAttribute("value");
    });
    Object.assign(find("status", HTMLElement), { className: `badge ${result.status}`, textContent: result.status });
    find("theorem", HTMLElement).replaceChildren(...blocksOf(result));
    shown = { game, parameter };
    section.hidden = false;
    showBusy(false);
  } catch (error) {
    if (!isCancelled(error)) showBusy(false);
    throw error;
  }
}

async function write() {
  if (!shown) return;
  const { game, parameter } = shown;
  const format = find("format", HTMLSelectElement).value;
  cancelFile();
  note.textContent = "Writing…";
  stopWriting.hidden = false;
  try {
    const { text } = await writing.call("report", { rules: game.rules, parameter, format });
    download(game.title, format, text);
    cancelFile();
  } catch (error) {
    if (isCancelled(error)) return;
    cancelFile();
    note.className = "error";
    note.replaceChildren(...failure(error, write));
  }
}

cancelButton.addEventListener("click", clear);
stopWriting.addEventListener("click", cancelFile);
find("format", HTMLElement).addEventListener("change", cancelFile);
onSubmit("report-form", write);
