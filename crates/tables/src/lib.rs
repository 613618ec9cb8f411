//! Tables of outcomes for pile games.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod ask;
mod count;
mod cuboid;
mod dense;
mod depth;
mod exact;
mod graph;
mod grundy;
mod heap;
mod linear;
mod losses;
mod machine;
mod nodes;
mod options;
pub mod reference;
mod respell;
mod sieve;
mod simd;
mod table;
mod tally;
mod word;

pub use ask::{Answer, WinningMove, ask};
pub use count::{Counts, count};
pub use cuboid::Partial;
pub use grundy::{GrundyCounts, GrundyTable, count_grundy};
pub use heap::{NimSums, OfHeap};
pub use options::Options;
pub use table::{Cell, Table};
