//! The founding problems about piles, from their rules alone.

use lastmove::{BigInt, number};
use serde_json::{Value, json};

use crate::{Desk, game, json, repository, targets};

const BEATTY: &str = "exists k: min(m, n) == floor(k * phi) and max(m, n) == min(m, n) + k";

#[test]
fn each_is_proved_with_a_formula_as_short_as_the_textbook_one() {
    for (name, known) in [
        ("wythoff", BEATTY),
        ("cards", "even(m) and even(n)"),
        ("take-and-move", "abs(a - b) <= 1"),
        ("take-1-2-3", "4 divides a"),
        ("eat-and-split", "odd(a) and odd(b)"),
        ("two-pile-nim", "M == N"),
        ("last-stone-split", "a % 5 in {2, 3} and b % 5 in {2, 3}"),
    ] {
        let desk = Desk::new();
        let solution = desk.json(0, &["solve", name, "--certificate", "proof.json"]);
        let losing = solution["losing"].as_str().unwrap();
        assert!(solution["status"] == "proved" && losing.len() <= known.len(), "{name}: {losing}");
        assert!(solution["strategy"].is_string() && solution["automaton"]["states"].is_u64());
        for claim in [known, losing] {
            assert_eq!(json(0, &["check", name, claim])["status"], "proved");
        }
        assert_eq!(desk.json(0, &["verify", "proof.json"])["regions"]["P"], losing);
    }
}

#[test]
fn other_names_and_spellings_change_nothing() {
    let rules = "piles x, y\nmove (j, y) for j in 0..x - 1\nmove (x, j) for j in 0..y - 1\nmove (j, y - x + j) for j in 0..x - 1";
    let losing = Desk::new().with("w.game", rules).json(0, &["solve", "w.game"])["losing"].take();
    let original = json(0, &["solve", "wythoff"])["losing"].take();
    assert_eq!(
        losing.as_str().unwrap().replace('x', "m").replace('y', "n"),
        original.as_str().unwrap().replace("max", "mam")
    );
}

#[test]
fn wythoff_is_counted_by_every_method() {
    for method in ["auto", "table", "proof"] {
        let counts =
            json(0, &["count", "wythoff", "--min", "1", "--max", "30", "--method", method]);
        assert_eq!(counts["counts"], json!({ "P": "22", "N": "878" }));
        assert_eq!(counts["basis"], if method == "proof" { "proved" } else { "computed" });
    }
    for (max, method) in [("10^100", "auto"), ("10^6", "table")] {
        let losing = number(&format!("2 * floor(({max} + 1)/phi^2)")).unwrap();
        let counts = json(0, &["count", "wythoff", "--min", "1", "--max", max, "--method", method]);
        assert_eq!(counts["counts"]["P"], losing.to_string());
        assert_eq!(counts["counts"]["N"], (number(max).unwrap().pow(2) - losing).to_string());
    }
}

#[test]
fn wythoff_has_its_winning_moves_at_any_size() {
    assert_eq!(targets(&json(0, &["ask", "wythoff", "24,26"])), json!([["16", "26"], ["3", "5"]]));
    let answer = json(0, &["ask", "wythoff", "10^249, 3 * 10^249"]);
    let lower = number("10^249").unwrap();
    let to: Vec<BigInt> = answer["winning_moves"][0]["to"]
        .as_array()
        .unwrap()
        .iter()
        .map(|n| n.as_str().unwrap().parse().unwrap())
        .collect();
    assert_eq!((&answer["basis"], &to[0]), (&json!("proved"), &lower));
    let gap = number(&format!("abs({} - {})", to[0], to[1])).unwrap();
    assert_eq!(number(&format!("floor({gap} * phi)")).as_ref(), Ok(to.iter().min().unwrap()));
}

#[test]
fn faulty_published_lists_have_their_pairs_named() {
    let common = "(1,2), (3,5), (4,7), (6,10), (8,13), ";
    let desk = Desk::new()
        .with(
            "true",
            format!("{common}(9,15), (11,18), (12,20), (14,23), (16,26), (17,28) and (19,31)"),
        )
        .with("one", format!("{common}(9,15), (11,18), (12,20), (14,23), (16,25), (17,28)"))
        .with("six", format!("{common}(9,16), (11,19), (12,21), (14,24), (15,26), (17,29)"));
    let check = |code, list| {
        desk.json(
            code,
            &["check", "wythoff", "--list", list, "--min", "1", "--max", "30", "--either-order"],
        )
    };
    assert_eq!(check(0, "true")["outside"], json!([["19", "31"]]));
    let one = check(1, "one");
    assert_eq!((&one["missing"], &one["extra"]), (&json!([["16", "26"]]), &json!([["16", "25"]])));
    assert_eq!(
        (&one["counterexample"]["position"], &one["counterexample"]["outcome"]),
        (&json!(["16", "25"]), &json!("N"))
    );
    let six = check(1, "six");
    assert_eq!(
        six["missing"],
        json!([["9", "15"], ["11", "18"], ["12", "20"], ["14", "23"], ["16", "26"], ["17", "28"]])
    );
    assert_eq!(
        six["extra"],
        json!([["9", "16"], ["11", "19"], ["12", "21"], ["14", "24"], ["15", "26"], ["17", "29"]])
    );
    let ordered = desk.json(1, &["check", "wythoff", "--list", "true", "--min", "1", "--max", "5"]);
    assert_eq!(ordered["missing"], json!([["2", "1"], ["5", "3"]]));
}

#[test]
fn false_claims_get_their_least_counterexample() {
    assert_eq!(json(1, &["check", &game("research/shift-only"), "even(m)"])["status"], "refuted");
    let far = json(1, &["check", "take-1-2-3", "4 divides a and a < 10^30"]);
    assert_eq!(far["counterexample"]["position"], json!([format!("1{}", "0".repeat(30))]));
}

#[test]
fn tables_reproduce_the_posted_games() {
    let desk = Desk::new();
    let mut tables = 0;
    for line in std::fs::read_to_string(repository("games/posted/expected.jsonl")).unwrap().lines()
    {
        let case: Value = serde_json::from_str(line).unwrap();
        let (Some(name), Some(outcomes)) = (case["name"].as_str(), case["outcomes"].as_str())
        else {
            continue;
        };
        let csv = desk
            .run(
                0,
                &[
                    "table",
                    &game(&format!("posted/{name}")),
                    "--max",
                    &case["max"].to_string(),
                    "--format",
                    "csv",
                ],
            )
            .out;
        assert_eq!(
            csv.lines().skip(1).filter_map(|row| row.chars().last()).collect::<String>(),
            outcomes,
            "{name}"
        );
        tables += 1;
    }
    assert!(tables > 60);
}
