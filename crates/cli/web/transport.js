// Carries calls to `lastmove serve`. The page that needs no server has static/transport.js in this file's place.

/** @import { Progress, Reply } from "./api.js" */

/**
 * The server answers in lines of JSON: progress, and then the reply. Closing the connection cancels the work.
 * @param {string} name
 * @param {object} question
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Reply>}
 */
export async function send(name, question, signal, onProgress) {
  const away = () => Promise.reject(new Error("The server does not answer. Is `lastmove serve` still running?"));
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(question), signal };
  const response = await fetch(`api/${name}`, request).catch(away);
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (;;) {
    const { value, done } = await reader.read().catch(away);
    if (done) return away();
    const lines = (pending + value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines.map((line) => JSON.parse(line))) {
      if (!line.progress) return line;
      onProgress(line.progress);
    }
  }
}
