//! The winning strategy as a few proved cases, and the argument that a student could hand in.

mod cases;
mod separation;
mod spell;
mod witness;
mod words;

use lastmove_rules::Player;

use crate::describe::Describer;
use crate::obstacle::{Attempt, Obstacle, optional};
use crate::theorem::Theorem;

/// The longest claim that a reader is asked to test before moving.
const LONGEST_CLAIM: usize = 100;

/// The work that it may take to explain why one rule leaves the losing set.
const REASON_WORK: u64 = 1 << 20;

/// One move that a strategy uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// Its place among the game's moves.
    pub rule: usize,
    /// The move's variables as expressions in the piles, or `None` if no formula was found and
    /// the player has to pick them so as to reach a losing position.
    pub values: Option<Vec<String>>,
    /// The claim under which it is the move to make, if no earlier case applies. Where the
    /// cases have no claims, one of them wins, and the player has to see which.
    pub when: Option<String>,
}

/// How to win from every won position. Each case is proved to reach a position that the opponent
/// loses and to bring the end nearer, and together they cover every won position that has a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strategy {
    /// The cases of each player; one list serves both in an impartial game.
    pub plans: Vec<(Player, Vec<Case>)>,
    /// The strategy in words: an opening sentence for each plan, and then one for each case.
    pub sentences: Vec<String>,
    /// The steps of the proof, each with a heading and its sentences. They are given for an
    /// impartial game without draws whose losing positions have a formula.
    pub argument: Vec<(String, Vec<String>)>,
}

/// The strategy of a theorem, whose losing positions are `losing` if they have a formula.
pub(crate) fn find(
    theorem: &Theorem,
    losing: Option<&str>,
    describer: &Describer<'_>,
) -> Attempt<Strategy> {
    let induction =
        theorem.induction.as_ref().ok_or(Obstacle::Unsupported("a proof by exhaustion"))?;
    // The theorem's own numbers are the likeliest moduli.
    let after_modulus = losing.unwrap_or("").split('%').skip(1).map(str::trim_start);
    let pieces = after_modulus.chain(
        losing.filter(|text| text.contains("divides")).into_iter().flat_map(|t| t.split(' ')),
    );
    let moduli =
        pieces.filter_map(|piece| piece.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    let numbers: Vec<u64> = moduli.chain(describer.constants.iter().copied()).collect();
    let library = witness::Library::new(theorem.piles.names.len(), &numbers, theorem.numeration());

    // Where the losing positions are hard to describe, so are the cases.
    let simple = losing.is_some_and(|text| text.len() <= LONGEST_CLAIM);
    let mut plans = Vec::new();
    for (side, &player) in theorem.game.movers().iter().enumerate() {
        plans.push((
            player,
            cases::Planner::new(theorem, induction, side, describer)?.plan(&library, simple)?,
        ));
    }
    let writer = words::Writer::new(theorem);
    let sentences = plans.iter().flat_map(|(player, cases)| writer.plan(*player, cases)).collect();
    let plain = !theorem.game.partizan && theorem.fates[0].draws.is_empty();
    let argument = match losing.filter(|_| plain) {
        Some(losing) => {
            let scope = describer.scope;
            let separator = separation::Separator::new(theorem, scope, &library.moduli);
            let mut reasons = Vec::new();
            for rule in &induction.rules {
                let reason = scope.limits.within(REASON_WORK, || separator.reason(rule));
                reasons.push((rule.index, optional(reason, scope.budget)?));
            }
            writer.argument(losing, &reasons, &plans[0].1, &induction.terminations[0])?
        }
        None => Vec::new(),
    };
    Ok(Strategy { plans, sentences, argument })
}
