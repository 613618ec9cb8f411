//! The posted problems: short formulas where there are some, and no conjecture where there is none.

use lastmove_formulas::{Effort, Vocabulary};
use lastmove_rules::{Budget, Game, Standing};
use num_bigint::BigInt;
use serde_json::Value;

use crate::sets::{Set, claim};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/posted");

/// The records that pass a test, each with its losing positions. `wider` labels a larger box by the
/// record's formula in place of its table.
fn posted(wanted: impl Fn(&Value) -> bool, wider: bool) -> Vec<(Value, Set)> {
    let read = |file: &str| std::fs::read_to_string(format!("{FOLDER}/{file}")).unwrap();
    let records = read("expected.jsonl");
    let records = records.lines().map(|line| serde_json::from_str(line).unwrap());
    let labelled = |record: Value| {
        let game =
            Game::parse(&read(&format!("{}.game", record["name"].as_str().unwrap()))).unwrap();
        let piles = game.piles().unwrap();
        let side = if wider {
            [300, 40, 15, 7, 5][piles.names.len() - 1]
        } else {
            record["max"].as_u64().unwrap()
        };
        let reference = claim(&piles.names, record["losing"].as_str().unwrap_or("false"));
        let mut outcomes = record["outcomes"].as_str().unwrap().chars();
        let set = Set::new(&piles.names.join(", "), &vec![side; piles.names.len()], |point| {
            let position: Vec<BigInt> = point.iter().map(|&x| x.into()).collect();
            let exists = piles.standing(&position, &Budget::default()).unwrap() != Standing::Absent;
            exists.then(|| if wider { reference(point) } else { outcomes.next() == Some('P') })
        });
        (record, set)
    };
    records.filter(wanted).map(labelled).collect()
}

#[test]
fn linear_games_get_short_formulas() {
    let games = posted(|record| record["kind"] == "linear", true);
    assert_eq!(games.len(), 25);
    for (record, set) in games {
        let limit = 2 * record["losing"].as_str().unwrap().len() + 20;
        let short =
            |effort| set.guess(Vocabulary::Linear, effort).is_some_and(|g| g.text.len() <= limit);
        assert!(short(Effort::Normal) || short(Effort::Thorough), "{}", record["name"]);
    }
}

#[test]
fn open_games_get_no_conjecture() {
    let games = posted(
        |record| {
            record["kind"] == "open"
                || record["name"] == "take-a-square"
                || record["name"] == "stay-in-the-disc"
        },
        false,
    );
    assert_eq!(games.len(), 6);
    for (record, set) in games {
        let found = set.guess(Vocabulary::Any, Effort::Normal).filter(|found| found.convincing);
        assert_eq!(found, None, "{}", record["name"]);
    }
}
