//! `play`, `report` and the pictures of `table`.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::Desk;

const HOSTILE: &str = "=1+1 <script> \\input{x} 100% \u{1b}[2J";

fn hostile() -> Desk {
    Desk::new().with("x.game", format!("game \"{HOSTILE}\"\npiles n\nmove \"{HOSTILE}\" n - 1"))
}

/// What `play` prints, when `moves` is typed.
fn play(desk: &Desk, args: &[&str], moves: &str) -> String {
    let mut child =
        desk.command(&[&["play"], args].concat()).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(moves.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_slip_is_punished_and_can_be_taken_back() {
    let text = play(&Desk::new(), &["take-1-2-3", "6"], "undo\n1\n5\nundo\nhint\n4\n0\nmoves\n0\n");
    let mut rest = text.as_str();
    for words in [
        "You have made no move yet.",
        "Not a move: that takes 5 from a",
        "-> 4\n",
        "a = 6",
        "You can win:",
        "-> 3\n",
        "The game is over: you win.",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("no {words} in {text}")).1;
    }
}

#[test]
fn the_side_and_the_starter_are_chosen() {
    let args =
        ["domineering", "--set", "n=2", "--as", "horizontal", "--first", "lastmove", "--json"];
    let record: Value = serde_json::from_str(&play(&Desk::new(), &args, "")).unwrap();
    assert_eq!(
        [&record["moves"][0]["by"], &record["moves"][0]["to"], &record["result"]],
        ["lastmove", "#./#.", "lost"]
    );
    assert!(
        Desk::new()
            .run(2, &["play", "domineering", "--as", "Ann"])
            .err
            .contains("Vertical and Horizontal")
    );
}

#[test]
fn a_report_takes_its_format_from_the_name() {
    let desk = Desk::new();
    for (name, start) in
        [("a.HTML", "<!doctype html>"), ("a.md", "# Kayles"), ("a.tex", "\\documentclass")]
    {
        desk.run(0, &["report", "kayles", "-o", name]);
        assert!(desk.read(name).starts_with(start));
    }
    assert!(desk.run(2, &["report", "kayles", "-o", "a.pdf"]).err.contains("pdflatex"));
    assert!(!desk.path("a.pdf").exists());
}

#[test]
fn hostile_titles_and_labels_stay_text() {
    let desk = hostile();
    let played = play(&desk, &["x.game", "4"], "moves\n1\n\u{1b}[2J\n3\nhint\n");
    assert!(played.contains("lastmove: =1+1 <script> \\input{x} 100% \\u{1b}[2J -> 2"), "{played}");
    desk.run(0, &["table", "x.game", "--max", "9", "-o", "x.svg"]);
    let (svg, report) = (desk.read("x.svg"), desk.run(0, &["report", "x.game"]).out);
    assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script"));
    assert!(![played, svg, report].concat().contains('\u{1b}'));
}
