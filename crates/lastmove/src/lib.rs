//! Solves two-player combinatorial games: rules in, theorem out.

mod answer;
mod draw;
mod position;
mod solution;
mod wire;

pub use answer::{Answer, Basis, Cut, Move, Notation, Pairing, Pieces};
pub use draw::Picture;
pub use lastmove_rules::{Budget, Diagnostic, Error, Fate, Outcome, Player, Progress, Span, Stop};
pub use num_bigint::BigInt;
pub use position::Position;
pub use solution::{
    Automaton, Lengths, Observations, Rank, Sequence, ShortBoard, Solution, Starts, Status,
};
