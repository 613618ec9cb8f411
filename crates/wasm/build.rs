//! Gives the module a stack for the deepest rules. Only the part that is used takes memory.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 32 << 20);
    }
}
