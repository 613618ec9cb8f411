//! Theorems about games on lists.
//!
//! [`Use`] states a move as a condition and a new position in the rule language. [`Plan`] turns a
//! theorem into obligations, which are conditions of that language too, so the interpreter can test
//! each. [`Obligation::denial`] reads one as a formula, with atoms for what lists hold.

mod folds;
mod obligations;
mod plan;
mod read;
mod scene;
mod uses;
mod values;

pub use plan::{Invariant, Obligation, Plan, Stealing, Strategy};
pub use scene::Rules;
pub use uses::{Use, compared, each, identity, inside, member, stored};

type Found<T> = Result<T, crate::Beyond>;
