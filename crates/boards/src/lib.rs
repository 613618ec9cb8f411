//! Search and theorems for board games, for lastmove.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod answer;
mod options;

pub use answer::{
    Answer, Axis, Basis, BoardValue, Cut, Form, Pairing, Piece, Play, Reason, Run, Solution,
    Theorem,
};
pub use options::{Effort, Options};
