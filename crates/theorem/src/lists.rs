//! The steps of arguments about lists. Their formulas are in the slots of [`Theorem::symbols`](crate::Theorem::symbols).

use lastmove_rules::{Cond, Expr, Fate, Player};
use num_bigint::BigInt;

/// A use of a rule.
#[derive(Clone, Debug)]
pub struct Play {
    /// The rule's label, or else its place among the moves.
    pub rule: Result<String, usize>,
    /// Which it is, from 1, if several rules have that label.
    pub form: Option<usize>,
    /// Each variable, with its value unless it may have any.
    pub values: Vec<(String, Option<Expr>)>,
    /// A letter for an element or a place that the values speak of more than once, and what it stands for.
    pub chosen: Option<(String, Expr)>,
    /// The names of the slots of those.
    pub names: Vec<String>,
}

/// A pairing of the elements of sets, or of the places of rows.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// The letters of an element or a place, which take the slots after the symbols.
    pub letters: Vec<String>,
    /// Its partner.
    pub image: Vec<Expr>,
    /// For each letter, whether the pairing turns it about the middle or keeps it, if it does just that.
    pub reflects: Option<Vec<bool>>,
    /// Whether the letters stand for places.
    pub is_of_places: bool,
    /// The names of two lists that change places, if any do.
    pub swaps: Option<[String; 2]>,
}

/// A part of an invariant.
#[derive(Clone, Debug)]
pub enum Kept {
    /// A condition.
    Holds(Cond),
    /// The set with this name has no element that it did not have where the strategy begins.
    Shrinks(String),
    /// It has every element that it had there.
    Grows(String),
}

/// What a step says.
#[derive(Clone, Debug)]
pub enum Reason {
    /// S is where this holds, with this player to move if the players differ.
    Lost(Option<Player>, Cond),
    /// Every position of play from a start meets this.
    Reach(Cond),
    /// S is right where the game is over.
    Finished,
    /// No use of this rule leads from S to S.
    Closed(Play),
    /// From outside S, one of the moves below leads into it.
    Covered,
    /// Every move changes the parity of this, and a position outside S has a move or is won.
    Alternates(Expr),
    /// The steps below are the moves to try.
    TryInTurn,
    /// Every move wins, where any does.
    AnyMove,
    /// A move.
    Move(Play),
    /// Every move lowers this tuple.
    Falls(Vec<Expr>),
    /// So S is the lost positions.
    Conclusion,
    /// The start is in S exactly where the answer says.
    AtStart,
    /// The steps below are for the starts where this holds, in which the first player has this fate.
    Case(Cond, Fate),
    /// The winner begins with this move.
    Opens(Play),
    /// The steps below are for this first move of the opponent, at the first place of a ring.
    After(Play),
    /// The winner keeps the position symmetric under a pairing.
    Pairs(Pairing),
    /// The winner keeps each element of a bag an even number of times.
    Twins,
    /// The winner always leaves a position in which all this holds.
    Keeps(Vec<Kept>),
    /// The first move is answered with one of the others.
    Answers(Play, Vec<Play>),
    /// That holds at the start, the answers are allowed and restore it, and no ending on the way is lost.
    Restores,
    /// So the one who answers wins.
    Kept,
    /// Every move after this opening can be made in its place. The flag says that the two ways differ by what it adds.
    Absorbs(Play, bool),
    /// So the first player wins, by stealing.
    Steals,
    /// The start with these values was searched, and has this fate.
    Searched(Vec<(String, BigInt)>, Fate),
}

impl From<Reason> for crate::Reason {
    fn from(reason: Reason) -> crate::Reason {
        crate::Reason::Lists(Box::new(reason))
    }
}
