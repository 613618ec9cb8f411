//! What is said about pile games is true, and a conjecture has been tested.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{Desk, repository};

fn fault(name: &str) -> String {
    repository(&format!("crates/cli/tests/faults/{name}.game")).display().to_string()
}

/// No test here depends on the clock: a search that finds no proof ends for want of memory.
const PATIENT: [&str; 2] = ["--time-limit", "3000"];

/// The words of `solve` for these rules.
#[track_caller]
fn words(rules: &str) -> String {
    Desk::new().with("g.game", rules).run(0, &["solve", "g.game", PATIENT[0], PATIENT[1]]).out
}

#[track_caller]
fn reply(code: i32, file: &str, more: &[&str]) -> Value {
    crate::json(code, &[&["solve", file], &PATIENT[..], more].concat())
}

#[test]
fn no_sentence_gives_a_move_to_a_position_that_is_over() {
    let misere = include_str!("../faults/misere-prose.game");
    for rules in [misere, "piles n\nnext wins if n == 0\nmove n - k for k in 1..3"] {
        let words = words(rules);
        assert!(words.contains("exactly when n % 4 == 1"), "{words}");
        assert!(words.contains("wins and the game is not over"), "{words}");
        assert!(words.contains("there is a move into S, unless the game is over."), "{words}");
        assert!(!words.contains("runs out of moves"), "{words}");
    }
    let normal = words("piles n\nmove n - k for k in 1..3");
    assert!(normal.contains("outside S there is a move into S."), "{normal}");
}

#[test]
fn the_argument_keeps_the_brackets_of_the_rules() {
    let words = Desk::new()
        .run(0, &["solve", &crate::game("posted/two-vector-subtraction"), "--verbose"])
        .out;
    assert!(
        words.contains("4x < 3y + 7 and ((x % 3 == 0 and 4x <= 3y) or (")
            && words.contains("4x - 4 < 3y - 2 and (((x - 1)"),
        "{words}"
    );
}

#[test]
fn a_formula_is_not_misread_where_the_rules_define_its_function() {
    let rules = "piles a, b\ndefine abs(x) = x\nsymmetric\nmove (a - 2k, b + k) for k in 1..a/2";
    let reply = Desk::new().with("g.game", rules).json(0, &["solve", "g.game"]);
    assert_eq!((&reply["status"], &reply["checked"]), (&json!("proved"), &json!(true)));
    assert!(!reply["losing"].as_str().unwrap().contains("abs("), "{reply}");
}

#[test]
fn a_partizan_game_with_draws_says_who_wins_when_each_starts() {
    let desk = Desk::new();
    let words = desk.run(0, &["solve", &fault("reach-zero"), "--certificate", "c.json"]).out;
    let counts = ["if A starts, A wins exactly when", "If B starts, A wins exactly when"];
    assert_eq!(counts.map(|sentence| words.matches(sentence).count()), [2, 2], "{words}");
    assert!(words.contains("B never wins") && words.contains("checker accepted"), "{words}");
    assert!(!words.contains("B needs") && !words.contains("one of the two starts"), "{words}");

    // The certificate holds those sentences, so the checker rejects another.
    let certificate: Value = serde_json::from_str(&desk.read("c.json")).unwrap();
    for claims in ["claims", "start_claims"] {
        let mut forged = certificate.clone();
        let claim = &mut forged["proof"]["induction"]["movers"][1][claims]["L"];
        assert!(claim.is_string(), "{certificate}");
        *claim = json!("true");
        Desk::new().with("c.json", forged.to_string()).run(1, &["verify", "c.json"]);
    }
}

#[test]
fn draws_without_a_formula_are_mentioned() {
    let arguments = ["solve", &fault("two-chips"), "--memory-limit", "4M", PATIENT[0], PATIENT[1]];
    let words = Desk::new().run(3, &arguments).out;
    assert!(words.contains("%), the game is a draw."), "{words}");
}

#[test]
fn starts_that_automata_cannot_read_are_conjectured_from_the_theorem() {
    let starts = &reply(0, &fault("start-list"), &[])["starts"];
    assert_eq!(
        (&starts["status"], &starts["regions"]["P"]),
        (&json!("conjectured"), &json!("s >= 2"))
    );
    assert_eq!(starts["checked_up_to"], 1023);
}

#[test]
fn a_pattern_of_starts_that_fails_far_out_is_not_shown() {
    // The first losing start is s = 3 * 10^6.
    let reply = reply(0, &fault("start-short-check"), &["--memory-limit", "60M"]);
    assert_eq!(reply["losing"], "4 divides n");
    assert_eq!(
        (&reply["starts"]["status"], &reply["start_losing"]),
        (&json!("unknown"), &Value::Null)
    );
    assert_eq!(reply["starts"]["checked_up_to"], (1 << 18) - 1);
}

#[test]
fn the_limit_that_is_named_was_reached() {
    let began = Instant::now();
    let timed = crate::json(3, &["solve", &fault("five-piles"), "--time-limit", "3"]);
    assert_eq!(timed["stopped"], "time");
    assert!(began.elapsed() >= Duration::from_secs(3));
    assert_eq!(reply(3, &fault("five-piles"), &["--memory-limit", "1M"])["stopped"], "memory");
}

#[test]
fn a_conjecture_is_held_against_positions_outside_its_box() {
    let solve = |end: &str| {
        let rules = format!("piles a, b\nmove (a - 1, b)\nnext wins if {end}");
        Desk::new().with("g.game", rules).json(3, &["solve", "g.game", PATIENT[0], PATIENT[1]])
    };
    let (never, far) = (solve("a * b < popcount(a) - 99"), solve("a * b > 300000"));
    assert_eq!((&never["losing"], &never["checked_up_to"]), (&json!("even(a)"), &json!(511)));
    assert_eq!((&far["status"], &far["checked_up_to"]), (&json!("unknown"), &json!(511)));

    // Alice catches Bob where db <= 2 * da. A small box also fits thresholds at da * phi and da * da.
    let arguments = ["solve", &fault("chase"), "--memory-limit", "40M", PATIENT[0], PATIENT[1]];
    let words = Desk::new().run(3, &arguments).out;
    assert!(!words.contains("phi") && !words.contains("da * da"), "{words}");
}

#[test]
fn the_evidence_for_a_conjecture_reaches_its_modulus() {
    let reply = reply(3, &fault("wide-range"), &["--memory-limit", "60M"]);
    assert_eq!(reply["losing"], "70001 divides n");
    assert!(reply["checked_up_to"].as_u64() > Some(140_002), "{reply}");
}

#[test]
fn a_proved_claim_is_in_its_certificate() {
    let rules = "piles n\nmove n - k for k in 1..3\nstart 2s for s in 1..";
    for (claim, field, more) in
        [("n % 4 == 0", "claims", &[][..]), ("even(s)", "start_claims", &["--start"])]
    {
        let desk = Desk::new().with("g.game", rules);
        let arguments = [&["check", "g.game", claim, "--certificate", "c.json"], more].concat();
        assert_eq!(desk.json(0, &arguments)["checked"], true);
        let certificate: Value = serde_json::from_str(&desk.read("c.json")).unwrap();
        assert_eq!(certificate[field], json!({ "P": claim }));
        desk.run(0, &["verify", "c.json"]);
    }
}
