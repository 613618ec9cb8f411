//! Finds and proves theorems about pile games.
//!
//! ```text
//! rules ──> table ──> guess ──> prove ──> theorem ──> formulas, strategy, counts
//!             ^                   │
//!             └── counterexample ─┘
//! ```
//!
//! Guesses may be as wild as they like: a [`Theorem`] is made only from one that the prover has
//! checked, termination included.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod boxes;
mod certificate;
mod check;
mod conjecture;
mod count;
mod describe;
mod guess;
mod lower;
mod obstacle;
mod prove;
mod scope;
mod search;
mod solve;
mod strategy;
mod theorem;

pub use check::{Check, Claim, Counterexample, Finding, check};
pub use count::Counts;
pub use lastmove_automata::{Automaton, Numeration};
pub use lastmove_formulas::{Quadratic, Slope};
pub use prove::Rank;
pub use solve::{Observations, Regions, Solution, Starts, Status, prove, solve};
pub use strategy::{Case, Strategy};
pub use theorem::{Theorem, WinningMove};
