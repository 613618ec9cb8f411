//! Whatever is proved of a random game is what the reference solver finds.

use std::time::Duration;

use fastrand::Rng;
use lastmove_rules::{Budget, Fate, Game, Item, Player};
use lastmove_strategies::{Proof, for_all_positions, from_the_starts};

use crate::{games::random_rules, position, reference};

const FORMULAS: &[&str] = &[
    "even(sum(a))",
    "odd(sum(a))",
    "even(len(a))",
    "odd(len(a))",
    "even(sum(x - 1 for x in a))",
    "even(sum(x for x in a if odd(x)))",
    "len(a) == 0",
    "len(a) == 0 or odd(len(a))",
    "nimsum(x % 3 for x in a) == 0",
    "even(count(a, 1))",
];
const STARTS: &[&str] = &["[1..n]", "[1 for i in 1..n]", "[n, n]", "[2, n]"];

fn budget() -> Budget {
    Budget::default().with_time(Duration::from_millis(400))
}

fn assert_checked(game: &Game, proof: &Proof) {
    let mut certificate = proof.certificate();
    certificate.rules.clone_from(&game.source);
    assert_eq!(
        lastmove_verify::check(&certificate, &Budget::default()).err(),
        None,
        "{}",
        game.source
    );
}

/// Holds what the proof says of each position that play reaches against the reference, and counts those.
fn compare(game: &Game, proof: &Proof, at: &[Item], point: Option<&[Item]>) -> usize {
    let fates = reference::fates(game, at).unwrap_or_default();
    let is_open = |node: &reference::Node| {
        game.lists().unwrap().standing(&node.0, &Budget::default()).ok()
            == Some(lastmove_rules::Standing::Open)
    };
    let verdicts = fates.iter().filter(|own| is_open(own.0)).take(40).filter_map(|(node, fate)| {
        Some((node, fate, proof.verdict((&node.0, node.1), point, &Budget::default())?))
    });
    let check =
        |(node, fate, (found, play)): (&reference::Node, &Fate, lastmove_strategies::Verdict)| {
            assert_eq!(found, *fate, "{}at {}", game.source, Item::written(&node.0));
            if let Some(next) = play.map(|own| (own.1, node.1.other())) {
                assert!(
                    reference::options(game, node).unwrap().contains(&next)
                        && fates[&next] == Fate::Loss,
                    "{}at {}",
                    game.source,
                    Item::written(&node.0)
                );
            }
        };
    verdicts.map(check).count()
}

#[test]
fn theorems_about_all_positions_agree_with_brute_force() {
    let mut compared = 0;
    for mut random in (0..260).map(Rng::with_seed) {
        let Ok(game) = Game::parse(&random_rules(&mut random)) else { continue };
        let formulas = FORMULAS.iter().filter_map(|own| game.parse_claim(own).ok());
        let positions: Vec<_> = (0..6).filter_map(|_| position(&game, &mut random)).collect();
        let fates: Vec<_> = positions
            .iter()
            .take(3)
            .filter_map(|own| reference::fates(&game, own))
            .flatten()
            .take(12)
            .collect();
        // A formula that fits a few positions may well be false, and goes to the prover.
        let mut fitting = formulas.filter(|own| {
            !fates.is_empty()
                && fates.iter().all(|(node, fate)| {
                    own.holds_on(&node.0, None, &budget()).ok() == Some(*fate == Fate::Loss)
                })
        });
        if let Some(proof) = fitting.find_map(|own| {
            for_all_positions(&game, &vec![own; game.movers().len()], &budget()).ok()
        }) {
            assert_checked(&game, &proof);
            compared +=
                positions.iter().map(|own| compare(&game, &proof, own, None)).sum::<usize>();
        }
    }
    assert!(compared > 0);
}

#[test]
fn strategies_from_the_starts_agree_with_brute_force() {
    let mut compared = 0;
    for mut random in (0..150).map(Rng::with_seed) {
        let text = format!(
            "{}start {} for n in 1..",
            random_rules(&mut random),
            random.choice(STARTS).unwrap()
        );
        let Some((proof, game)) = Game::parse(&text)
            .ok()
            .and_then(|game| Some((from_the_starts(&game, &budget()).ok()?, game)))
        else {
            continue;
        };
        assert_checked(&game, &proof);
        for point in (1..=6).map(|n| [Item::from(n)]) {
            let Some(start) = game.lists().unwrap().start_at(&point, &Budget::default()).unwrap()
            else {
                continue;
            };
            if let Some((fate, fates)) =
                proof.start_fate(&point, &Budget::default()).zip(reference::fates(&game, &start))
            {
                assert_eq!(fate, fates[&(start.clone(), Player::Left)], "{text} at {point:?}");
                compared += 1 + compare(&game, &proof, &start, Some(&point));
            }
        }
    }
    assert!(compared > 0);
}
