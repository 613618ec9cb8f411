//! Each command's options and JSON, on games of piles.

use serde_json::json;

use crate::{Desk, game, json, repository, targets};

#[test]
fn every_file_is_built_in_and_described() {
    let games = json(0, &["list"])["games"].take();
    let games = games.as_array().unwrap();
    assert_eq!(
        games.len(),
        std::fs::read_dir(repository("crates/lastmove/games")).unwrap().count()
    );
    for listed in games {
        let name = listed["name"].as_str().unwrap();
        let game = lastmove::Game::built_in(name).unwrap();
        assert!(
            game.warnings().is_empty()
                && listed["about"] != ""
                && listed["title"].as_str() == game.title(),
            "{name}"
        );
    }
    assert!(Desk::new().run(0, &["list", "wythoff"]).out.contains("# Source: W. A. Wythoff"));
    assert_eq!(json(2, &["solve", "wytof"])["error"]["help"], "did you mean `wythoff`?");
}

#[test]
fn starter_files_are_solved_and_never_overwritten() {
    let desk = Desk::new();
    for kind in ["piles", "heap", "board"] {
        desk.run(0, &["new", kind, "--kind", kind]);
        assert_eq!(desk.run(0, &["solve", kind]).err, "");
        assert!(desk.run(2, &["new", kind]).err.contains("exists already"));
    }
    assert!(desk.run(0, &["completions", "bash"]).out.contains("--either-order"));
}

#[test]
fn solve_states_starts_draws_and_players() {
    let desk = Desk::new()
        .with("family", "piles n, limit\nmove (n - k, 2k) for k in 1..min(n, limit)\nstart (s, s - 1) for s in 2..")
        .with("single", "param top = 21\npiles n\nmove n - k for k in 1..3\nstart top");
    assert_eq!(desk.json(0, &["solve", "family"])["start_losing"], "is_fibonacci(s)");
    assert!(
        desk.run(0, &["solve", "family"]).out.contains(
            "Proved for all starts: the first player loses exactly when is_fibonacci(s)."
        )
    );
    assert_eq!(
        desk.json(0, &["check", "family", "--start", "is_fibonacci(s)"])["status"],
        "proved"
    );
    assert!(
        desk.run(0, &["solve", "single", "--set", "top=10^3"])
            .out
            .contains("From the start, 1000, the first player loses.")
    );
    assert_eq!(targets(&desk.json(0, &["ask", "single"])), json!([["20"]]));
    assert!(
        desk.run(0, &["solve", &game("research/shift-only")])
            .out
            .contains("The game is a draw exactly when")
    );
    assert!(
        desk.run(0, &["solve", &game("posted/take-2-or-4-versus-1-or-3")])
            .out
            .contains("Odds wins whoever starts exactly when")
    );
}

#[test]
fn what_is_not_proved_exits_with_3() {
    let desk = Desk::new();
    let solution =
        desk.json(3, &["solve", "wythoff", "--time-limit", "0", "--certificate", "proof.json"]);
    assert_eq!((&solution["status"], &solution["stopped"]), (&json!("unknown"), &json!("time")));
    assert!(!desk.path("proof.json").exists());
    assert_eq!(
        desk.json(3, &["table", "cards", "--max", "10^6", "--memory-limit", "1M"])["stopped"],
        "memory"
    );
    assert_eq!(
        desk.json(3, &["count", "cards", "--max", "10^30", "--method", "table"])["stopped"],
        "memory"
    );
}

#[test]
fn ask_names_the_winner_for_each_starter() {
    let partizan = game("posted/take-2-or-4-versus-1-or-3");
    for (position, basis) in [("6", "computed"), ("10^40 + 1", "proved")] {
        let answer = json(0, &["ask", &partizan, position]);
        assert_eq!(
            (&answer["winner"], &answer["basis"]),
            (&json!({ "Evens": "Odds", "Odds": "Odds" }), &json!(basis))
        );
        assert_eq!(answer["winning_moves"][0]["player"], "Odds");
    }
    assert_eq!(
        json(0, &["ask", &game("research/shift-only"), "5", "5"])["winner"],
        json!({ "Left": null, "Right": null })
    );
    assert_eq!(json(0, &["ask", "two-pile-nim", "(5, 6)"])["grundy"], "3");
    for position in ["0,3", "1,2,3", "-1", "x"] {
        assert!(json(2, &["ask", "eat-and-split", position])["error"]["message"].is_string());
    }
}

#[test]
fn a_table_and_a_theorem_count_alike() {
    let count = |method| {
        json(
            0,
            &[
                "count",
                "take-and-move",
                "--min",
                "2,0",
                "--max",
                "40,25",
                "--where",
                "a % 3 != 1",
                "--sum",
                "a - 2b",
                "--method",
                method,
            ],
        )
    };
    let losing = (2..=40i64)
        .flat_map(|a| (0..=25).map(move |b| (a, b)))
        .filter(|(a, b)| a % 3 != 1 && (a - b).abs() <= 1);
    let sum: i64 = losing.map(|(a, b)| a - 2 * b).sum();
    assert_eq!(count("table")["counts"], count("proof")["counts"]);
    assert_eq!(
        [count("table")["sum"].take(), count("proof")["sum"].take()],
        [sum.to_string(), sum.to_string()]
    );
    assert_eq!(
        json(0, &["count", "take-1-2-3", "--max", "9", "--grundy"])["grundy"],
        json!({ "0": "3", "1": "3", "2": "2", "3": "2" })
    );
}

#[test]
fn a_table_is_written_in_each_format() {
    let desk = Desk::new();
    let table = ["table", "eat-and-split", "--max", "2"];
    assert_eq!(desk.json(0, &table)["rows"][1], json!({ "position": ["1", "2"], "outcome": "N" }));
    for file in ["t.csv", "t.svg", "t.png"] {
        desk.run(0, &[&table[..], &["-o", file]].concat());
    }
    assert_eq!(desk.read("t.csv"), "a,b,outcome\n1,1,P\n1,2,N\n2,1,N\n2,2,N\n");
    assert!(
        desk.read("t.svg").contains("<svg")
            && std::fs::read(desk.path("t.png")).unwrap().starts_with(b"\x89PNG")
    );
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 3);
}

#[test]
fn a_changed_certificate_is_rejected() {
    let desk = Desk::new();
    desk.run(0, &["solve", "take-1-2-3", "--certificate", "proof.json"]);
    let proof = desk.read("proof.json");
    let desk = desk
        .with("rules.json", proof.replace("1..3", "1..4"))
        .with("short.json", &proof[..proof.len() / 2]);
    for file in ["rules.json", "short.json"] {
        let result = desk.json(1, &["verify", file]);
        assert!(result["status"] == "rejected" && result["reason"].is_string());
    }
    desk.run(2, &["verify", "absent.json"]);
}
