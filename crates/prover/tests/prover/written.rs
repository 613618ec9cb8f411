//! Strategies in cases and the claims of written proofs, against brute force on seeded random games.

use std::time::Duration;

use fastrand::Rng;
use lastmove_prover::solve;
use lastmove_rules::{Budget, Fate, Game, Outcome, Player};
use lastmove_tables::{Table, reference};
use lastmove_theorem::piles::{Case, Region};
use lastmove_theorem::{Step, Theorem};
use num_bigint::BigInt;

use crate::brute_force::{cube, exact, moves, points};
use crate::budget;
use crate::random::rules;

/// What brute force gives a mover, where it tells.
fn fate(table: &Table, position: &[BigInt], mover: Player) -> Option<Fate> {
    let point: Vec<u64> = position.iter().map(|own| own.try_into().unwrap()).collect();
    point.iter().zip(table.max()).all(|(own, max)| own <= max).then_some(())?;
    Some(match (table.outcome(&point)?, mover) {
        (Outcome::N, _) | (Outcome::L, Player::Left) | (Outcome::R, Player::Right) => Fate::Win,
        (Outcome::D, _) => return None,
        _ => Fate::Loss,
    })
}

/// Plays the cases against a random opponent, to the end.
fn play(
    game: &Game,
    cases: &[Case],
    table: &Table,
    (start, winner): (Vec<BigInt>, Player),
    rng: &mut Rng,
) {
    let (mut position, region) =
        (start.clone(), Region { mover: game.partizan.then_some(winner), fate: Fate::Win });
    for _ in 0..2000 {
        let allowed = moves(game, &position, winner).unwrap();
        if allowed.is_empty() {
            return;
        }
        let case = cases
            .iter()
            .find(|own| own.region == region && own.when.holds(&position, &budget()).unwrap())
            .unwrap();
        let [values, to] = [&case.values, &case.to].map(|all| {
            all.iter()
                .map(|own| own.eval(&position, &budget()).unwrap().floor())
                .collect::<Vec<_>>()
        });
        assert!(allowed.contains(&(case.rule, values, to.clone())), "{position:?} to {to:?}");
        assert_ne!(fate(table, &to, winner.other()), Some(Fate::Win), "{position:?} to {to:?}");
        let Some(reply) = rng.choice(moves(game, &to, winner.other()).unwrap()) else { return };
        position = reply.2;
    }
    panic!("play from {start:?} does not end");
}

/// Evaluates each claim at random values, and counts them.
fn claims(steps: &[Step], rng: &mut Rng) -> usize {
    let mut own = |step: &Step| {
        for (claim, most) in step
            .claim
            .iter()
            .flat_map(|own| [3, 6, 12, 40].repeat(60).into_iter().map(move |most| (own, most)))
        {
            let values: Vec<BigInt> =
                claim.variables.iter().map(|_| rng.u8(..most).into()).collect();
            assert_eq!(
                claim.condition.holds(&values, &budget()).ok(),
                Some(true),
                "{:?} at {values:?}",
                step.reason
            );
        }
        usize::from(step.claim.is_some()) + claims(&step.steps, rng)
    };
    steps.iter().map(&mut own).sum()
}

#[test]
fn random_games_have_winning_cases_and_true_claims() {
    let games: u64 = std::env::var("RANDOM_GAMES").map_or(40, |games| games.parse().unwrap());
    let (mut played, mut evaluated) = (0, 0);
    for seed in 0..games {
        let mut rng = Rng::with_seed(seed);
        let game = Game::parse(&rules(&mut rng)).unwrap();
        println!("seed {seed}:\n{}", game.source);
        let limit = || Budget::default().with_time(Duration::from_secs(2));
        let mut solution = solve(&game, &limit()).unwrap();
        solution.explain(&game, &limit());
        let Theorem { cases, argument, .. } = &solution.theorem;
        evaluated += claims(argument, &mut rng);
        let table = reference::solve(&game, &cube(&game, 300), &budget()).unwrap();
        for (point, &mover) in points(table.max())
            .iter()
            .flat_map(|own| game.movers().iter().map(move |mover| (own, mover)))
        {
            if !cases.is_empty() && fate(&table, &exact(point), mover) == Some(Fate::Win) {
                play(&game, cases, &table, (exact(point), mover), &mut rng);
                played += 1;
            }
        }
    }
    assert!(
        played > 30 * games && evaluated as u64 > 3 * games,
        "{played} plays and {evaluated} claims"
    );
}
