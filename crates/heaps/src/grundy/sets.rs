//! Sets of Grundy values that answer "which is the next one missing?" quickly.

/// A bit set, with a second level that marks its full words.
#[derive(Clone, Default)]
pub(super) struct Values {
    words: Vec<u64>,
    full: Vec<u64>,
}

impl Values {
    /// Adds the members of `word` to those from `64 * index` on.
    pub(super) fn add_word(&mut self, index: usize, word: u64) {
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
            self.full.resize(index / 64 + 1, 0);
        }
        self.words[index] |= word;
        self.full[index / 64] |= u64::from(self.words[index] == u64::MAX) << (index % 64);
    }

    /// Adds a value.
    pub(super) fn insert(&mut self, value: usize) {
        self.add_word(value / 64, 1 << (value % 64));
    }

    /// Removes a member.
    fn remove(&mut self, value: usize) {
        self.words[value / 64] &= !(1 << (value % 64));
        self.full[value / 4096] &= !(1 << (value / 64 % 64));
    }

    /// The first value from `from` on that is no member.
    #[inline]
    pub(super) fn next_missing(&self, from: usize) -> usize {
        let Some(word) = self.words.get(from / 64) else { return from };
        let run = (word >> (from % 64)).trailing_ones() as usize;
        if from % 64 + run < 64 {
            return from + run;
        }
        let mut index = from / 64 + 1;
        while let Some(full) = self.full.get(index / 64) {
            let run = (full >> (index % 64)).trailing_ones() as usize;
            index += run;
            if run == 0 || !index.is_multiple_of(64) {
                break;
            }
        }
        64 * index + self.words.get(index).map_or(0, |word| word.trailing_ones() as usize)
    }
}

/// The values in some windows that slide over the table. A window costs what its ends move.
#[derive(Default)]
pub(super) struct Windows {
    /// How often each value occurs in the windows.
    counts: Vec<u64>,
    /// The values that occur.
    pub(super) members: Values,
}

impl Windows {
    /// Moves `window` to the heaps `to`, and returns the steps that this took.
    pub(super) fn slide(
        &mut self,
        window: &mut std::ops::Range<usize>,
        to: std::ops::Range<usize>,
        values: &[u32],
    ) -> u64 {
        let from = std::mem::replace(window, to.clone());
        let outside = |a: &std::ops::Range<usize>, b: &std::ops::Range<usize>| {
            (a.start..a.end.min(b.start)).chain(a.start.max(b.end)..a.end)
        };
        let mut steps = 1;
        for value in outside(&to, &from).map(|heap| values[heap] as usize) {
            if value >= self.counts.len() {
                self.counts.resize(value + 1, 0);
            }
            self.counts[value] += 1;
            self.members.insert(value);
            steps += 4;
        }
        for value in outside(&from, &to).map(|heap| values[heap] as usize) {
            self.counts[value] -= 1;
            if self.counts[value] == 0 {
                self.members.remove(value);
            }
            steps += 4;
        }
        steps
    }
}
