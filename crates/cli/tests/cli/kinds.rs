//! Every command on heaps and on boards.

use serde_json::json;

use crate::{Desk, json, targets};

fn heaps() -> Desk {
    Desk::new()
        .with("kayles", "octal 0.77")
        .with("take", "param k = 3\nheap n\nmove n - j for j in 1..k")
}

#[test]
fn a_period_is_proved_verified_and_used() {
    let desk = heaps();
    let solution = desk.json(0, &["solve", "kayles", "--certificate", "proof.json"]);
    assert_eq!((&solution["preperiod"], &solution["period"]), (&json!(71), &json!(12)));
    assert_eq!(desk.json(0, &["verify", "proof.json"])["status"], "proved");
    let answer = desk.json(0, &["ask", "take", "10^50 + 1, 2"]);
    assert_eq!((&answer["grundy"], &answer["basis"]), (&json!("3"), &json!("proved")));
    assert_eq!(targets(&desk.json(0, &["ask", "kayles", "3"])), json!([["1", "1"]]));
    assert_eq!(
        desk.json(0, &["count", "take", "--min", "1", "--max", "4 * 10^30"])["counts"]["P"],
        format!("1{}", "0".repeat(30))
    );
    assert_eq!(
        desk.json(0, &["count", "take", "--max", "20", "--where", "n > 4", "--sum", "n"])["sum"],
        "56"
    );
    assert_eq!(
        desk.run(
            0,
            &["table", "kayles", "--min", "3", "--max", "4", "--grundy", "--format", "csv"]
        )
        .out,
        "n,outcome,grundy\n3,N,3\n4,N,1\n"
    );
}

#[test]
fn one_heap_is_proved_as_a_pile_unless_it_can_grow() {
    let half = "heap n\nmove n - k for k in 1..n/2";
    let desk = Desk::new()
        .with("half", half)
        .with("grows", format!("{half}\nmove n + 1 if n == 2^40 - 1"));
    let solve = |name| desk.json(3, &["solve", name, "--time-limit", "12"]);
    let solution = solve("half");
    assert_eq!(
        (&solution["status"], &solution["outcomes_status"]),
        (&json!("unknown"), &json!("proved"))
    );
    assert_eq!(solution["losing"], "is_power(n + 1, 2)");
    assert_ne!(solve("grows")["outcomes_status"], "proved");
}

#[test]
fn a_start_that_is_a_fraction_is_an_error_and_gets_no_theorem() {
    let budget = lastmove::Budget::default();
    let solve = |rules: String| lastmove::Game::parse(&rules).unwrap().solve(&budget);
    for (kind, other) in [("heap", ", 4"), ("heap", ""), ("piles", "")] {
        let rules = format!("{kind} n\nmove n - k for k in 1..3\nstart ");
        let error = solve(format!("{rules}(s/2{other}) for s in 0..")).unwrap_err();
        assert!(error.to_string().contains("s = 1"), "{error}");
        let far =
            solve(format!("{rules}((if s < 10^9 then s else s/2){other}) for s in 0..")).unwrap();
        assert!(far.starts.is_none_or(|starts| starts.status != lastmove::Status::Proved));
    }
}

