//! Grundy values, against the definition.

use std::collections::HashMap;
use std::ops::ControlFlow;

use lastmove_rules::{Budget, Piles, Player, Standing};
use lastmove_tables::{GrundyTable, Options, count_grundy};
use num_bigint::BigInt;

use crate::common::{cells, game, options, read};
use crate::generate::Maker;
use crate::random::seeds;

fn value(piles: &Piles, at: Vec<BigInt>, known: &mut HashMap<Vec<BigInt>, u32>) -> Option<u32> {
    let budget = Budget::default();
    match piles.standing(&at, &budget).unwrap() {
        Standing::Absent => return None,
        Standing::Ended(_) => return Some(0),
        Standing::Open if known.contains_key(&at) => return Some(known[&at]),
        Standing::Open => {}
    }
    let mut seen = Vec::new();
    let visit = &mut |step: lastmove_rules::Step| {
        seen.extend(value(piles, step.to.to_vec(), known));
        ControlFlow::Continue(())
    };
    piles.each_move(&at, Player::Left, &budget, visit).unwrap();
    let mex = (0..).find(|value| !seen.contains(value))?;
    known.insert(at, mex);
    Some(mex)
}

#[test]
fn random_games_match_the_definition() {
    let budget = Budget::default();
    for seed in seeds(120) {
        let mut maker = Maker::new(seed, 1 + seed as usize % 3);
        let mut text = maker.game(Maker::shift);
        if seed % 12 == 1 {
            text += "move (a - 2, b + 1)";
        }
        let (game, max) = (game(&text), maker.corner(140));
        let (mut known, mut counts) = (HashMap::new(), Vec::new());
        let settings = [options(|_| {}), options(|o| o.simd = false), options(|o| o.rays = false)];
        let tables = settings.each_ref().map(|o| GrundyTable::compute(&game, &max, o, &budget));
        for cell in cells(&max) {
            let position = cell.iter().map(|&pile| pile.into()).collect();
            let expected = value(game.piles().unwrap(), position, &mut known);
            for table in &tables {
                assert_eq!(table.as_ref().unwrap().value(&cell), expected, "{text}{cell:?}");
            }
            if let Some(value) = expected.filter(|_| !cell.contains(&0)) {
                counts.resize(counts.len().max(value as usize + 1), 0);
                counts[value as usize] += 1;
            }
        }
        let filter = game.parse_claim("a > 0").unwrap();
        for (options, filter) in settings.iter().zip([None, Some(&filter), None]) {
            let min = vec![1; max.len()];
            let found = count_grundy(&game, &min, &max, filter, None, options, &budget);
            assert_eq!(found.unwrap().values, counts, "{text}");
        }
    }
}

#[test]
fn values_beyond_a_block_and_columns_beyond_a_strip() {
    for name in ["speed/wythoff-grundy", "posted/maharaja-nim", "research/near-equal"] {
        let (game, max) = (game(&read(&format!("{name}.game"))), [3, 600]);
        let [fast, plain] = [true, false].map(|rays| {
            GrundyTable::compute(&game, &max, &options(|o| o.rays = rays), &Budget::default())
        });
        let (fast, plain) = (fast.unwrap(), plain.unwrap());
        assert!(cells(&max).iter().all(|cell| fast.value(cell) == plain.value(cell)), "{name}");
        assert_eq!(fast.value(&[0, 600]), Some(600));
    }
}

#[test]
fn values_beyond_a_word_of_the_index() {
    let game = game("piles a, b\nmove (a - k, b) for k in 1..a\nmove (a, b - k) for k in 1..b");
    for max in [[5, 8192], [8191, 0], [4095, 2]] {
        for options in [options(|_| {}), options(|o| o.simd = false)] {
            let table = GrundyTable::compute(&game, &max, &options, &Budget::default()).unwrap();
            for cell in cells(&max) {
                assert_eq!(table.value(&cell), Some((cell[0] ^ cell[1]) as u32), "{cell:?}");
            }
        }
    }
}

#[test]
fn games_without_values_are_refused() {
    for (rules, cause) in [
        ("move n - 1\nplay misere", "normal play"),
        ("Left move n - 1", "impartial"),
        ("move n - 1\nnext wins if n == 2", "previous wins"),
        ("move n - 1\nmove n + 1 if n == 3", "can return to (3)"),
        ("move 2n + 1", "far beyond"),
    ] {
        let game = game(&format!("piles n\n{rules}"));
        let result = GrundyTable::compute(&game, &[9], &Options::default(), &Budget::default());
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
