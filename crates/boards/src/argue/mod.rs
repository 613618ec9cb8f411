//! Arguments that settle a board without a search of it.

mod bound;
mod by_hand;
mod cut;
mod lengths;
mod local;
mod pairing;
mod partners;
mod reasons;
mod theorem;

pub(crate) use cut::{Partition, Strip};
pub(crate) use local::local_pairing;
pub(crate) use pairing::searched_pairing;
pub use theorem::solve_for;
