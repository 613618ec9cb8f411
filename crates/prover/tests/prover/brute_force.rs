//! Holding what the prover says against the plain reference solver.

use std::ops::ControlFlow;

use lastmove_prover::{Proof, Solution};
use lastmove_rules::{Budget, Cond, Error, Fate, Game, Outcome, Player};
use lastmove_tables::{Cell, Table};
use lastmove_theorem::{Evidence, Statement, Theorem};
use lastmove_verify::Certificate;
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
pub fn disagreement(solution: &Solution, table: &Table) -> Option<String> {
    let (budget, statement) = (Budget::default(), &solution.theorem.statement);
    for point in points(table.max()) {
        let position = exact(&point);
        for mover in Player::BOTH {
            let truth = match table.cell(&point, mover) {
                Cell::Absent => None,
                Cell::Settled(fate) => Some(fate),
                Cell::Unsettled => continue,
            };
            if solution.proof.as_ref().is_some_and(|proof| proof.fate(&position, mover) != truth) {
                return Some(format!("the proof is wrong at {point:?}, which is {truth:?}"));
            }
            if let Some((lemmas, truth)) = solution.lemmas.as_ref().zip(truth)
                && lemmas.fates(&position, &budget).map(|own| own[mover as usize]) != Ok(truth)
            {
                return Some(format!("the lemmas' theorem is wrong at {point:?}"));
            }
            for (&(player, fate), claim) in statement.starters.iter().filter(|_| truth.is_some()) {
                let is_wrong =
                    |claim: &Cond| claim.holds(&position, &budget) != Ok(truth == Some(fate));
                if player == mover && claim.as_ref().is_some_and(is_wrong) {
                    return Some(format!(
                        "the claim for {player:?}'s {fate:?} is wrong at {point:?}"
                    ));
                }
            }
        }
        let Some(truth) = table.outcome(&point) else { continue };
        for (outcome, claim) in &statement.regions {
            if claim.holds(&position, &budget) != Ok(*outcome == truth) {
                return Some(format!("the claim for {outcome:?} is wrong at {point:?}"));
            }
        }
    }
    None
}

/// The certificate of a solution, with its proved formulas as they are printed.
pub fn certificate(game: &Game, solution: &Solution) -> Option<Certificate> {
    let claims = |statement: &Statement| {
        let printer = game.printer(&statement.variables);
        let proved = statement.regions.iter().filter(|_| statement.evidence == Evidence::Proof);
        proved.map(|(outcome, region)| (outcome.letter(), printer.cond(region))).collect()
    };
    let bare = || solution.proof.as_ref()?.certificate();
    let mut certificate = solution.theorem.certificate.clone().or_else(bare)?;
    certificate.claims = claims(&solution.theorem.statement);
    certificate.start_claims = solution.theorem.starts.as_ref().map(claims).unwrap_or_default();
    Some(certificate)
}

/// A proof without its formulas.
pub fn bare(proof: Proof) -> Solution {
    let mut theorem = Theorem::default();
    theorem.statement.evidence = Evidence::Proof;
    Solution {
        theorem,
        proof: Some(proof),
        lemmas: None,
        plans: Vec::new(),
        hints: Default::default(),
    }
}

/// The formula for the losing positions, or starts, as it is printed.
pub fn losing(game: &Game, statement: &Statement) -> Option<String> {
    Some(game.printer(&statement.variables).cond(statement.regions.get(&Outcome::P)?))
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
pub fn wins(proof: &Proof, position: &[BigInt], mover: Player) -> bool {
    proof.fate(position, mover.other()) == Some(Fate::Loss)
}
