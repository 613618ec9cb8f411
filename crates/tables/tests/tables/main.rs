//! The engines, held against the reference solver and against known answers.

mod ask;
mod common;
mod compiled;
mod counts;
mod generate;
mod grundy;
mod limits;
mod partial;
mod posted;
mod random;
mod rising;
mod wide;
