//! Winning moves that the automata have checked against the proof's own rank. Exports are made of
//! them, and they stand in where no strategy was written up.

mod cases;
mod witness;

use lastmove_rules::{Cond, Expr, Part, Player, Predicate};
use num_traits::ToPrimitive;

use crate::describe::Describer;
use crate::obstacle::{Attempt, Obstacle};
use crate::proof::Proof;

/// The longest claim that a reader is asked to test before moving.
const LONGEST_CLAIM: usize = 100;

/// One move that a strategy uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planned {
    /// Its place among the game's moves.
    pub rule: usize,
    /// The move's variables as expressions in the piles, or `None` if no formula was found.
    pub values: Option<Vec<Expr>>,
    /// Where it is the move to make, if no earlier one applies. Where the moves have no
    /// conditions, one of them wins.
    pub when: Option<Cond>,
}

/// The constants that a condition takes remainders by.
fn moduli(condition: &Cond) -> Vec<u64> {
    let mut moduli = Vec::new();
    condition.visit(&mut |part| {
        let modulus = match part {
            Part::Expr(Expr::Mod(_, modulus)) => Some(&**modulus),
            Part::Cond(Cond::Test(Predicate::Divides, both)) => both.first(),
            _ => None,
        };
        if let Some(Expr::Int(modulus)) = modulus {
            moduli.extend(modulus.to_u64());
        }
    });
    moduli
}

/// The moves of each player, where `losing` is the formula for the losing positions.
pub(crate) fn find(
    proof: &Proof,
    losing: Option<&Cond>,
    describer: &Describer<'_>,
) -> Attempt<Vec<(Player, Vec<Planned>)>> {
    let induction = proof.induction.as_ref().ok_or(Obstacle::Failed)?;
    // The theorem's own moduli are the likeliest.
    let numbers = [&losing.map(moduli).unwrap_or_default(), describer.constants].concat();
    let library = witness::Library::new(proof.piles.names.len(), &numbers, proof.numeration());

    // Where the losing positions are hard to describe, so are the cases.
    let simple = losing.is_some_and(|losing| describer.length(losing) <= LONGEST_CLAIM);
    let plan = |(side, &player): (usize, &Player)| {
        Ok((
            player,
            cases::Planner::new(proof, induction, side, describer)?.plan(&library, simple)?,
        ))
    };
    proof.game.movers().iter().enumerate().map(plan).collect()
}
