//! The backend for machines that have no compiler, such as WebAssembly.

use std::any::Any;
use std::sync::Arc;

use crate::op::Op;

/// Whether code can be compiled for this machine.
pub const IS_AVAILABLE: bool = false;

/// A compiled function, of which there is none here.
#[derive(Debug)]
pub enum Code {}

impl Code {
    pub(crate) fn new(
        _: &[Op],
        _: (u32, usize),
        _: Vec<Arc<dyn Any + Send + Sync>>,
    ) -> Option<Code> {
        None
    }

    /// Calls the function.
    ///
    /// # Safety
    ///
    /// It cannot be called.
    #[allow(unsafe_code)]
    pub unsafe fn run(&self, _: &mut [i64]) -> i64 {
        match *self {}
    }
}
