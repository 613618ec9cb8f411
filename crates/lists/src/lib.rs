//! The finite solver for positions made of lists: it works through whatever is reachable.
//!
//! [`Solver`] chooses among three methods by what the rules allow: the values of a sum's
//! components, a search of bit sets, and a search of packed positions that copes with cycles.

mod boxes;
mod compiled;
mod examples;
mod graph;
mod layout;
mod machine;
mod masks;
mod search;
mod solver;
mod table;
mod values;

pub use boxes::{Limits, each_in_box, sample, size_of_box};
pub use examples::Examples;
pub use solver::{Solver, WinningMoves};
