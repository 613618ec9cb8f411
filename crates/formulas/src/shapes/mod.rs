//! Guessers that each recognise one shape of set, however long its formula.

mod cases;
mod lattice;
mod periodic;
mod rows;
mod sectors;

pub(crate) use cases::patched;
pub(crate) use periodic::Periodic;

use crate::evidence::Evidence;
use crate::syntax::Formula;
use crate::work::Work;

/// A guesser of one shape. Its formulas are linear, and the caller checks them.
pub(crate) struct Shape {
    /// How many stages of the general search come first, being likelier to pay.
    pub after_stages: usize,
    pub fit: fn(&Evidence, &mut Work) -> Option<Formula>,
}

/// Every shape, in the order of trial.
pub(crate) const SHAPES: &[Shape] =
    &[Shape { after_stages: 0, fit: rows::fit }, Shape { after_stages: 2, fit: sectors::fit }];
