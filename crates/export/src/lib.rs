//! Writes a theorem about a pile game for another tool to check, and any theorem as a program.
//!
//! ```text
//! rules ──> model ──┬──> linear proof ──> Lean, SMT-LIB
//!                   └──> with the theorem's automata ──> Walnut
//! ```
//!
//! Only the model has to be faithful. Formulas, strategies and ranks are hints, and a wrong one
//! makes the other tool reject the export.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod code;
mod finite;
mod lean;
mod lemmas;
mod logic;
mod lower;
mod model;
mod proof;
mod smtlib;
mod text;
mod walnut;

use lastmove_prover::{Proof, Solution};
use lastmove_rules::{Budget, Game, Piles, Player, Stop};
use lastmove_theorem::Theorem;

pub use crate::code::{Language, code};
use crate::proof::LinearProof;

/// Why there is no export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The tool cannot check this theorem, for this reason.
    Inapplicable(String),
    /// A limit was reached.
    Stopped(Stop),
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Error::Stopped(stop)
    }
}

impl From<lastmove_rules::Error> for Error {
    fn from(error: lastmove_rules::Error) -> Self {
        match error {
            lastmove_rules::Error::Stopped(stop) => Error::Stopped(stop),
            other => Error::Inapplicable(other.to_string()),
        }
    }
}

type Result<T> = std::result::Result<T, Error>;

fn decline<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Inapplicable(reason.into()))
}

/// A game of piles, and what the prover found.
#[derive(Clone, Copy)]
struct Solved<'a> {
    game: &'a Game,
    piles: &'a Piles,
    theorem: &'a Theorem,
    /// The proof, if it is by automata, or else the one by lemmas.
    proof: Option<&'a Proof>,
    lemmas: Option<&'a lastmove_prover::LemmaProof>,
    plans: &'a [(Player, Vec<lastmove_prover::Planned>)],
}

impl<'a> Solved<'a> {
    fn new(
        game: &'a Game,
        Solution { theorem, proof, lemmas, plans, .. }: &'a Solution,
    ) -> Result<Self> {
        let (proof, lemmas) = (proof.as_ref(), lemmas.as_ref());
        match game.piles().filter(|_| proof.is_some() || lemmas.is_some()) {
            Some(piles) => Ok(Solved { game, piles, theorem, proof, lemmas, plans }),
            _ => decline("there is no theorem about piles"),
        }
    }

    /// The players whose turns differ.
    fn automata(self) -> Result<&'a Proof> {
        self.proof.map_or_else(
            || decline("the proof is by lemmas, and no automaton holds the theorem"),
            Ok,
        )
    }

    fn movers(self) -> &'static [Player] {
        &Player::BOTH[..1 + usize::from(self.game.partizan)]
    }
}

/// A Lean 4 file that defines the game and proves its solution.
pub fn lean(game: &Game, solution: &Solution, budget: &Budget) -> Result<String> {
    lean::write(
        game,
        &LinearProof::new(Solved::new(game, solution)?, lemmas::Reach::Polynomial, budget)?,
        budget,
    )
}

/// An SMT-LIB script whose every check is `unsat`.
pub fn smtlib(game: &Game, solution: &Solution, budget: &Budget) -> Result<String> {
    smtlib::write(
        game,
        &LinearProof::new(Solved::new(game, solution)?, lemmas::Reach::Functions, budget)?,
        budget,
    )
}

/// A Walnut script whose every `eval` is `TRUE`, and then its automata. Each comes as its path
/// within Walnut's folder, and its text.
pub fn walnut(game: &Game, solution: &Solution, budget: &Budget) -> Result<Vec<(String, String)>> {
    walnut::write(Solved::new(game, solution)?, budget)
}
