//! The switches of the fast paths.

use lastmove_rules::{Budget, Meter};

/// Which fast paths may run, and how much work may be spent. No switch changes a settled cell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// A cap on work, in units of about a nanosecond, past which the answer is
    /// [`Stop::Steps`](lastmove_rules::Stop::Steps). The same job always takes the same work.
    pub work: Option<u64>,
    /// Change the variables of moves, where another spelling is quicker.
    pub respell: bool,
    /// Evaluate the rules in machine words where the numbers fit.
    pub words: bool,
    /// Narrow a move's ranges by its condition and its target.
    pub narrowing: bool,
    /// Turn `d divides n` into a walk over the divisors of `n`.
    pub divisors: bool,
    /// Sieve forward from the losing positions, where the moves allow it.
    pub sieve: bool,
    /// In the sieve, apply fixed steps to whole words of positions.
    pub vectors: bool,
    /// Give every state of the box an entry, and sweep them in order.
    pub dense: bool,
    /// The work after which the rules are compiled to machine code, if ever.
    pub compile_after: Option<u64>,
    /// Keep an index of the lines along which rays run, and of cones.
    pub rays: bool,
    /// Use the processor's wider vector instructions, if it has them.
    pub simd: bool,
    /// Leave boxes of fewer cells than this to the general engine, which needs no analysis.
    pub small: u64,
}

impl Default for Options {
    /// Every fast path, and no cap.
    fn default() -> Self {
        Options {
            work: None,
            respell: true,
            words: true,
            narrowing: true,
            divisors: true,
            sieve: true,
            vectors: true,
            dense: true,
            compile_after: Some(1 << 20),
            rays: true,
            simd: true,
            small: 400,
        }
    }
}

impl Options {
    /// Caps the work.
    #[must_use]
    pub fn with_work(mut self, work: u64) -> Self {
        self.work = Some(work);
        self
    }

    pub(crate) fn meter<'a>(&self, budget: &'a Budget) -> Meter<'a> {
        let meter = Meter::new(budget);
        meter.allow(self.work.unwrap_or(u64::MAX));
        meter
    }
}