#[test]
fn families_of_heaps_agree_with_each_member() {
    for (rules, heaps) in [
        ("octal 0.77\nstart (s, s + 3) for s in 1..", "(S, S + 3)"),
        ("heap n\nmove n - k for k in 1..n\nstart (s, 2s, 3s) for s in 1..", "(S, 2 * S, 3 * S)"),
        (
            "heap n\nmove n - k for k in {2, 4, 7}\nplay misere\nstart 2s + 1 for s in 1..",
            "2 * S + 1",
        ),
        ("heap n\nLeft move n - 2\nRight move n - 5\nstart s + 1 for s in 1..", "S + 1"),
    ] {
        let budget = lastmove::Budget::default();
        let game = lastmove::Game::parse(rules).unwrap();
        let starts = game.solve(&budget).unwrap().starts.expect(rules);
        let losing = |s: &u32| {
            let position = game.position(&heaps.replace('S', &s.to_string())).unwrap();
            game.ask(&position, &budget).unwrap().outcome == lastmove::Outcome::P
        };
        let expected: Vec<Vec<lastmove::BigInt>> =
            (1..=24).filter(losing).map(|s| vec![s.into()]).collect();
        assert_eq!(starts.status, lastmove::Status::Proved);
        assert_eq!(starts.first_losing[..expected.len()], expected, "{rules}");
        assert!(starts.first_losing.get(expected.len()).is_none_or(|next| next[0] > 24.into()));
    }
}

#[test]
fn a_claim_about_a_heap_is_proved_only_by_a_period() {
    let desk = heaps();
    desk.run(0, &["check", "take", "(k + 1) divides n"]);
    desk.run(0, &["check", "kayles", "n > 0", "--outcome", "N"]);
    let far = desk.json(1, &["check", "take", "4 divides n or n == 10^20 + 1"]);
    assert_eq!(
        (&far["counterexample"]["position"][0], &far["counterexample"]["outcome"]),
        (&json!("100000000000000000001"), &json!("N"))
    );
    assert_eq!(
        desk.json(1, &["check", "take", "even(n)"])["counterexample"]["position"],
        json!(["2"])
    );
    assert_eq!(
        desk.json(3, &["check", "take", "4 divides n or is_prime(4n + 4)", "--time-limit", "1"])["status"],
        "conjectured"
    );
    let desk = desk.with("list", "0\n4\n9\n");
    assert_eq!(
        desk.json(1, &["check", "take", "--list", "list", "--max", "9"])["missing"],
        json!([["8"]])
    );
}

#[test]
fn the_founding_boards_are_settled() {
    let long = json(0, &["ask", "domineering"]);
    assert_eq!(long["winner"], json!({ "Vertical": "Horizontal", "Horizontal": "Horizontal" }));
    assert!(long["basis"] == "proved" && long["winning_moves"][0]["player"] == "Horizontal");
    assert_eq!(json(0, &["ask", "domineering", "..../...."])["value"], "{{2|0}|0}");
    let square = json(0, &["solve", "no-black-square"]);
    assert!(
        square["start"]["outcome"] == "P"
            && square["start"]["pairing"]["pairs"].as_array().unwrap().len() == 4
    );
}

#[test]
fn boards_run_along_their_parameter() {
    let desk = Desk::new().with(
        "strip",
        "param n = 5\nboard 1 x n\nLeft move \"x\" -> \"#\"\nRight move \"..\" -> \"##\"",
    );
    assert_eq!(
        desk.run(0, &["table", "domineering", "--min", "1", "--max", "5", "--format", "csv"]).out,
        "n,outcome\n1,L\n2,N\n3,N\n4,R\n5,L\n"
    );
    assert_eq!(
        desk.json(0, &["count", "domineering", "--min", "1", "--max", "5", "--where", "n > 1"])["counts"],
        json!({ "P": "0", "N": "2", "L": "1", "R": "1" })
    );
    assert_eq!(
        desk.json(1, &["check", "domineering", "odd(n)", "--outcome", "L"])["counterexample"]["position"],
        json!(["3"])
    );
    let solution = desk.json(0, &["solve", "strip", "--for", "n"]);
    assert_eq!((&solution["proved_from"], &solution["unsettled"]), (&json!(1), &json!([])));
    desk.run(0, &["check", "strip", "n >= 2", "--outcome", "R"]);
    let far = desk.json(1, &["check", "strip", "n >= 2 and n != 10^9", "--outcome", "R"]);
    assert_eq!(far["counterexample"]["position"], json!(["1000000000"]));
    desk.run(2, &["solve", "wythoff", "--for", "n"]);
}
