// Carries calls to workers that run the library as WebAssembly. It lies beside index.html in the finished site.

/** @import { Progress, Reply } from "../api.js" */

/** A worker cannot be interrupted. It gets this many milliseconds to finish cancelled work, and is then ended. */
const GRACE = 300;
const MOST_IDLE = 2;
/** A worker's memory never shrinks, so one that has grown past this is not kept. */
const MOST_KEPT = 256 * 2 ** 20;
/** The bytes for one call: an eighth of the device's, where the browser tells, and at most 1 GiB. */
const MEMORY = Math.min(8, Reflect.get(navigator, "deviceMemory") ?? 8) * 2 ** 27;

/** @param {string} path */
async function bytes(path) {
  const response = await fetch(path).catch(() => null);
  if (!response?.ok) throw new Error(`The solver could not be loaded: ${path} did not arrive.`);
  return response.arrayBuffer();
}

/** Both are kept in memory, so that a new worker needs no network. */
async function load() {
  const [script, binary] = await Promise.all([bytes("worker.js"), bytes("lastmove.wasm")]);
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const module = await WebAssembly.compile(binary);
  navigator.serviceWorker?.register("offline.js").catch(() => {});
  return { url, module };
}

/** @type {ReturnType<typeof load> | null} */
let loading = null;
/** @type {Worker[]} */
const idle = [];
/** The worker that holds the solution on the page, while it is idle. @type {Worker[]} */
const solver = [];

/**
 * @param {string} name
 * @param {object} question
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Reply>}
 */
export async function send(name, question, signal, onProgress) {
  const { url, module } = await (loading ??= load()).catch((error) => {
    loading = null;
    throw error;
  });
  signal.throwIfAborted();
  const home = name === "solve" || name === "report" ? solver : idle;
  const worker = home.pop() ?? idle.pop() ?? new Worker(url);
  return new Promise((resolve, reject) => {
    let timer = 0;
    const abandon = () => {
      timer = setTimeout(() => worker.terminate(), GRACE);
      reject(signal.reason);
    };
    const release = (/** @type {boolean} */ isSound) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abandon);
      if (!isSound) return worker.terminate();
      const pool = signal.aborted ? idle : home;
      pool.push(worker);
      if (pool.length > (pool === solver ? 1 : MOST_IDLE)) pool.shift()?.terminate();
    };
    signal.addEventListener("abort", abandon);
    worker.onmessage = ({ data: { progress, reply, failure, size } }) => {
      if (progress) return onProgress(progress);
      release(!failure && (home === solver || size <= MOST_KEPT));
      if (failure) reject(new Error(failure));
      else resolve(JSON.parse(reply));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      release(false);
      reject(new Error(`The solver could not be started. ${event.message ?? ""}`));
    };
    worker.postMessage({ module, name, question: JSON.stringify(question), memory: MEMORY });
  });
}
