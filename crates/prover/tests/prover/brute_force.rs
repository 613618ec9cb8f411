//! Holding what the prover says against the plain reference solver.

use std::ops::ControlFlow;

use lastmove_prover::{Solution, Theorem};
use lastmove_rules::{Budget, Error, Fate, Game, Player};
use lastmove_tables::{Cell, Table};
use num_bigint::BigInt;

/// The largest cube with at most `cells` positions, cut down to the bounds of the piles.
pub fn cube(game: &Game, cells: u64) -> Vec<u64> {
    let bounds = game.piles().unwrap().bounds();
    let max = |side: u64| -> Vec<u64> {
        let bound = |bound: &Option<BigInt>| bound.clone().and_then(|n| u64::try_from(n).ok());
        bounds.iter().map(|b| bound(b).unwrap_or(side).min(side)).collect()
    };
    let fits = |side: &u64| max(*side).iter().map(|max| max + 1).product::<u64>() <= cells;
    max((1..cells).take_while(fits).last().unwrap_or(1))
}

pub fn points(max: &[u64]) -> Vec<Vec<u64>> {
    max.iter().fold(vec![vec![]], |points, &max| {
        points.iter().flat_map(|point| (0..=max).map(move |n| [point, &[n][..]].concat())).collect()
    })
}

pub fn exact(point: &[u64]) -> Vec<BigInt> {
    point.iter().map(|&n| n.into()).collect()
}

/// The first disagreement of the theorem, or of a claim, with a settled cell of `table`.
pub fn disagreement(game: &Game, solution: &Solution, table: &Table) -> Option<String> {
    let budget = Budget::default();
    let claims: Vec<_> =
        solution.regions.iter().map(|(o, text)| (*o, game.parse_claim(text).unwrap())).collect();
    for point in points(table.max()) {
        let position = exact(&point);
        for mover in Player::BOTH {
            let truth = match table.cell(&point, mover) {
                Cell::Absent => None,
                Cell::Settled(fate) => Some(fate),
                Cell::Unsettled => continue,
            };
            if solution
                .theorem
                .as_ref()
                .is_some_and(|theorem| theorem.fate(&position, mover) != truth)
            {
                return Some(format!("the theorem is wrong at {point:?}, which is {truth:?}"));
            }
        }
        let Some(truth) = table.outcome(&point) else { continue };
        for (outcome, claim) in &claims {
            if claim.holds(&position, &budget) != Ok(*outcome == truth) {
                return Some(format!("the claim for {outcome:?} is wrong at {point:?}"));
            }
        }
    }
    None
}

/// A rule, its variables and the new position.
pub type Move = (usize, Vec<BigInt>, Vec<BigInt>);

/// The moves that the interpreter allows.
pub fn moves(game: &Game, position: &[BigInt], mover: Player) -> Result<Vec<Move>, Error> {
    let (piles, budget, mut moves) = (game.piles().unwrap(), Budget::default(), Vec::new());
    if matches!(piles.standing(position, &budget)?, lastmove_rules::Standing::Open) {
        piles.each_move(position, mover, &budget, &mut |step| {
            moves.push((step.rule, step.values.to_vec(), step.to.to_vec()));
            ControlFlow::Continue(())
        })?;
    }
    Ok(moves)
}

/// Whether the opponent loses at `position`, after a move by `mover`.
pub fn wins(theorem: &Theorem, position: &[BigInt], mover: Player) -> bool {
    theorem.fate(position, mover.other()) == Some(Fate::Loss)
}
