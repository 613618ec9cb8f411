// What the finished site defines ahead of worker.js and offline.js.
declare const EDITION: string;
declare const FILES: string[];
declare const wasm_bindgen: {
  (source: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  answer(name: string, question: string, memory: number): string;
};
