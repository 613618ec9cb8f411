//! Tables that several searches read and write at once, without locks.
//!
//! A slot only ever holds something true of its key, and each of its words depends on the key. So a
//! race can lose an entry, and cannot make a wrong one. A table that grows is replaced, and each
//! search takes up the new one at its next write.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use lastmove_jit::{prefer_large_pages, prefetch};

/// The bits at the end of a slot that hold what is known. Not all of them are 0.
const KNOWN: u64 = 0xffff;

/// The slots of a new table. Many more searches than this could fill it.
const FIRST_SLOTS: usize = 128;

/// Slots of `W` words, by linear probing. A free one ends in 0.
#[derive(Debug)]
struct Slots<const W: usize> {
    slots: Vec<[AtomicU64; W]>,
    is_replaced: AtomicBool,
    /// Apart from the rest, which is only read.
    used: Box<AtomicUsize>,
}

impl<const W: usize> Slots<W> {
    fn holding(length: usize, old: &[[AtomicU64; W]]) -> Arc<Self> {
        let mut slots = Vec::with_capacity(length);
        prefer_large_pages(slots.spare_capacity_mut());
        slots.resize_with(length, || [0; W].map(AtomicU64::new));
        let new = Slots { slots, is_replaced: false.into(), used: Box::default() };
        let words = old.iter().map(|slot| slot.each_ref().map(|word| word.load(Relaxed)));
        let used = words.filter(|words| words[W - 1] != 0).filter(|&words| new.put(words)).count();
        new.used.store(used, Relaxed);
        Arc::new(new)
    }

    #[inline]
    fn home(&self, key: [u64; W]) -> usize {
        let hash = (key[0] >> 16).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that has the key, or else the free one where it belongs, and what it knows.
    #[inline]
    fn find(&self, key: [u64; W]) -> (usize, u16) {
        let mut at = self.home(key);
        loop {
            let (slot, last) = (&self.slots[at], self.slots[at][W - 1].load(Relaxed));
            if last == 0
                || last ^ key[W - 1] <= KNOWN && (0..W - 1).all(|i| slot[i].load(Relaxed) == key[i])
            {
                return (at, last as u16);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    /// Tells whether the key is new.
    fn put(&self, words: [u64; W]) -> bool {
        let (at, known) = self.find(words);
        self.slots[at].iter().zip(words).for_each(|(own, word)| own.store(word, Relaxed));
        known == 0
    }
}

/// One search's view of a table. A clone shares the table. A key's last 16 bits are ignored.
#[derive(Clone, Debug)]
pub(super) struct Table<const W: usize> {
    own: Arc<Slots<W>>,
    latest: Arc<Mutex<Arc<Slots<W>>>>,
    /// The keys that this search has added and not yet counted.
    added: usize,
}

impl<const W: usize> Default for Table<W> {
    fn default() -> Self {
        Table::of(Slots::holding(FIRST_SLOTS, &[]))
    }
}

impl<const W: usize> Table<W> {
    fn of(own: Arc<Slots<W>>) -> Self {
        Table { latest: Arc::new(Mutex::new(own.clone())), own, added: 0 }
    }

    /// A table with the same entries, which goes its own way.
    pub fn copy(&self) -> Self {
        Table::of(Slots::holding(self.own.slots.len(), &self.own.slots))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.own.slots[..])
    }

    #[inline]
    pub fn prefetch(&self, key: [u64; W]) {
        prefetch(&self.own.slots[self.own.home(key)]);
    }

    /// What is known of a key, or else 0.
    #[inline]
    pub fn get(&self, key: [u64; W]) -> u16 {
        self.own.find(key).1
    }

    pub fn insert(&mut self, mut key: [u64; W], known: u16) {
        if self.own.is_replaced.load(Relaxed) {
            self.own = self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        }
        key[W - 1] = key[W - 1] & !KNOWN | u64::from(known);
        self.added += usize::from(self.own.put(key));
        let length = self.own.slots.len();
        if self.added <= length >> 10 {
            return;
        }
        let used = self.own.used.fetch_add(self.added, Relaxed) + std::mem::take(&mut self.added);
        if 8 * used > 5 * length {
            let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
            if !self.own.is_replaced.swap(true, Relaxed) {
                *latest = Slots::holding(length / 2 * 3, &self.own.slots);
            }
            self.own = latest.clone();
        }
    }
}

/// The key for a hash of 128 bits, of which it keeps 112.
#[inline]
pub(super) fn key(hash: u128) -> [u64; 2] {
    [hash as u64, (hash >> 64) as u64]
}

/// Spreads the bits of a word, into its high bits most of all.
#[inline]
pub(super) fn scatter(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
