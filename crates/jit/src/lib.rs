//! Compiles the expressions of the rules to machine code, with Cranelift.
//!
//! An engine writes its inner loop with an [`Emitter`], which also compiles numbers, conditions and
//! lists. Compiled code gives the interpreter's value, or else jumps to [`Emitter::exact`]: at an
//! overflow, an error in the rules, or a form that it does not know. The engine then asks the
//! interpreter. Each [`Word`] has known bounds, so most checks are left out.
//!
//! Where there is no compiler for the machine, [`Emitter::finish`] gives nothing.
//!
//! This crate is a part of `lastmove`, which is the interface for programs.

mod arithmetic;
mod condition;
mod emitter;
mod functions;
mod lists;
mod number;
mod op;
mod pages;
mod runtime;

#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), path = "absent.rs")]
mod backend;

pub use backend::{Code, IS_AVAILABLE};
pub use emitter::{Emitter, Pass, Variable};
pub use lists::{ROOM, Span, Value};
pub use op::{Label, Width, Word};
pub use pages::{prefer_large_pages, prefetch};
pub use runtime::Helper;
