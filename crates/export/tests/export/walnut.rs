//! Runs exports through a real Walnut.
//!
//! `WALNUT` is a shell command that starts Walnut in the current folder. It is run in the folder of
//! an export, with the script as its input. Walnut's `Custom Bases` are copied there from
//! `WALNUT_HOME`, or else from a folder above a path that the command names.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use lastmove_export::walnut;
use lastmove_rules::{Budget, Game};

use crate::{WYTHOFF, solved};

const BASES: &str = "Custom Bases";

fn custom_bases(command: &str) -> Option<PathBuf> {
    let home = std::env::var("WALNUT_HOME").unwrap_or_default();
    let words = command.split([' ', ':', '"', '\'']).chain([&home[..]]).rev().map(Path::new);
    let folders = words.filter(|word| word.is_absolute()).flat_map(Path::ancestors);
    folders.map(|folder| folder.join(BASES)).find(|bases| bases.is_dir())
}

/// Walnut's answer to each `eval`.
fn answers(command: &str, files: &[(String, String)]) -> Vec<bool> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("walnut");
    let _ = fs::remove_dir_all(&folder);
    for part in ["Automata Library", "Command Files", "Result", BASES] {
        fs::create_dir_all(folder.join(part)).unwrap();
    }
    for base in custom_bases(command).iter().flat_map(|bases| fs::read_dir(bases).unwrap()) {
        let base = base.unwrap();
        if base.path().is_file() {
            fs::copy(base.path(), folder.join(BASES).join(base.file_name())).unwrap();
        }
    }
    for (path, text) in files {
        fs::write(folder.join(path), text).unwrap();
    }
    let script = File::open(folder.join(&files[0].0)).unwrap();
    let output =
        Command::new("sh").args(["-c", command]).current_dir(&folder).stdin(script).output();
    let output = output.unwrap();

    // The exit code is 0 even after an error, whose message quotes the command.
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !errors.contains("lastmove_"), "{errors}");
    let printed = String::from_utf8_lossy(&output.stdout);
    let verdicts = printed.lines().filter(|line| matches!(*line, "TRUE" | "FALSE"));
    let answers: Vec<bool> = verdicts.map(|line| line == "TRUE").collect();
    assert_eq!(answers.len(), files[0].1.matches("\neval ").count(), "{printed}{errors}");
    answers
}

#[test]
fn walnut_accepts_theorems_and_rejects_corrupted_ones() {
    let Ok(command) = std::env::var("WALNUT") else {
        // This gets past the capture of a test's output.
        let note = b"skipped: set WALNUT to the command that starts Walnut 6.2\n";
        return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    };
    let budget = Budget::default();
    for rules in [
        WYTHOFF,
        include_str!("../games/three-pile-nim.game"),
        include_str!("../games/fractions.game"),
        include_str!("../games/hostile.game"),
        "piles n\nmove n - k for k in 1..n if is_power(k, 2) and bitand(k, 6) < bitor(k, 1)",
        "piles p\nwhere p < 5\nprevious wins if p == 0\n\
         Left move (p + k) % 5 for k in {2, 3}\nRight move (p + k) % 5 for k in 1..3",
    ] {
        let (game, solution) = solved(rules);
        let files = walnut(&game, &solution, &budget).unwrap();
        assert!(files[0].1.contains("eval lastmove_check_formula_P"), "{rules}");
        assert!(!answers(&command, &files).contains(&false), "{rules}");
    }

    let (game, solution) = solved(WYTHOFF);
    let mut files = walnut(&game, &solution, &budget).unwrap();
    files[2].1 = files[2].1.replacen("\n0 1\n", "\n0 0\n", 1);
    assert!(answers(&command, &files).contains(&false), "a flipped state");

    // `even(m)` is still a fixed point, and only the check that play ends can fail.
    let (_, solution) = solved("piles m\nmove m - 1");
    let endless = Game::parse("piles m\nmove m - 1\nmove m + 1").unwrap();
    let files = walnut(&endless, &solution, &budget).unwrap();
    assert_eq!(answers(&command, &files)[..5], [true, true, true, true, false]);
}
