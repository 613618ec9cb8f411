//! Syntax trees to the checked form: names resolved, types checked, defines written out.

mod builtin;
mod fold;
mod game;
mod lists;
mod lower;
mod names;
mod operators;
mod parameters;
mod position;
mod symmetric;
mod variables;
mod warn;
mod written;

pub use builtin::functions;
pub(crate) use lower::Lowerer;
pub(crate) use names::Names;
pub use parameters::{Clause, Symbolic};
pub(crate) use symmetric::sort_operands;
