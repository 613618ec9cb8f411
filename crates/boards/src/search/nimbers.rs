//! What is known of the Grundy values of parts.

use rustc_hash::FxHashMap;

use super::shared::{Table, key};
use super::table_bytes;
use crate::kernel::{Kernel, Part};

/// What is known of a part's value: twice the value plus 1, or else bit `k + 1` for each small
/// value `k` that it does not have.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Known(u32);

impl Known {
    /// The values that can be ruled out one by one.
    pub const SMALL: u32 = 15;

    pub fn exactly(value: u32) -> Known {
        Known(value << 1 | 1)
    }

    pub fn value(self) -> Option<u32> {
        (self.0 & 1 == 1).then_some(self.0 >> 1)
    }

    pub fn is(self, k: u32) -> Option<bool> {
        match self.value() {
            Some(value) => Some(value == k),
            None => (k < Known::SMALL && self.0 & 2 << k != 0).then_some(false),
        }
    }

    /// Lowers the cost of a part that is likely to have value `k`, as other values are ruled out.
    pub fn discount(self, cost: u64, k: u32) -> u64 {
        let lower_left = (!self.0 >> 1 & ((1 << k.min(Known::SMALL)) - 1)).count_ones();
        cost * (16 + u64::from(lower_left)) / (16 + 3 * u64::from(self.0.count_ones()))
    }

    pub fn rule_out(&mut self, k: u32) {
        if k < Known::SMALL {
            self.0 |= 2 << k;
        }
    }
}

/// In a slot, in place of a value that is too large for it.
const TOO_LARGE: u16 = u16::MAX;

/// The table. Parts with short keys are kept apart by size, so that the small ones, which are
/// looked up most, stay in cache, and no step of growth needs much memory. The others go by their
/// hashes. A clone shares it.
#[derive(Clone, Debug)]
pub(super) struct Nimbers {
    short: Vec<Table<1>>,
    long: Table<2>,
    large: FxHashMap<Part, Known>,
    /// The bytes of the tables of short keys, and of the largest.
    bytes: (usize, usize),
}

impl Default for Nimbers {
    fn default() -> Nimbers {
        let short = (0..49).map(|_| Table::default()).collect();
        Nimbers { short, long: Table::default(), large: FxHashMap::default(), bytes: (0, 0) }
    }
}

impl Nimbers {
    /// A table with the same entries, which goes its own way. A search with another store can use it.
    pub fn copy(&self) -> Nimbers {
        let short = self.short.iter().map(Table::copy).collect();
        Nimbers { short, long: self.long.copy(), large: FxHashMap::default(), ..*self }
    }

    /// The memory that is held, with that of the next step of growth.
    pub fn bytes(&self) -> usize {
        self.bytes.0 + self.bytes.1 / 2 * 3 + self.long.bytes() / 2 * 5 + table_bytes(&self.large)
    }

    /// Starts to fetch a part's slot from memory.
    #[inline]
    pub fn prefetch(&self, part: Part) {
        if let Some(key) = part.short_key() {
            self.short[key.count_ones() as usize].prefetch([key << 16]);
        }
    }

    #[inline]
    pub fn get(&self, part: Part, kernel: &Kernel) -> Known {
        let known = match part.short_key() {
            Some(key) => self.short[key.count_ones() as usize].get([key << 16]),
            None => self.long.get(key(kernel.hash(part))),
        };
        if known == TOO_LARGE {
            self.large.get(&part).copied().unwrap_or_default()
        } else {
            Known(known.into())
        }
    }

    pub fn insert(&mut self, part: Part, known: Known, kernel: &Kernel) {
        let small = known.0.try_into().unwrap_or(TOO_LARGE);
        if small == TOO_LARGE {
            self.large.insert(part, known);
        }
        let Some(key) = part.short_key() else {
            return self.long.insert(key(kernel.hash(part)), small);
        };
        let table = &mut self.short[key.count_ones() as usize];
        let before = table.bytes();
        table.insert([key << 16], small);
        self.bytes = (self.bytes.0 + table.bytes() - before, self.bytes.1.max(table.bytes()));
    }
}
