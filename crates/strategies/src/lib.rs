//! Theorems about games on lists: for all positions, and from the starts by an invariant, a pairing or stealing.
//!
//! ```text
//! small positions ──> a plan: rank, moves as formulas, invariants ──> obligations ──> refutations
//! ```
//!
//! Play on small positions suggests each plan, and proves nothing. What a plan has to show is laid
//! down in `lastmove-terms`, which the checker trusts.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod argument;
mod fit;
mod ideas;
mod keeping;
mod methods;
mod pairings;
mod parity;
mod play;
mod pool;
mod positions;
mod prover;
mod rank;
mod referee;
mod starts;
mod stealing;
mod table;

pub use ideas::{Finding, Idea, examine};
pub use play::{Verdict, move_between};
pub use positions::for_all_positions;
pub use prover::Proof;
pub use starts::from_the_starts;

use lastmove_rules::Stop;

/// Why there is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// The rules or the formula use what this phrase names.
    Beyond(&'static str),
    /// No rank was found.
    Termination,
    /// No plan was found, or an obligation was not proved.
    Open,
    /// A limit was reached.
    Stopped(Stop),
}

impl From<Stop> for Miss {
    fn from(stop: Stop) -> Miss {
        Miss::Stopped(stop)
    }
}

impl From<lastmove_terms::Beyond> for Miss {
    fn from(beyond: lastmove_terms::Beyond) -> Miss {
        Miss::Beyond(beyond.0)
    }
}

type Found<T> = Result<T, Miss>;

/// Turns a failure into `None`, and passes a limit on.
fn tried<T>(result: Found<T>) -> Found<Option<T>> {
    match result {
        Err(stopped @ Miss::Stopped(_)) => Err(stopped),
        result => Ok(result.ok()),
    }
}
