//! The engines, held against the reference solver and against known answers.

mod common;
mod posted;
