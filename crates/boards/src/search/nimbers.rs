//! What is known of the Grundy values of parts.

use rustc_hash::FxHashMap;

use super::table_bytes;
use crate::kernel::Part;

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
        cost * u64::from(16 + lower_left) / u64::from(16 + 3 * self.0.count_ones())
    }

    pub fn rule_out(&mut self, k: u32) {
        if k < Known::SMALL {
            self.0 |= 2 << k;
        }
    }
}

/// In a slot, in place of a value that is too large for it.
const TOO_LARGE: u32 = 0xffff;

/// Short keys with what is known of them, a word for each, by linear probing. An empty slot is 0.
#[derive(Clone, Debug)]
struct Slots {
    words: Vec<u64>,
    used: usize,
}

impl Slots {
    #[inline]
    fn home(&self, key: u64) -> usize {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(hash) * self.words.len() as u128) >> 64) as usize
    }

    /// The slot that has the key, or else the empty one where it belongs.
    #[inline]
    fn find(&self, key: u64) -> usize {
        let mut at = self.home(key);
        while self.words[at] != 0 && self.words[at] >> 16 != key {
            at = if at + 1 == self.words.len() { 0 } else { at + 1 };
        }
        at
    }

    fn insert(&mut self, word: u64) {
        let at = self.find(word >> 16);
        self.used += usize::from(self.words[at] == 0);
        self.words[at] = word;
        if 8 * self.used > 5 * self.words.len() {
            let larger = Slots { words: vec![0; self.words.len() / 2 * 3], used: 0 };
            let old = std::mem::replace(self, larger).words;
            old.into_iter().filter(|&word| word != 0).for_each(|word| self.insert(word));
        }
    }
}

/// The table. Parts with short keys are kept apart by size, so that the small ones, which are
/// looked up most, stay in cache, and no step of growth needs much memory.
#[derive(Debug)]
pub(super) struct Nimbers {
    short: Vec<Slots>,
    long: FxHashMap<Part, Known>,
    /// The slots of all sizes, and of the size that has most.
    slots: usize,
    most: usize,
}

impl Default for Nimbers {
    fn default() -> Nimbers {
        let short = vec![Slots { words: vec![0; 8], used: 0 }; 49];
        Nimbers { short, long: FxHashMap::default(), slots: 0, most: 0 }
    }
}

impl Nimbers {
    /// The memory that is held, with that of the next step of growth.
    pub fn bytes(&self) -> usize {
        8 * self.slots + 12 * self.most + table_bytes(&self.long)
    }

    /// Starts to fetch a part's slot from memory.
    #[inline]
    pub fn prefetch(&self, part: Part) {
        if let Some(key) = part.short_key() {
            let slots = &self.short[key.count_ones() as usize];
            prefetch(&slots.words[slots.home(key)]);
        }
    }

    #[inline]
    pub fn get(&self, part: Part) -> Known {
        let short = part.short_key().map(|key| {
            let slots = &self.short[key.count_ones() as usize];
            slots.words[slots.find(key)] as u32 & TOO_LARGE
        });
        match short {
            None | Some(TOO_LARGE) => self.long.get(&part).copied().unwrap_or_default(),
            Some(known) => Known(known),
        }
    }

    pub fn insert(&mut self, part: Part, known: Known) {
        if let Some(key) = part.short_key() {
            let slots = &mut self.short[key.count_ones() as usize];
            let before = slots.words.len();
            slots.insert(key << 16 | u64::from(known.0.min(TOO_LARGE)));
            self.slots += slots.words.len() - before;
            self.most = self.most.max(slots.words.len());
        }
        if part.short_key().is_none() || known.0 >= TOO_LARGE {
            self.long.insert(part, known);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline]
fn prefetch(word: &u64) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has the instruction, and it changes no state.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: &u64) {}
