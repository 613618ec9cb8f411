//! What is known about a whole game.

use std::collections::BTreeMap;

use lastmove_rules::{Outcome, Stop};
use num_bigint::BigInt;
use serde::Serialize;

use crate::wire::{prose, wire};
use crate::{Answer, Position};

/// How much is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It holds for all sizes, termination included.
    Proved,
    /// It fits every position up to a stated bound.
    Conjectured,
    /// No pattern was found.
    #[default]
    Unknown,
}

/// The result of [`Game::solve`](crate::Game::solve) and [`Game::solve_for`](crate::Game::solve_for).
///
/// A claim is a condition in the rule language, and speaks only of the positions that exist.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// How much is known: of the outcomes, or in a heap game of the Grundy values.
    pub status: Status,
    /// The names that the claims use: the piles, the heap, or a board's parameter.
    pub variables: Vec<String>,
    /// The claim for the losing positions; `None` where no formula is known.
    pub losing: Option<String>,
    /// The claim for the starts that the first player loses, where `start` is a family.
    pub start_losing: Option<String>,
    /// The claim for each outcome that has one.
    #[serde(serialize_with = "wire")]
    pub regions: BTreeMap<Outcome, String>,
    /// The outcomes that occur: in all positions if proved, and otherwise in those computed.
    #[serde(serialize_with = "wire")]
    pub outcomes: Vec<Outcome>,
    /// The automaton that recognises the losing positions.
    pub automaton: Option<Automaton>,
    /// Without a proof: every position with no pile above this was computed.
    pub checked_up_to: Option<u64>,
    /// The winning strategy, in sentences. In JSON it is one string with a line for each.
    #[serde(serialize_with = "prose")]
    pub strategy: Vec<String>,
    /// The argument that a person could hand in, in sentences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub argument: Vec<String>,
    /// Why play ends: one rank, or one for each player as the winner.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ranks: Vec<Rank>,
    /// The least losing positions, by sum and then lexicographically.
    pub first_losing: Vec<Position>,
    /// The answer for `start`, where that is a family.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<Starts>,
    /// The answer for `start`, where that is one position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Answer>,
    /// What the computed positions showed, where there is no theorem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observations: Option<Observations>,
    /// The Grundy values of a heap game. In JSON its fields are those of the solution.
    #[serde(flatten)]
    pub sequence: Option<Sequence>,
    /// The boards of every length. In JSON its fields are those of the solution.
    #[serde(flatten)]
    pub lengths: Option<Lengths>,
    /// Why there is no theorem, where the cause is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
    /// The limit that ended the work, if one did.
    #[serde(serialize_with = "wire", skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    #[serde(skip)]
    pub(crate) proof: Option<crate::certificate::Proof>,
}

/// The size of an automaton that reads the piles' digits, the most significant first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Automaton {
    /// How numbers are written, such as `base 2` or `Fibonacci`.
    pub numeration: String,
    /// How many states it has.
    pub states: usize,
}

/// A tuple that the winner can always bring down, compared lexicographically.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rank {
    /// The winner's name; `None` in an impartial game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// The tuple where the winner is to move, as expressions in the rule language.
    pub winning: Vec<String>,
    /// The tuple where the loser is to move.
    pub losing: Vec<String>,
    /// In how many rounds the winner lowers it.
    pub rounds: usize,
}

/// The answer for a family of starts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Starts {
    /// How much is known of it.
    pub status: Status,
    /// The family's variables, which the claims use.
    pub variables: Vec<String>,
    /// The claim for each outcome that has one.
    #[serde(serialize_with = "wire")]
    pub regions: BTreeMap<Outcome, String>,
    /// The first values of the variables for which the first player loses.
    #[serde(serialize_with = "wire")]
    pub first_losing: Vec<Vec<BigInt>>,
    /// Without a proof: every start with no variable above this was computed.
    pub checked_up_to: Option<u64>,
}

/// What the computed positions showed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Observations {
    /// How many positions were computed.
    pub positions: u64,
    /// How many of them are losing.
    pub losing: u64,
    /// For two piles, the slopes of the rays along which the losing positions lie.
    pub slopes: Vec<f64>,
}

/// The Grundy values of single heaps: `G(n + period) = G(n) + saltus` for all `n >= preperiod`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sequence {
    /// The length of the period, proved or conjectured as the solution's status says.
    pub period: Option<u64>,
    /// The first heap from which the period holds.
    pub preperiod: Option<u64>,
    /// How much the values rise in each period.
    pub saltus: Option<u64>,
    /// How much is known of the outcomes of single heaps, which the claims describe.
    pub outcomes_status: Status,
    /// The first values, from the heap of 0 on.
    pub first_values: Vec<u64>,
    /// The least heap with the largest value that was computed, and that value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest: Option<(u64, u64)>,
}

/// What is known about a board for every value `n >= 1` of a parameter.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Lengths {
    /// The least `n` from which every board is settled.
    pub proved_from: Option<usize>,
    /// The `n` left open. Without `proved_from`, larger ones are open too.
    pub unsettled: Vec<usize>,
    /// All the `n` left open, as a claim; `None` if there are none.
    pub open: Option<String>,
    /// The boards that were solved directly, by rising `n`.
    pub short_boards: Vec<ShortBoard>,
}

/// A board that was solved directly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShortBoard {
    /// The value of the parameter.
    pub n: usize,
    /// The outcome.
    #[serde(serialize_with = "wire")]
    pub outcome: Outcome,
    /// The value, if it was found.
    pub value: Option<String>,
}
