//! Several threads in one sweep, as a wavefront.
//!
//! A *slab* is the cells with one value of the slowest pile. The threads take the slabs in turn, and
//! each keeps behind the one before. An entry only ever changes from undecided to its true code, so
//! the table does not depend on their timing. At a cell that needs a search they all stop.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::{hint, thread};

use lastmove_rules::Budget;

use super::frame::Frame;
use super::kernel::{Caller, Kernel};
use super::{CHUNK, Dense, Entry, Halt};

/// The fewest cells of a slab for each thread.
const LEAST_SHARE: u64 = 1 << 7;
/// The work between two looks at the budget.
const STRIDE: u64 = 1 << 20;

/// A count that has its cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
struct Count(AtomicU64);

struct Wave<'a, E> {
    frame: &'a Frame<E>,
    kernel: &'a Kernel,
    budget: &'a Budget,
    /// The cells of a slab.
    size: u64,
    /// For each thread, the cells of the sweep before the one that it is at.
    passed: Vec<Count>,
    /// The first slab, and the first that is not to be done.
    first: u64,
    end: Count,
}

impl<E: Entry> Dense<'_, E> {
    /// Sweeps some slabs, if the cursor is at the start of one.
    pub(super) fn in_parallel(&mut self, threads: usize) -> Result<(), Halt> {
        let (frame, slowest) = (&self.frame, self.frame.axes[0]);
        let ((done, all), start) = (frame.progress(&self.cursor), frame.first_row());
        let size = all / frame.left(&start, slowest) as u64;
        let (first, threads) = (done / size, threads.min((size / LEAST_SHARE) as usize));
        // The last slab stays for the caller, and so do enough pauses to report and to tune.
        let end =
            (first + first.max(4 * threads as u64).min(all / size / 8 + 64)).min(all / size - 1);
        let kernel =
            self.scanner.kernel().filter(|_| done % size == 0 && threads > 1 && end > first + 1);
        let Some(kernel) = kernel else { return Ok(()) };
        let (budget, passed) =
            (self.meter.budget(), (0..threads).map(|_| Count::default()).collect());
        let wave = &Wave { frame, kernel, budget, size, passed, first, end: Count(end.into()) };
        let work = thread::scope(|scope| {
            let start = |own| thread::Builder::new().spawn_scoped(scope, move || wave.work(own));
            let helpers: Vec<_> = (1..threads).map_while(|own| start(own).ok()).collect();
            if helpers.len() + 1 < threads {
                wave.end.0.store(first, Relaxed);
            }
            wave.work(0) + helpers.into_iter().filter_map(|own| own.join().ok()).sum::<u64>()
        });
        let reached = wave.end.0.load(Relaxed);
        self.cursor[slowest.pile] += (reached - first) as i64 * slowest.step;
        self.report();
        self.meter.spend(work)?;
        if reached < end {
            self.calm_since = self.meter.spent();
        }
        Ok(())
    }
}

impl<E: Entry> Wave<'_, E> {
    fn work(&self, own: usize) -> u64 {
        let (mut caller, mut work) = (Caller::new::<E>(), 0);
        for slab in (self.first + own as u64..).step_by(self.passed.len()) {
            if slab >= self.end.0.load(Relaxed)
                || self.sweep(own, slab, &mut caller, &mut work).is_none()
            {
                self.end.0.fetch_min(slab, Relaxed);
                break;
            }
        }
        work
    }

    /// Waits until so many cells of the slab before this one are passed, and gives how many are.
    fn wait(&self, own: usize, slab: u64, cells: u64) -> Option<u64> {
        if slab == self.first {
            return Some(self.size);
        }
        let before = &self.passed[own.checked_sub(1).unwrap_or(self.passed.len() - 1)];
        for spins in 0u64.. {
            let passed = before.0.load(Acquire).saturating_sub((slab - 1) * self.size);
            if passed >= cells.min(self.size) {
                return Some(passed.min(self.size));
            } else if self.end.0.load(Relaxed) <= slab {
                break;
            }
            if spins < 1 << 10 { hint::spin_loop() } else { thread::yield_now() }
        }
        None
    }

    /// Nothing if the slab cannot be finished.
    fn sweep(&self, own: usize, slab: u64, caller: &mut Caller, work: &mut u64) -> Option<()> {
        let (frame, slowest) = (self.frame, self.frame.axes[0]);
        let lag = self.size / (4 * self.passed.len() as u64);
        let (mut cell, mut ahead, mut passed) = (frame.first_row(), 0, 0);
        cell[slowest.pile] += slab as i64 * slowest.step;
        while passed < self.size {
            let Some(count) = frame.chunk(&cell, CHUNK.min(lag as i64)) else {
                frame.next_row(&mut cell);
                continue;
            };
            if ahead < passed + count as u64 {
                ahead = self.wait(own, slab, passed + count as u64 + lag)?;
            }
            let (left, (done, more)) =
                (frame.left(&cell, frame.along()), self.kernel.run(frame, &cell, count, caller));
            frame.step(&mut cell, done);
            if *work / STRIDE != (*work + more) / STRIDE {
                self.budget.check().ok()?;
            }
            *work += more;
            if done < count && !(caller.is_tired() && done > 0) {
                if ahead < self.size {
                    ahead = self.wait(own, slab, ahead + 1)?;
                } else {
                    (!frame.is_wanted(&cell)).then(|| frame.skip_unwanted(&mut cell))?;
                }
            }
            passed += (left - frame.left(&cell, frame.along())) as u64;
            self.passed[own].0.store(slab * self.size + passed, Release);
        }
        Some(())
    }
}
