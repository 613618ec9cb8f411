//! Formulas as trees: their value at a point, their cost and their text.
//!
//! Cost stands for length. It counts symbols, not letters, so the piles' names cannot change it.

mod formula;
mod print;
mod surd;
mod term;

pub(crate) use formula::{Atom, Formula, JOIN, SPLIT, Values};
pub(crate) use surd::Surd;
pub(crate) use term::{ABS, Function, MAX, MIN, Notation, Term, number_cost};
