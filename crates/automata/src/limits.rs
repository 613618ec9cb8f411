//! Bounds on the size and the work of constructions.

use std::cell::Cell;

/// Why a construction was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exceeded {
    /// One automaton, or a coefficient, grew too large.
    Size,
    /// The allowance of work was used up.
    Work,
    /// The caller asked to stop.
    Interrupted,
}

/// The work between two calls of the caller's `proceed`.
const POLL_EVERY: u64 = 1 << 14;

/// A cap on memory, an allowance of work, and a way to be interrupted.
///
/// A unit of work is one transition computed. Counting these, and not time, keeps results the
/// same from run to run.
pub struct Limits<'a> {
    bytes: usize,
    spent: Cell<u64>,
    allowed: Cell<u64>,
    proceed: Box<dyn Fn() -> bool + 'a>,
}

impl<'a> Limits<'a> {
    /// No construction may hold more than `bytes`, or go on once `proceed` returns false.
    pub fn new(bytes: usize, proceed: impl Fn() -> bool + 'a) -> Self {
        Limits {
            // State ids are 32 bits wide, and a state takes more than four bytes.
            bytes: bytes.min(u32::MAX as usize),
            spent: Cell::new(0),
            allowed: Cell::new(u64::MAX),
            proceed: Box::new(proceed),
        }
    }

    /// Runs `task` with at most `work` more units.
    pub fn within<T>(&self, work: u64, task: impl FnOnce() -> T) -> T {
        let outer = self.allowed.get();
        self.allowed.set(outer.min(self.spent.get().saturating_add(work)));
        let result = task();
        self.allowed.set(outer);
        result
    }

    /// The work done so far.
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Records `work` units.
    pub fn spend(&self, work: usize) -> Result<(), Exceeded> {
        let before = self.spent.get();
        let after = before.saturating_add(work as u64);
        self.spent.set(after);
        if after > self.allowed.get() {
            Err(Exceeded::Work)
        } else if before / POLL_EVERY != after / POLL_EVERY && !(self.proceed)() {
            Err(Exceeded::Interrupted)
        } else {
            Ok(())
        }
    }

    /// Fails if one construction may not hold `bytes`.
    pub fn hold(&self, bytes: usize) -> Result<(), Exceeded> {
        if bytes > self.bytes { Err(Exceeded::Size) } else { Ok(()) }
    }
}
