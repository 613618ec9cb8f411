//! The moves that take a fixed amount and leave two heaps.
//!
//! The mex asks which values these moves miss. [`Sparse`] answers most of that; the rest is a
//! scan for one value through the table and its mirror image, or a plain pass over all splits.

use std::ops::Range;

use lastmove_rules::{Budget, Stop};

use super::kernels::Kernels;
use super::sparse::{BLOCK, MOST_VALUES, Sparse};
use crate::Options;

/// How many whole scans cost as much as one plain pass.
const SCANS: usize = 6;

/// The options by splitting of the next heap.
pub(super) struct Splits {
    /// Each amount taken, ascending, and whether the two heaps must differ.
    takes: Vec<(usize, bool)>,
    unequal: bool,
    /// For the moves that allow only some splits of this heap: what is left, and the sizes of one part.
    pub(super) stretches: Vec<(usize, Range<usize>)>,
    /// Whether a heap has had such moves, of which `sparse` knows nothing.
    has_stretches: bool,
    kernels: Kernels,
    threads: usize,
    /// Whether to scan and to use `sparse`; false once a value needs more than 16 bits.
    fast: bool,
    largest: u32,
    forward: Vec<u16>,
    /// `forward` backwards, flush with the end.
    mirror: Vec<u16>,
    sparse: Option<Sparse>,
    /// The splits that scans may still go through for this heap.
    scans: usize,
    /// `marks[v]` is `marked` if `v` is an option of heap `marked`.
    marks: Vec<u32>,
    marked: usize,
    /// The steps taken so far.
    pub(super) work: u64,
}

impl Splits {
    /// Starts at heap 0.
    pub(super) fn new(takes: Vec<(usize, bool)>, options: &Options, threads: usize) -> Self {
        Splits {
            unequal: takes.iter().any(|&(_, unequal)| unequal),
            takes,
            stretches: Vec::new(),
            has_stretches: false,
            kernels: Kernels::choose(options.vector),
            threads,
            fast: options.sparse,
            largest: 0,
            forward: Vec::new(),
            mirror: Vec::new(),
            sparse: None,
            scans: 0,
            marks: Vec::new(),
            marked: 0,
            work: 0,
        }
    }

    /// The memory held for `heaps` heaps, growth included.
    pub(super) fn bytes(&self, heaps: usize) -> u128 {
        let rows = (self.largest as usize + 1).next_power_of_two().min(MOST_VALUES) * 2 * BLOCK;
        (12 * heaps + rows) as u128
    }

    /// Turns to the heap after the last one pushed.
    pub(super) fn begin(&mut self) {
        self.has_stretches |= !self.stretches.is_empty();
        let last = self.takes.last().filter(|_| !self.has_stretches);
        let ready = last.is_some_and(|last| self.forward.len() == 2 * BLOCK + last.0);
        // With more takes than this, one block would be too long between two looks at the clock.
        if ready && self.fast && (self.largest as usize) < MOST_VALUES && self.takes.len() <= 16 {
            let takes = self.takes.iter().map(|&(take, _)| take).collect();
            self.sparse = Some(Sparse::new(takes, &self.forward, self.kernels, self.threads));
        }
        if let Some(sparse) = &mut self.sparse {
            sparse.begin(&self.forward);
            self.work += sparse.cost() as u64;
        } else {
            let all = totals(&self.takes, &self.stretches, self.forward.len());
            self.scans = SCANS * all.map(|own| own.1.len()).sum::<usize>();
        }
    }

    /// Steps over some options of heap `values.len()`; returns `value` itself if it is none.
    pub(super) fn skip(
        &mut self,
        values: &[u32],
        value: usize,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        let n = values.len();
        if let Some(sparse) = &self.sparse {
            // The rows may count a split into equal heaps, whose value is 0.
            if value > 0 || !self.unequal {
                let next = sparse.next_unmarked(n, value);
                if next > value || sparse.is_complete(n, value) {
                    return Ok(next);
                }
            }
        } else if !self.fast || self.scans == 0 {
            if self.marked != n {
                self.mark(values, budget)?;
            }
            let is_missing = |&v: &usize| self.marks.get(v) != Some(&(n as u32));
            return Ok((value..).find(is_missing).unwrap_or(value));
        }
        Ok(value + usize::from(self.scan(n, value, budget)?))
    }

    fn scan(&mut self, n: usize, value: usize, budget: &Budget) -> Result<bool, Stop> {
        let Ok(value) = u16::try_from(value) else { return Ok(false) };
        for (i, (total, sizes)) in totals(&self.takes, &self.stretches, n).enumerate() {
            if i % 16 == 15 {
                budget.check()?;
            }
            let others = &self.mirror[self.mirror.len() - 1 + sizes.start - total..][..sizes.len()];
            let found = self.kernels.scan(&self.forward[sizes], others, value);
            self.work += 8 + found.unwrap_or(others.len()) as u64 / 16;
            self.scans = self.scans.saturating_sub(128 + found.unwrap_or(others.len()));
            if found.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn mark(&mut self, values: &[u32], budget: &Budget) -> Result<(), Stop> {
        self.marked = values.len();
        self.marks.resize((self.largest as usize + 1).next_power_of_two(), 0);
        for (i, (total, sizes)) in totals(&self.takes, &self.stretches, values.len()).enumerate() {
            if i % 16 == 15 {
                budget.check()?;
            }
            let (marks, stamp, others) =
                (&mut self.marks[..], self.marked as u32, &values[..=total - sizes.start]);
            self.work += sizes.len() as u64;
            for (a, b) in values[sizes].iter().zip(others.iter().rev()) {
                marks[(a ^ b) as usize] = stamp;
            }
        }
        Ok(())
    }

    /// Records the value of the heap.
    pub(super) fn push(&mut self, value: u32) {
        self.largest = self.largest.max(value);
        self.fast &= value <= u16::MAX.into();
        if value as usize >= MOST_VALUES {
            self.sparse = None;
        }
        if !self.fast {
            return;
        }
        let n = self.forward.len();
        if n == self.mirror.len() {
            self.mirror.splice(..0, std::iter::repeat_n(0, n / 2 + 64));
        }
        let place = self.mirror.len() - 1 - n;
        self.mirror[place] = value as u16;
        self.forward.push(value as u16);
        if let Some(sparse) = &mut self.sparse {
            sparse.push(n, value as u16);
        }
    }
}

/// For each move that heap `n` allows: what is left, and the sizes that one part may have.
fn totals<'a>(
    takes: &'a [(usize, bool)],
    stretches: &'a [(usize, Range<usize>)],
    n: usize,
) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
    let allowed = takes.iter().take_while(move |&&(take, _)| take + 2 <= n);
    let halves = allowed
        .map(move |&(take, unequal)| (n - take, 1..(n - take - usize::from(unequal)) / 2 + 1));
    halves.chain(stretches.iter().cloned())
}
