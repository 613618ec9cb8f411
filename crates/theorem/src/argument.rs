//! Arguments and strategies, as trees of steps.

use lastmove_rules::{Cond, Expr, Player};

/// One step of an argument, or one case of a strategy.
#[derive(Clone, Debug)]
pub struct Step {
    /// What it says, and what it rests on.
    pub reason: Reason,
    /// What it establishes, where that is a formula.
    pub claim: Option<Claim>,
    /// The steps that it is made of.
    pub steps: Vec<Step>,
}

/// A condition that holds for all natural values of its variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The names of the first slots.
    pub variables: Vec<String>,
    /// The condition.
    pub condition: Cond,
}

/// The kinds of step.
#[derive(Clone, Debug)]
pub enum Reason {
    /// Move to a position that the opponent loses.
    MoveToLoss,
    /// Move so that the nim-sum of the Grundy values is 0.
    ZeroNimSum,
    /// A step about a board.
    Boards(crate::boards::Reason),
    /// A step about heaps.
    Heaps(crate::heaps::Reason),
    /// A step about lists.
    Lists(Box<crate::lists::Reason>),
    /// A step that a reader checks by hand.
    Written(Box<crate::written::Reason>),
}

impl Step {
    /// A step with no claim and no parts.
    pub fn new(reason: impl Into<Reason>) -> Step {
        Step::of(reason, Vec::new())
    }

    /// A step that is made of others.
    pub fn of(reason: impl Into<Reason>, steps: Vec<Step>) -> Step {
        Step { reason: reason.into(), claim: None, steps }
    }
}

/// A tuple of natural numbers that the winner can always bring down, compared lexicographically.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rank {
    /// The winner; `None` in an impartial game.
    pub player: Option<Player>,
    /// The tuple where the winner is to move.
    pub winning: Vec<Expr>,
    /// The tuple where the loser is to move.
    pub losing: Vec<Expr>,
    /// The most moves that the winner needs to lower it.
    pub rounds: usize,
}
