//! Lists the files of `games/`, so that each of them is built in.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=games");
    let mut names = Vec::new();
    for entry in fs::read_dir("games")? {
        let file = entry?.file_name();
        names.extend(file.to_string_lossy().strip_suffix(".game").map(String::from));
    }
    names.sort();
    let entry = |name| {
        format!(
            r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/{name}.game"))),"#
        )
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("games.rs"), list)
}
