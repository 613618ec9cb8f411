//! Every command on positions made of lists, on families of starts, and on users' tables.

use serde_json::{Value, json};

use crate::{Desk, repository, targets};

fn desk() -> Desk {
    Desk::new()
        .with("nim", "position a: bag of heaps\nmove x -> k for k in 0..x - 1")
        .with("used", "position free: bag of heaps, used\nmove x -> used; used = x - 1")
        .with("pairs", "position a: bag of heaps\nmove x -> k, x - k for k in 1..x - 1\nstart [n] for n in 1..")
        .with("take", "param n = 9\nparam k = 2\npiles a\nmove a - j for j in 1..k\nstart n")
        .with("chase", "players Ann, Bob\npiles a\nAnn move a - 1\nBob move a if a > 2\nBob move a + 1 if a == 2")
}

fn collection(folder: &str) -> Vec<(String, Value)> {
    let text =
        std::fs::read_to_string(repository(&format!("games/{folder}/expected.jsonl"))).unwrap();
    let row = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        let path = repository(&format!("games/{folder}/{}.game", row["name"].as_str().unwrap()));
        (path.display().to_string(), row)
    };
    text.lines().map(row).collect()
}

#[test]
fn the_collection_of_lists_has_its_counts_and_cases() {
    for (game, row) in collection("lists") {
        let cases = row["cases"].as_object().unwrap();
        let desk = Desk::new().with("cases", cases.keys().cloned().collect::<Vec<_>>().join("\n"));
        assert_eq!(
            desk.json(0, &["ask", &game, "--batch", "cases"])["outcomes"],
            json!(cases.values().collect::<Vec<_>>()),
            "{game}"
        );
        let (max, length) =
            (row["max"].to_string(), row["length"].as_u64().unwrap_or(0).to_string());
        let counts = &desk.json(0, &["count", &game, "--max", &max, "--length", &length])["counts"];
        for (letter, count) in row["counts"].as_object().unwrap() {
            assert_eq!(counts[letter], count.to_string(), "{game}");
        }
    }
}

