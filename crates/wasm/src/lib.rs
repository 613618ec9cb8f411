//! The calls of the web page, for a worker in a browser. For other targets this crate is empty.

#![cfg(target_family = "wasm")]

use std::sync::LazyLock;
use std::time::Duration;

use lastmove::Budget;
use lastmove::page::{Call, Page};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

static PAGE: LazyLock<Page> = LazyLock::new(|| Page::new(Duration::from_secs(30)));

// The worker defines these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = onProgress)]
    fn on_progress(stage: &str, done: f64, total: f64);

    #[wasm_bindgen(js_name = onPanic)]
    fn on_panic(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| on_panic(&panic.to_string())));
}

/// The reply to a call, as a line of JSON. `memory` is its limit in bytes.
#[wasm_bindgen]
pub fn answer(name: &str, question: &str, memory: f64) -> String {
    let budget = Budget::default()
        .with_memory(memory as u64)
        .with_progress(|step| on_progress(step.stage, step.done as f64, step.total as f64));
    match Call::read(name, question.as_bytes()) {
        Ok(call) => PAGE.answer(&call, &budget),
        Err(error) => json!({ "error": { "message": error.to_string() } }).to_string(),
    }
}
