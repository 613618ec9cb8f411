//! The heap solver, held against plain search and against published results.

mod certificates;
mod known;
mod limits;
mod periods;
mod plain;
mod shapes;
mod sums;
mod tables;