#[test]
fn the_collection_of_starts_has_its_outcomes() {
    for (game, row) in collection("starts") {
        let names: Vec<&str> =
            row["for"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        let table = crate::json(
            0,
            &["table", &game, "--for", &names.join(","), "--max", &row["max"].to_string()],
        );
        let entry = |row: &Value| {
            let point: Vec<&str> =
                row["position"].as_array().unwrap().iter().map(|n| n.as_str().unwrap()).collect();
            (point.join(","), row["outcome"].clone())
        };
        assert_eq!(
            Value::Object(table["rows"].as_array().unwrap().iter().map(entry).collect()),
            row["outcomes"],
            "{game}"
        );
    }
}

#[test]
fn a_position_is_the_list_of_its_parts() {
    let answer = desk().json(0, &["ask", "used", "([5, 1], 2)"]);
    assert_eq!(
        (&answer["position"], targets(&answer)),
        (&json!([["1", "5"], "2"]), json!([[["1", "2"], "4"]]))
    );
    let answer = desk().json(0, &["ask", "nim", "3", "5", "7", "--outcome-only"]);
    assert_eq!((&answer["outcome"], &answer["moves_complete"]), (&json!("N"), &json!(false)));
    assert_eq!(desk().json(0, &["ask", "nim", "[10^30, 10^30 + 1]"])["grundy"], "1");
}

#[test]
fn a_formula_is_only_a_conjecture_until_it_is_proved() {
    let solution = desk().json(0, &["solve", "pairs"]);
    assert_eq!(
        (&solution["starts"]["status"], &solution["start_losing"]),
        (&json!("proved"), &json!("odd(n)"))
    );
    assert_eq!(solution["grundy_formula"]["status"], "conjectured");
    let any = Desk::new().with("any", "position a: bag\nmove *r -> nothing if len(r) > 0");
    assert_eq!(
        any.json(3, &["check", "any", "len(a) == 0", "--time-limit", "1"])["status"],
        "conjectured"
    );
    assert_eq!(
        desk().json(1, &["check", "nim", "even(sum(a))"])["counterexample"]["position"],
        json!([["2"]])
    );
    assert_eq!(
        desk().json(1, &["check", "pairs", "--start", "n == 1"])["counterexample"]["start"],
        json!(["3"])
    );
}

#[test]
fn a_formula_for_a_proved_period_is_proved() {
    let desk = Desk::new().with("take", "heap n\nmove n - j for j in 1..3");
    let expected = json!({ "formula": "n % 4", "variables": ["n"], "status": "proved" });
    assert_eq!(desk.json(0, &["solve", "take"])["grundy_formula"], expected);
}

#[test]
fn parameters_vary_in_a_game_of_piles() {
    let solution = desk().json(0, &["solve", "take", "--for", "n", "--certificate", "proof.json"]);
    assert_eq!(solution["starts"]["first_losing"][0], json!(["3"]));
    assert_eq!(
        desk().json(0, &["count", "take", "--for", "n,k", "--max", "6"])["counts"]["P"],
        "8"
    );
    assert_eq!(desk().json(0, &["check", "take", "--for", "n", "3 divides n"])["status"], "proved");
    desk().run(2, &["table", "take", "--for", "n,n", "--max", "3"]);
    desk().run(2, &["solve", "nim", "--for", "n"]);
}

#[test]
fn the_starter_and_the_winner_of_endless_play_decide_the_letters() {
    let desk = desk().with("ends", desk().read("chase") + "\nAnn starts\nBob wins endless play");
    let letter = |args: &[&str]| desk.json(0, &[&["ask"], args].concat())["outcome"].clone();
    assert_eq!(
        [letter(&["chase", "5"]), letter(&["ends", "5"]), letter(&["ends", "1"])],
        ["D", "P", "N"]
    );
    let answer = desk.json(0, &["ask", "ends", "5", "--mover", "bob"]);
    assert_eq!((&answer["winner"], targets(&answer)), (&json!({ "Bob": "Bob" }), json!([["5"]])));
    desk.run(2, &["ask", "ends", "5", "--mover", "Eve"]);
}

#[test]
fn a_table_of_lists_is_read_back() {
    let desk = desk();
    desk.run(0, &["table", "nim", "--max", "7", "--length", "4", "-o", "nim.csv"]);
    assert_eq!(desk.json(3, &["guess", "nim.csv"])["losing"], "nimsum(a) == 0");
    desk.run(0, &["check", "nim", "--list", "nim.csv", "--max", "7", "--length", "4"]);
    let desk = desk.with("short", "[]\n1,1\n[2, 3]\n[9, 9]");
    let check = desk.json(1, &["check", "nim", "--list", "short", "--max", "3", "--length", "2"]);
    assert_eq!(
        [&check["missing"], &check["extra"]],
        [&json!([[["2", "2"]], [["3", "3"]]]), &json!([[["2", "3"]]])]
    );
    desk.run(2, &["table", "nim", "--max", "7"]);
}

#[test]
fn a_table_gives_the_same_guess_however_it_is_saved() {
    let table = |header: &str, row: fn(u32, bool) -> String| {
        (0..60).fold(header.to_owned(), |text, n| text + &row(n, n % 5 == 2) + "\n")
    };
    let tables = [
        table("n,outcome\n", |n, is_lost| format!("{n},{}", if is_lost { "P" } else { "N" })),
        table("My game, 2 players\n\nn;Outcome\r\n", |n, is_lost| {
            format!("{n};{}\r", if is_lost { "lose" } else { "WIN" })
        }),
        table(",n,outcome\n", |n, is_lost| format!("{n},{n},{}", u8::from(!is_lost))),
        table("# from a script\nn losing\n", |n, is_lost| format!("{n} {is_lost}")),
        table("outcome\tn\t\n", |n, is_lost| format!("{}\t{n}\t", if is_lost { "l" } else { "w" })),
        table("n,grundy\n", |n, _| format!("{n},{}", (n + 3) % 5)),
    ];
    for text in tables {
        assert_eq!(
            Desk::new().with("t", &text).json(3, &["guess", "t"])["losing"],
            "n % 5 == 2",
            "{text}"
        );
    }
    for text in [
        "",
        "n,outcome\n1,P\n1,N",
        "n,outcome\n1,P\nx,N\n3,N",
        "n,outcome\n1,P\n2,maybe",
        "a,b\n1,2",
        "n,outcome\n1,P\n#DIV/0!,N\n3,N",
        "n,outcome\nx,N\n1,P\n2,N",
    ] {
        Desk::new().with("t", text).run(2, &["guess", "t"]);
    }
}

#[test]
fn a_table_without_a_pattern_gets_no_formula() {
    let noise =
        |n: u64| n.wrapping_add(7).wrapping_pow(5).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63;
    let text =
        (0..50).fold("n,outcome\n".to_owned(), |text, n| text + &format!("{n},{}\n", noise(n)));
    assert_eq!(Desk::new().with("t", text).json(3, &["guess", "t"])["status"], "unknown");
}

#[test]
fn a_report_gives_the_rules_in_words() {
    let desk = desk();
    desk.run(0, &["new", "mine.game", "--kind", "lists"]);
    desk.run(3, &["report", "mine.game", "--time-limit", "1", "-o", "report.md"]);
    assert!(desk.read("report.md").contains("any number of heaps"));
}
