//! A proof about lists, as it is stored.
//!
//! A formula may name the parts and the variables of the start. An answer may also name the
//! variables of the move that it answers, and the parts before that move, as `old_NAME`. A name
//! that is taken gets an underscore at its end.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::lemmas::Refutation;

/// The index of a rule, and an expression for each of its variables.
pub type Move = (usize, Vec<String>);

/// A game on lists, or a board as sets of cells: a description of the lost positions or strategies
/// from the start, and a refutation of each way in which they could be wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ListProof {
    /// A claim that holds at every start, and is kept by every move.
    pub reach: String,
    /// Expressions whose tuple every move lowers.
    pub rank: Vec<String>,
    /// A claim for the positions that the player to move loses, if there is one; one for each in a partizan game.
    pub lost: Vec<String>,
    /// From each won position, one of these wins.
    pub witnesses: Vec<Move>,
    /// Whether every move from a won position wins.
    pub alternates: bool,
    /// Positions that one player can always leave.
    pub invariants: Vec<Invariant>,
    /// What is shown of the starts, where `lost` is empty.
    pub start: Strategy,
    /// By the name of each obligation.
    pub refutations: BTreeMap<String, Refutation>,
}

/// Positions that one player can always leave, and so wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Invariant {
    /// Whether that player is the second-named one.
    pub is_second: bool,
    /// The claim for the positions.
    pub holds: String,
    /// Each rule of the opponent, with moves of which one answers it.
    pub answers: Vec<(usize, Move)>,
    /// In misère play: one of these is legal in each of the positions.
    pub escapes: Vec<Move>,
    /// A claim that holds after each answer too. It may name the parts before the answer as `new_NAME`, and those before the move as `old_NAME`.
    pub relation: String,
}

/// Why the player to move wins or loses some starts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strategy {
    /// Nothing is claimed.
    #[default]
    Open,
    /// The first where a claim holds, and the second elsewhere.
    If(String, Box<[Strategy; 2]>),
    /// The mover loses, as the invariant with this index holds.
    Keep(usize),
    /// The mover wins by a move.
    Move(Move, Box<Strategy>),
    /// The mover loses, as the opponent wins after each rule.
    Every(Vec<Strategy>),
    /// The mover wins by stealing: the opening; in misère play, moves of which one is legal after it; and perhaps
    /// a claim for the positions without the opening, with each part as the opening would make it.
    Steal(Move, Vec<Move>, Option<(String, Vec<String>)>),
    /// The start's variables have these values, and a search shows whether the mover wins.
    Search(Vec<String>, bool),
    /// No move leads to where a claim holds.
    Outside(String),
}
