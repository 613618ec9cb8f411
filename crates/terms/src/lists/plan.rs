//! A theorem about a game on lists, with the choices that its proof makes.

use std::collections::BTreeMap;

use lastmove_rules::{Cond, Expr, Fate, Outcome, Player, Shape};
use num_bigint::BigInt;

use super::{Found, read};
use crate::{Formula, Terms, Witness};

/// Positions that one player can always leave, and so wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Invariant {
    /// That player. In an impartial game it stands for both.
    pub keeper: Player,
    /// The positions.
    pub holds: Cond,
    /// Each rule of the opponent, with moves of which one answers it.
    pub answers: Vec<(usize, Witness)>,
    /// In misère play: one of these is legal in each of the positions.
    pub escapes: Vec<Witness>,
    /// What an answer does besides. After a formula's slots it has the parts before the answer, and before the move answered.
    pub relation: Cond,
}

/// That the player to move wins, since a winning answer to one move could have been made first.
#[derive(Clone, Debug, PartialEq)]
pub struct Stealing {
    /// That move.
    pub opening: Witness,
    /// In misère play: one of these is legal after it.
    pub escapes: Vec<Witness>,
    /// If the two ways do not lead to the same position: the positions of the direct way, and what
    /// the opening makes of each, in which the same moves can be made.
    pub shadow: Option<(Cond, Vec<Expr>)>,
}

/// Why the player to move wins or loses the starts at hand.
#[derive(Clone, Debug, PartialEq)]
pub enum Strategy {
    /// Nothing is claimed.
    Open,
    /// The first where a condition holds, and the second elsewhere.
    If(Cond, Box<[Strategy; 2]>),
    /// The mover loses, as the invariant with this index holds.
    Keep(usize),
    /// The mover wins by a move, after which the opponent loses.
    Move(Witness, Box<Strategy>),
    /// The mover loses, as the opponent wins after each rule. A ring is all alike, so it is used at the first place.
    Every(Vec<Strategy>),
    /// The mover wins.
    Steal(Box<Stealing>),
    /// The start's variables have these values, and a search gives this fate.
    Search(Vec<BigInt>, Fate),
    /// Nothing is claimed but that no move leads to where a condition holds.
    Outside(Cond),
}

/// A theorem, with the choices that its proof makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What holds at every start and is kept by every move. The rest speaks only of such positions.
    pub reach: Cond,
    /// Integers whose tuple every move lowers, in a place that was not negative.
    pub rank: Vec<Expr>,
    /// Where the player to move loses, if that is known; in a partizan game, one for each player. Elsewhere they win.
    pub lost: Vec<Cond>,
    /// From each won position, one of these wins. In misère play one is legal at each lost one.
    pub witnesses: Vec<Witness>,
    /// Whether every move from a won position wins.
    pub alternates: bool,
    /// The invariants.
    pub invariants: Vec<Invariant>,
    /// What is known of the starts, where `lost` is not.
    pub start: Strategy,
    /// What is claimed of the positions.
    pub claims: BTreeMap<Outcome, Cond>,
    /// What is claimed of the starts, in terms of their variables alone.
    pub start_claims: BTreeMap<Outcome, Cond>,
}

impl Default for Plan {
    fn default() -> Plan {
        let (rank, lost, witnesses, invariants, claims, start_claims) = Default::default();
        Plan {
            reach: Cond::Bool(true),
            rank,
            lost,
            witnesses,
            alternates: false,
            invariants,
            start: Strategy::Open,
            claims,
            start_claims,
        }
    }
}

/// A condition that must have a value, and hold, for all values of some variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Obligation {
    /// Its name in a certificate.
    pub name: String,
    /// What each variable holds.
    pub shapes: Vec<Shape>,
    /// The condition.
    pub holds: Cond,
}

impl Obligation {
    /// A formula that has a solution if it fails.
    pub fn denial(&self, terms: &mut Terms) -> Found<Formula> {
        read::denial(&self.shapes, &self.holds, terms)
    }
}

impl Strategy {
    /// The starts of which it says that the mover has this fate.
    pub fn region(&self, fate: Fate) -> Cond {
        Cond::Bool(match self {
            Strategy::If(test, both) => {
                return match both.each_ref().map(|own| own.region(fate)) {
                    [yes, no] if yes == no => yes,
                    [Cond::Bool(false), no] => Cond::all([!test.clone(), no]),
                    [yes, Cond::Bool(false)] => Cond::all([test.clone(), yes]),
                    [Cond::Bool(true), no] => Cond::any([test.clone(), no]),
                    [yes, Cond::Bool(true)] => Cond::any([!test.clone(), yes]),
                    [yes, no] => {
                        Cond::any([Cond::all([test.clone(), yes]), Cond::all([!test.clone(), no])])
                    }
                };
            }
            Strategy::Open | Strategy::Outside(_) => false,
            Strategy::Keep(_) | Strategy::Every(_) => fate == Fate::Loss,
            Strategy::Move(..) | Strategy::Steal(_) => fate == Fate::Win,
            Strategy::Search(_, own) => *own == fate,
        })
    }

    /// What it comes to in each case.
    pub fn leaves(&self) -> Vec<&Strategy> {
        if let Strategy::If(_, both) = self {
            both.iter().flat_map(Strategy::leaves).collect()
        } else {
            vec![self]
        }
    }
}
