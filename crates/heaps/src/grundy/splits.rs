//! The moves that take a fixed amount and leave two heaps.
//!
//! The mex asks which values these moves miss. [`Sparse`] answers most of that; the rest is a
//! scan for one value through the table and its mirror image, or a plain pass over all splits.

use lastmove_rules::{Budget, Stop};

use super::kernels::Kernels;
use super::sparse::{BLOCK, MOST_VALUES, Sparse};
use crate::Options;

/// How many values are scanned for before one plain pass is cheaper.
const SCANS: u32 = 6;

/// The options by splitting of the next heap.
pub(super) struct Splits {
    /// Each amount taken, ascending, and whether the two heaps must differ.
    takes: Vec<(usize, bool)>,
    unequal: bool,
    kernels: Kernels,
    threads: usize,
    /// Whether to scan and to use `sparse`; false once a value needs more than 16 bits.
    fast: bool,
    largest: u32,
    forward: Vec<u16>,
    /// `forward` backwards, flush with the end.
    mirror: Vec<u16>,
    sparse: Option<Sparse>,
    scans: u32,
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
        self.scans = 0;
        let ready = self.forward.len() == 2 * BLOCK + self.takes[self.takes.len() - 1].0;
        // With more takes than this, one block would be too long between two looks at the clock.
        if ready && self.fast && (self.largest as usize) < MOST_VALUES && self.takes.len() <= 16 {
            let takes = self.takes.iter().map(|&(take, _)| take).collect();
            self.sparse = Some(Sparse::new(takes, &self.forward, self.kernels, self.threads));
        }
        if let Some(sparse) = &mut self.sparse {
            sparse.begin(&self.forward);
            self.work += sparse.cost() as u64;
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
        } else if !self.fast || self.scans == SCANS {
            if self.marked != n {
                self.mark(values, budget)?;
            }
            let is_missing = |&v: &usize| self.marks.get(v) != Some(&(n as u32));
            return Ok((value..).find(is_missing).unwrap_or(value));
        }
        self.scans += 1;
        Ok(value + usize::from(self.scan(n, value, budget)?))
    }

    fn scan(&mut self, n: usize, value: usize, budget: &Budget) -> Result<bool, Stop> {
        let Ok(value) = u16::try_from(value) else { return Ok(false) };
        for (i, (total, half)) in totals(&self.takes, n).enumerate() {
            if i % 16 == 15 {
                budget.check()?;
            }
            let larger = &self.mirror[self.mirror.len() - total..][..half];
            let found = self.kernels.scan(&self.forward[1..=half], larger, value);
            self.work += 8 + found.unwrap_or(half) as u64 / 16;
            if found.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn mark(&mut self, values: &[u32], budget: &Budget) -> Result<(), Stop> {
        self.marked = values.len();
        self.marks.resize((self.largest as usize + 1).next_power_of_two(), 0);
        for (i, (total, half)) in totals(&self.takes, values.len()).enumerate() {
            if i % 16 == 15 {
                budget.check()?;
            }
            for (a, b) in values[1..=half].iter().zip(values[..total].iter().rev()) {
                self.marks[(a ^ b) as usize] = self.marked as u32;
            }
            self.work += half as u64;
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

/// For each take that heap `n` allows: what is left, and the most that the smaller heap gets.
fn totals(takes: &[(usize, bool)], n: usize) -> impl Iterator<Item = (usize, usize)> {
    let allowed = takes.iter().take_while(move |&&(take, _)| take + 2 <= n);
    allowed.map(move |&(take, unequal)| (n - take, (n - take - usize::from(unequal)) / 2))
}
