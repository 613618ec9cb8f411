//! The rule language of lastmove: text to a checked [`Game`], and a plain interpreter.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod budget;
mod error;
mod expr;
mod game;

pub use budget::{Budget, Progress, Stop};
pub use error::{Diagnostic, Error, Span};
pub use expr::{Binder, Comparison, Cond, Expr, Function, Predicate, Range, Var};
pub use game::{
    Board, BoardMove, BoardStart, Ending, Fate, Game, Grid, HeapMoves, Heaps, Kind, Move, Outcome,
    Piles, Player, Start, Verdict,
};
