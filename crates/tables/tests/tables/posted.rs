//! The outcomes of the posted problems, which were found by a separate brute force.

use lastmove_rules::Budget;
use lastmove_tables::Table;

use crate::common::{cells, check, game, options, read, settings};

#[test]
fn every_pile_game_has_its_outcomes() {
    let mut games = 0;
    for line in read("posted/expected.jsonl").lines() {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        let name = entry["name"].as_str().unwrap();
        let text = read(&format!("posted/{name}.game"));
        let game = game(&text);
        let Some(piles) = game.piles().map(|piles| piles.names.len()) else { continue };
        let max = vec![entry["max"].as_u64().unwrap(); piles];
        for options in [options(|_| {}), options(|o| o.sieve = false)] {
            let table = Table::compute(&game, &max, &options, &Budget::default()).unwrap();
            let outcomes = cells(&max).into_iter().filter_map(|cell| table.outcome(&cell));
            let letters: String = outcomes.map(|outcome| outcome.letter()).collect();
            assert_eq!(letters, entry["outcomes"].as_str().unwrap(), "{name} with {options:?}");
        }
        if !text.contains("goal") {
            check(&text, &vec![[40, 9, 4, 3, 2][piles - 1]; piles], &settings()).unwrap();
        }
        games += 1;
    }
    assert!(games > 50, "{games}");
}
