//! The rules, as loops and arithmetic on machine words.
//!
//! Every evaluation gives the interpreter's value or nothing. Nothing stands for an overflow, an
//! irrational number or an error in the rules alike, and the caller then asks the interpreter.

mod compile;
mod cuts;
mod loops;
mod nest;
mod safety;
mod term;
mod trend;
mod walk;

pub(crate) use compile::conjuncts;
pub(crate) use cuts::Cuts;
pub(crate) use nest::Nest;
pub(crate) use safety::Safety;
pub(crate) use term::{Env, Term, Test};
pub(crate) use trend::{Trend, trend};
pub(crate) use walk::{Halt, Walk};
