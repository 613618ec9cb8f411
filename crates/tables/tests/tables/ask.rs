//! Single positions.

use std::ops::ControlFlow;

use lastmove_rules::{Budget, Fate, Game, Player, parse_position};
use lastmove_tables::{Answer, Cell, ask, reference};
use num_bigint::BigInt;

use crate::common::{game, read};
use crate::generate::Maker;
use crate::random::{is_tame, seeds};

fn answer(game: &Game, position: &str) -> Answer {
    ask(game, &parse_position(position).unwrap(), &Budget::default()).unwrap()
}

fn targets(answer: &Answer) -> Vec<String> {
    let mut targets: Vec<_> =
        answer.winning_moves[0].iter().map(|m| format!("{:?}", m.target)).collect();
    targets.sort();
    targets
}

#[test]
fn wythoff_by_search_and_by_table() {
    let wythoff = game(&read("speed/wythoff-grundy.game"));
    assert_eq!(targets(&answer(&wythoff, "24, 26")), ["[16, 26]", "[3, 5]"]);
    assert_eq!(targets(&answer(&wythoff, "16180, 30000")), ["[16180, 26180]"]);
}

#[test]
fn large_numbers_with_few_positions() {
    let halving = game("piles n\nmove floor(n / 2) if n > 0\nmove floor(n / 4) if n > 0");
    // Each move removes one or two binary digits, and 2^299 has 300.
    assert_eq!(answer(&halving, "2^299").cells[0], Cell::Settled(Fate::Loss));
    assert_eq!(answer(&halving, "2^300").winning_moves[0][0].target, [BigInt::from(1) << 299]);
}

#[test]
fn the_first_move_makes_progress() {
    // Going up to 8 also wins, but the opponent then comes back to 7.
    let looping = game("piles n\nmove 8 if n == 7\nmove n - 1");
    let moves = &answer(&looping, "7").winning_moves[0];
    assert_eq!(moves.iter().map(|m| m.target[0].to_string()).collect::<Vec<_>>(), ["6", "8"]);
}

#[test]
fn at_most_a_hundred_moves_are_listed() {
    let many = game("piles n\nprevious wins if n < 500\nmove k for k in 0..n - 1");
    assert_eq!(answer(&many, "600").winning_moves[0].len(), 100);
}

#[test]
fn random_positions_match_the_reference() {
    let budget = Budget::default();
    for seed in seeds(100) {
        let mut maker = Maker::new(seed, 2);
        let rule = |m: &mut Maker| m.pick(&["", "", "", "Left "]) + &m.linear();
        let text = maker.game(rule) + &maker.convention();
        let (game, cell) = (game(&text), maker.corner(200));
        if !is_tame(&text, &cell) {
            continue;
        }
        let truth = reference::solve(&game, &cell, &budget).unwrap();
        if !truth.is_settled() {
            continue;
        }
        let position: Vec<BigInt> = cell.iter().map(|&pile| pile.into()).collect();
        let answer = ask(&game, &position, &budget).unwrap();
        assert_eq!(answer.cells, Player::BOTH.map(|mover| truth.cell(&cell, mover)), "{text}");
        let piles = game.piles().unwrap();
        if piles.standing(&position, &budget) != Ok(lastmove_rules::Standing::Open) {
            continue;
        }
        for (mover, listed) in Player::BOTH.into_iter().zip(&answer.winning_moves) {
            let visit = &mut |step: lastmove_rules::Step| {
                let target: Vec<u64> =
                    step.to.iter().map(|pile| pile.try_into().unwrap()).collect();
                let found =
                    listed.iter().any(|m| (m.rule, &m.values[..]) == (step.rule, step.values));
                if let Cell::Settled(fate) = truth.cell(&target, mover.other()) {
                    assert!(found == (fate == Fate::Loss) || listed.len() == 100, "{text}{cell:?}");
                }
                ControlFlow::Continue(())
            };
            piles.each_move(&position, mover, &budget, visit).unwrap();
        }
    }
}
