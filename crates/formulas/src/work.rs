//! A count of the steps that may still be taken, and a fixed stream of random numbers.

use lastmove_rules::{Budget, Stop};

use crate::Effort;

impl Effort {
    /// The setting for this effort, from those for quick, normal and thorough work.
    pub(crate) fn pick<T: Copy>(self, settings: [T; 3]) -> T {
        settings[self as usize]
    }
}

/// Steps left, each worth a few nanoseconds.
pub(crate) struct Work<'a> {
    budget: &'a Budget,
    left: usize,
    unpolled: usize,
    stop: Option<Stop>,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Work { budget, left: 0, unpolled: 0, stop: budget.check().err() }
    }

    /// Starts a stage that may take this many steps.
    pub fn allow(&mut self, steps: usize) {
        self.left = steps;
    }

    /// Cuts the steps that are left down to this many.
    pub fn limit(&mut self, steps: usize) {
        self.left = self.left.min(steps);
    }

    /// Counts steps; `None` once the stage or the budget has run out.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.left = self.left.saturating_sub(steps);
        self.unpolled += steps;
        if self.unpolled > 1 << 20 {
            self.unpolled = 0;
            self.stop = self.stop.or(self.budget.check().err());
        }
        (self.left > 0 && self.stop.is_none()).then_some(())
    }

    /// Counts the bytes that are about to be held; `None` if they are too many.
    pub fn hold(&mut self, bytes: usize) -> Option<()> {
        self.stop = self.stop.or(self.budget.fits(bytes as u128).err());
        self.stop.is_none().then_some(())
    }

    /// Fails if the budget has run out.
    pub fn check(&self) -> Result<(), Stop> {
        self.stop.map_or(Ok(()), Err)
    }
}

/// The SplitMix64 generator, always from the same seed.
#[derive(Default)]
pub(crate) struct Random(u64);

impl Random {
    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(z ^ (z >> 31)) * bound as u128) >> 64) as usize
    }

    /// A number in `0..=max`.
    pub fn up_to(&mut self, max: i64) -> i64 {
        self.below((max as usize).saturating_add(1)) as i64
    }

    /// At most `count` of the items: the first `first`, and a random choice of the others.
    pub fn thin<T>(&mut self, mut items: Vec<T>, first: usize, count: usize) -> Vec<T> {
        for i in first..count.min(items.len()) {
            let other = i + self.below(items.len() - i);
            items.swap(i, other);
        }
        items.truncate(count);
        items
    }
}
