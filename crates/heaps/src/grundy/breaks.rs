//! The values of all ways to break a number into `h` heaps.
//!
//! The set for `h` heaps of total `m` is the union, over the smallest heap `a`, of the set for
//! `h - 1` heaps of total `m - a` with `G(a)` added by nim-sum. That permutes a bit set, so each
//! total costs `m / h` passes over one set and not a pass over all partitions.

/// The sets for every total so far, and for 2 heaps and more.
pub(super) struct Breaks {
    /// `sets[h - 2][m]`, as bits.
    sets: Vec<Vec<Box<[u64]>>>,
    /// A power of two of words that holds every nim-sum.
    words: usize,
    /// The memory held.
    pub(super) bytes: u128,
}

impl Breaks {
    /// Keeps the sets for up to `most` heaps.
    pub(super) fn new(most: usize) -> Self {
        Breaks { sets: vec![Vec::new(); most.saturating_sub(1)], words: 1, bytes: 0 }
    }

    /// The nim-sums of `heaps` heaps with this total.
    pub(super) fn set(&self, heaps: usize, total: usize) -> &[u64] {
        &self.sets[heaps - 2][total]
    }

    /// Adds the total `values.len()`, and returns the steps that this took.
    pub(super) fn extend(&mut self, values: &[u32]) -> u64 {
        let total = values.len();
        let last = values.last().map_or(0, |&value| value as usize);
        self.words = self.words.max((last / 64 + 1).next_power_of_two());
        let mut steps = 0;
        for heaps in 2..self.sets.len() + 2 {
            let mut set = vec![0u64; self.words];
            for a in 1..=total / heaps {
                let value = values[a] as usize;
                if heaps == 2 {
                    let sum = value ^ values[total - a] as usize;
                    set[sum / 64] |= 1 << (sum % 64);
                } else {
                    for (i, &word) in self.set(heaps - 1, total - a).iter().enumerate() {
                        set[i ^ (value / 64)] |= permute(word, value);
                    }
                }
            }
            steps += total / heaps * if heaps == 2 { 2 } else { 4 * self.words };
            self.bytes += 8 * self.words as u128 + 48;
            self.sets[heaps - 2].push(set.into());
        }
        steps as u64
    }
}

/// Moves bit `i` of `word` to bit `i ^ by % 64`.
fn permute(mut word: u64, by: usize) -> u64 {
    for level in 0..6 {
        let (shift, low) = (1 << level, u64::MAX / ((1 << (1 << level)) + 1));
        if by & shift != 0 {
            word = (word & low) << shift | (word >> shift) & low;
        }
    }
    word
}
