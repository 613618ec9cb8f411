//! Rules and claims as formulas about integer polynomials, and the lemmas that may be used on them.
//!
//! Whatever is not a polynomial is an *atom*: a function of polynomials with one fixed meaning.
//! So no name is ever fresh, and every instance of a lemma is simply true.
//!
//! The checker trusts this crate. It is a part of `lastmove`, which is the interface for programs.

mod atoms;
mod catalogue;
mod families;
mod formula;
pub mod lists;
mod obligations;
mod polynomial;
mod translate;

pub use atoms::{Atom, Field, Fold, Symbol, Terms};
pub use catalogue::{CATALOGUE, EXAMPLE, Lemma, SUBSTITUTION};
pub use families::{Family, Place, lemma};
pub use formula::Formula;
pub use obligations::{Obligation, Plan, Witness};
pub use polynomial::{Monomial, Polynomial};
pub use translate::Translated;

/// What could not be translated, as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beyond(pub &'static str);
