//! Theorems about lists and families of starts, their traps, and a user's own strategies.

use serde_json::{Value, json};

use crate::{Desk, repository};

const NIM: &str = "position a: bag of heaps\nmove x -> k for k in 0..x - 1";
const PICK: &str = "param n = 3\nposition a: set\nmove \"take x\" x -> nothing";
const MIRROR: &str = "x -> 2n + 1 - x";

fn collected(name: &str) -> String {
    repository(&format!("games/{name}.game")).display().to_string()
}

#[test]
fn a_theorem_about_any_number_of_piles_has_a_certificate_and_answers_large_positions() {
    let piles = format!("[{}9]", "7, 3, 1000000, ".repeat(4000));
    let desk = Desk::new().with("nim", format!("{NIM}\nplay misere"));
    let solved = desk.json(0, &["solve", "nim", "--certificate", "proof"]);
    assert_eq!((&solved["status"], &solved["checked"]), (&json!("proved"), &json!(true)));
    desk.run(0, &["verify", "proof"]);
    let mut forged: Value = serde_json::from_str(&desk.read("proof")).unwrap();
    forged["rules"] = json!(NIM);
    Desk::new().with("proof", forged.to_string()).run(1, &["verify", "proof"]);
    let answer = desk.json(0, &["ask", "nim", &piles, "--time-limit", "120"]);
    assert_eq!((&answer["outcome"], &answer["basis"]), (&json!("N"), &json!("proved")));
    let left = answer["winning_moves"][0]["to"][0]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own.as_str().unwrap().parse::<u64>().unwrap());
    assert_eq!(left.fold(0, |sum, own| sum ^ own), 0);
}

#[test]
fn each_method_proves_a_family() {
    for (name, parameters, phrase) in [
        ("rooks-that-do-not-attack", "n", "Reflect in the centre"),
        ("break-the-chocolate", "m,n", "parity"),
        ("no-divisors-of-written-numbers", "n", "stealing"),
        ("ones-and-twos", "n", "even(sum(a))"),
    ] {
        let solved = Desk::new()
            .json(0, &["solve", &collected(&format!("starts/{name}")), "--for", parameters]);
        assert_eq!(
            (&solved["starts"]["status"], &solved["checked"]),
            (&json!("proved"), &json!(true)),
            "{name}"
        );
        assert!(
            format!("{}{}", solved["strategy"], solved["argument"]).contains(phrase),
            "{solved}"
        );
    }
}

#[test]
fn chomp_is_won_by_stealing_on_every_rectangle_but_one() {
    let rules = "param m = 3\nparam n = 4\nposition cells: set of pairs\nmove cells = [(r, c) for (r, c) in cells if r < i or c < j] for (i, j) in cells if (i, j) != (1, 1)\nstart [(i, j) for i in 1..m, j in 1..n]";
    let desk = Desk::new().with("bar", rules);
    assert_eq!(
        desk.json(0, &["check", "bar", "--for", "m,n", "m == 1 and n == 1"])["checked"],
        true
    );
    assert_eq!(desk.json(1, &["check", "bar", "--for", "m,n", "m == 1"])["status"], "refuted");
}

#[test]
fn the_mirror_wins_at_any_size() {
    let answer = Desk::new()
        .json(0, &["ask", &collected("starts/rooks-that-do-not-attack"), "--set", "n=2011"]);
    assert_eq!(answer["winning_moves"][0]["to"], json!([[["1006", "1006"]]]));
}

