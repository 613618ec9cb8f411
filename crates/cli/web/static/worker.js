// Answers one call at a time. In the finished site it follows the script that wasm-bindgen writes.

const PROGRESS_GAP = 100;
let lastProgress = 0;
let panic = "";

// The module calls these.
Object.assign(globalThis, {
  /** @type {(stage: string, done: number, total: number) => void} */
  onProgress(stage, done, total) {
    if (performance.now() < lastProgress + PROGRESS_GAP) return;
    lastProgress = performance.now();
    postMessage({ progress: { stage, done, total } });
  },
  /** @param {string} message */
  onPanic(message) {
    panic = message;
  },
});

/**
 * Rust stops without a panic when it is refused memory.
 * @param {unknown} error
 */
function cause(error) {
  const advice = "Your rules are kept. The installed command can go further.";
  if (panic && !/capacity overflow|with overflow/.test(panic)) {
    return `This is a bug in lastmove; please report it, with the rules: ${panic}`;
  }
  if (/stack|recursion|out of bounds/i.test(String(error))) {
    return `The search went deeper than this browser allows. ${advice}`;
  }
  return `This needs more memory than the browser gives. ${advice}`;
}

addEventListener("message", async ({ data: { module, name, question, memory } }) => {
  try {
    const exports = await wasm_bindgen({ module_or_path: module });
    const reply = wasm_bindgen.answer(name, question, memory);
    postMessage({ reply, size: exports.memory.buffer.byteLength });
  } catch (error) {
    postMessage({ failure: cause(error) });
  }
});
