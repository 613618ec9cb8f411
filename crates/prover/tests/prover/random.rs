//! Seeded random linear games: every theorem, formula, move and count is held against
//! the reference solver and the interpreter.

use std::time::Duration;

use fastrand::Rng;
use lastmove_prover::{Proof, solve};
use lastmove_rules::{Budget, Game, Outcome, Player};
use lastmove_tables::{Table, reference};
use num_bigint::{BigInt, BigUint};

use crate::brute_force::{cube, disagreement, exact, moves, points, wins};
use crate::budget;

fn condition(rng: &mut Rng, names: &[&str]) -> String {
    let (x, y) = (names[rng.usize(..names.len())], names[rng.usize(..names.len())]);
    match rng.u8(..4) {
        0 => format!("{x} % {} == {}", rng.u8(2..4), rng.u8(..2)),
        1 => format!("{x} + {y} <= {}", rng.u8(..5)),
        2 => format!("{x} >= {y} + {}", rng.i8(-1..2)),
        _ => format!("{x} == {}", rng.u8(..4)),
    }
}

pub fn rules(rng: &mut Rng) -> String {
    let names = &["a", "b"][..rng.usize(1..3)];
    let mut text = format!("piles {}\n", names.join(", "));
    let (partizan, loopy) = (rng.u8(..4) == 0, rng.u8(..3) == 0);
    if rng.u8(..4) == 0 {
        text += "play misere\n";
    }
    if loopy || rng.u8(..3) == 0 {
        text += &format!("where {} <= {}\n", names[names.len() - 1], rng.u8(1..9));
    }
    if rng.u8(..2) == 0 {
        let verdict = ["next wins", "previous wins", "draw", "Left wins"]
            [rng.usize(..3 + usize::from(partizan))];
        text += &format!("{verdict} if {}\n", condition(rng, names));
    }
    for _ in 0..rng.u8(2..4) {
        let mut steps: Vec<i8> = names.iter().map(|_| rng.i8(0..3)).collect();
        steps[rng.usize(..names.len())] = rng.i8(1..4);
        if loopy && rng.bool() {
            steps[names.len() - 1] = -rng.i8(0..3);
        }
        let range = ["1..1", "1..2", "{1, 3}", "1..a + 9"][rng.usize(..4)];
        let target: Vec<String> =
            names.iter().zip(steps).map(|(name, step)| format!("{name} - ({step}) * k")).collect();
        let mover = if partizan { ["", "Left ", "Right "][rng.usize(..3)] } else { "" };
        let guard =
            if rng.u8(..4) == 0 { format!(" if {}", condition(rng, names)) } else { String::new() };
        text += &format!("{mover}move ({}) for k in {range}{guard}\n", target.join(", "));
    }
    text
}

fn check_moves(game: &Game, proof: &Proof, position: &[BigInt], mover: Player) {
    let Some(found) = proof.winning_moves(position, mover, 10_000, &budget()).unwrap() else {
        return;
    };
    let allowed = moves(game, position, mover).unwrap();
    let mut expected: Vec<_> =
        allowed.iter().map(|step| &step.2).filter(|to| wins(proof, to, mover)).collect();
    expected.sort();
    expected.dedup();
    assert_eq!(found.len(), expected.len(), "{position:?}");
    for step in found {
        assert!(expected.contains(&&step.to));
        assert!(allowed.contains(&(step.rule, step.values.unwrap(), step.to)));
    }
}

fn check_counts(game: &Game, proof: &Proof, table: &Table) {
    let (filter, sum) =
        (game.parse_claim("a % 3 != 1").unwrap(), game.parse_expr("7 - 2a").unwrap());
    let max: Vec<BigUint> = table.max().iter().map(|&max| max.into()).collect();
    let counts = proof
        .count(&vec![1u8.into(); max.len()], &max, Some(&filter), Some(&sum), &budget())
        .unwrap()
        .unwrap();
    let kept =
        points(table.max()).into_iter().filter(|point| point[0] % 3 != 1 && !point.contains(&0));
    let with = |outcome| kept.clone().filter(move |point| table.outcome(point) == Some(outcome));
    for outcome in Outcome::ALL {
        assert_eq!(counts.counts[&outcome], with(outcome).count().into());
    }
    assert_eq!(
        counts.sum,
        Some(with(Outcome::P).map(|point| 7 - 2 * point[0] as i64).sum::<i64>().into())
    );
}

#[test]
fn random_linear_games_agree_with_brute_force() {
    let games: u64 = std::env::var("RANDOM_GAMES").map_or(60, |games| games.parse().unwrap());
    let mut proved = 0;
    for seed in 0..games {
        let mut rng = Rng::with_seed(seed);
        let game = Game::parse(&rules(&mut rng)).unwrap();
        println!("seed {seed}:\n{}", game.source);
        // Some random games have no theorem; the limit only keeps the test quick.
        let solution = solve(&game, &Budget::default().with_time(Duration::from_secs(2))).unwrap();
        let Some(proof) = &solution.proof else { continue };
        proved += 1;
        let table = reference::solve(&game, &cube(&game, 300), &budget()).unwrap();
        assert_eq!(disagreement(&solution, &table), None);
        check_counts(&game, proof, &table);
        for point in rng.choose_multiple(points(table.max()), 5) {
            let (position, mover) = (exact(&point), Player::BOTH[rng.usize(..2)]);
            check_moves(&game, proof, &position, mover);
        }
    }
    assert!(2 * proved > games, "only {proved} of {games} were proved");
}
