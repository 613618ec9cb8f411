//! The strategies and obstacles of theorems about piles.

use std::collections::BTreeMap;

use lastmove_rules::{Cond, Expr, Fate, Player};

/// For each player as the one who starts, every fate that occurs, with its condition if it has one.
pub type Starters = BTreeMap<(Player, Fate), Option<Cond>>;

/// The positions that hold one fate for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// That player, in a partizan game.
    pub mover: Option<Player>,
    /// The fate.
    pub fate: Fate,
}

/// One case of a strategy that a program can play. Its formulas are in the piles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// It is for these positions: won ones, or drawn ones.
    pub region: Region,
    /// Where it is the move to make, if no earlier case applies.
    pub when: Cond,
    /// Its place among the game's moves.
    pub rule: usize,
    /// The values of the rule's variables.
    pub values: Vec<Expr>,
    /// The new position.
    pub to: Vec<Expr>,
}

/// A form of expression that the prover's automata cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is put into words where it is presented")]
pub enum Form {
    Product,
    VariableModulus,
    FractionalModulus,
    VariableDivisor,
    Gcd,
    PrimeOrSquare,
    NonLinearFunction,
    PowerOfVariable,
    VariableExponent,
    LargeExponent,
    OpenExponent,
    ExponentArithmetic,
    ExponentComparison,
    SquareRoot,
    NestedRoot,
    MixedRoots,
    RootWithoutNumeration,
    VariableBase,
    VariablePlace,
    DigitSum,
    TwoNumerations,
    LargeFactor,
    LargeConstants,
    ManyCases,
    PossiblyUndefined,
    List,
}
