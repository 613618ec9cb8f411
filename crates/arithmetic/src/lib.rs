//! Refutations of formulas about integers, as trees of case splits with Farkas sums at the leaves.
//!
//! Each monomial is a variable of an exact simplex method. Where a solution gives a product or a
//! function a value that it does not have, an instance of a lemma that it violates is added.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod instances;
mod lattice;
mod lists;
mod model;
mod products;
mod search;
mod simplex;
mod tree;

use lastmove_rules::Stop;
pub use search::refute;
pub use tree::Tree;

/// Why there is no refutation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Open {
    /// The formula holds with these values in the variables' slots.
    Solution(Vec<i64>),
    /// The lemmas, the depth or the size of a machine word did not suffice.
    Stuck,
    /// A limit was reached.
    Stopped(Stop),
}

impl From<Stop> for Open {
    fn from(stop: Stop) -> Open {
        Open::Stopped(stop)
    }
}