fn status(desk: &Desk, args: &[&str]) -> Value {
    let output = desk.command(&[args, &["--json", "--time-limit", "3"]].concat()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_rule_that_changes_far_out_is_not_proved_away() {
    let desk = Desk::new()
        .with("piles", format!("{NIM} if len(a) != 50"))
        .with("far", format!("{PICK}\nmove x, y -> nothing if n == 10^6\nstart [1..2n]"));
    assert_ne!(status(&desk, &["check", "piles", "nimsum(a) == 0"])["status"], "proved");
    assert_ne!(status(&desk, &["check", "far", "--for", "n", "true"])["status"], "proved");
    assert_ne!(
        status(&desk, &["check", "far", "--for", "n", "--pairing", MIRROR])["status"],
        "proved"
    );
}

#[test]
fn a_pairing_is_proved_or_fails_at_the_centre() {
    let desk = Desk::new()
        .with("even", format!("{PICK}\nstart [1..2n]"))
        .with("odd", format!("{PICK}\nstart [1..2n + 1]"));
    assert_eq!(
        desk.json(
            0,
            &["check", "even", "--for", "n", "--pairing", MIRROR, "--certificate", "proof"]
        )["checked"],
        true
    );
    desk.run(0, &["verify", "proof"]);
    let beaten = desk.json(1, &["check", "odd", "--for", "n", "--pairing", "x -> 2n + 2 - x"]);
    assert_eq!(
        (&beaten["play"], &beaten["start"]),
        (&json!([[["1", "2", "3"]], [["1", "3"]]]), &json!(["1"]))
    );
    assert!(desk.run(2, &["check", "even", "--pairing", "2n + 1 - x"]).err.contains("no `->`"));
}

#[test]
fn an_invariant_must_be_kept_and_must_end_play() {
    let desk = Desk::new()
        .with("nim", NIM)
        .with("endless", "piles a\nmove a + 1 if even(a)\nmove a - 1 if odd(a)\nstart 0");
    assert_eq!(desk.json(0, &["check", "nim", "--invariant", "nimsum(a) == 0"])["checked"], true);
    assert_eq!(
        desk.json(0, &["check", "take-1-2-3", "--invariant", "4 divides a"])["checked"],
        true
    );
    assert_eq!(
        desk.json(1, &["check", "nim", "--invariant", "even(sum(a))"])["play"],
        json!([[["2"]], [[]]])
    );
    assert_eq!(desk.json(1, &["check", "endless", "--invariant", "even(a)"])["status"], "refuted");
}

#[test]
fn what_is_false_only_of_long_lists_or_large_numbers_is_not_proved() {
    let stuck = "position a: bag\nmove x -> nothing if 0 == 1";
    let twice = "distinct([*a, *a])";
    let repeats = format!(
        "forall g in a: g < 10^6 or g in [*[y for y in {twice} if y != g], *[g for i in 2..count({twice}, g)]]"
    );
    let assigned = "position s: set, k, t: 0..1\nstart ([n, 10^6], n, 0) for n in 1..\nmove x -> nothing; t = 1 if t == 0 and x == k\nnext wins if t == 1 and 10^6 not in s";
    for (rules, args) in [
        (stuck, &[&repeats[..]][..]),
        (stuck, &["len(a) < 60 or len(distinct([[1], [1, len(a)]])) == 1"]),
        (
            "position a: bag\nmove a = p for p in [[1], [1, 1]] if len(a) == 60 and len(p) == 2",
            &["true"],
        ),
        (
            "position a: bag of triples\nmove a = [] for (x, y) in [p for p in a if len(a) == 60]",
            &["true"],
        ),
        (assigned, &["--start", "false"]),
        (
            "position r: ring of 0..3\nmove 3 -> 0",
            &["--invariant", "even(count(r, 3)) and (len(r) < 60 or r[1] == 1)"],
        ),
    ] {
        let found = status(&Desk::new().with("game", rules), &[&["check", "game"], args].concat());
        assert_eq!(found["status"], "conjectured", "{rules}");
    }
}

#[test]
fn an_invariant_is_proved_for_those_who_can_keep_it() {
    let sides = "position a: bag of heaps, b: bag of heaps\nplayers Ann, Bob\nAnn starts\nAnn move a: x -> x - 1\nBob move b: x -> x - 1\nstart ([n], [n]) for n in 1..";
    let desk = Desk::new()
        .with("sides", sides)
        .with("far", "position a: bag of heaps, k\nmove x -> x - 1");
    assert_eq!(
        desk.json(0, &["check", "sides", "--invariant", "sum(b) >= sum(a)"])["player"],
        "Bob"
    );
    assert_ne!(
        status(&desk, &["check", "far", "--invariant", "even(sum(a)) and k == 10^6"])["status"],
        "refuted"
    );
}

#[test]
fn cram_is_lost_on_every_even_board() {
    let rules = |sides: &str| {
        format!("param m = 1\nparam n = 1\nboard {sides}\nmove \"..\" -> \"##\" turned")
    };
    let desk = Desk::new().with("even", rules("2m x 2n")).with("square", rules("2n x 2n"));
    let solved = desk.json(0, &["solve", "even", "--for", "m,n"]);
    assert_eq!((&solved["start_losing"], &solved["checked"]), (&json!("true"), &json!(true)));
    assert_eq!(desk.json(0, &["check", "square", "--for", "n", "true"])["checked"], true);
    desk.run(0, &["report", "even", "--for", "m,n", "-o", "even.md"]);
    assert!(desk.read("even.md").contains("(2m) × (2n)"));
}
