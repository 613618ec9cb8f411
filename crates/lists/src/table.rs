//! The table of the positions seen, by their packed keys.

use std::hash::BuildHasher;

use lastmove_jit::{prefer_large_pages, prefetch};
use lastmove_rules::Stop;
use rustc_hash::FxBuildHasher;

/// Keys, one after another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keys {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Keys {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.start(index)..self.ends[index]]
    }

    pub fn push(&mut self, key: &[u8]) {
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len());
    }

    pub fn truncate(&mut self, length: usize) {
        self.bytes.truncate(self.start(length));
        self.ends.truncate(length);
    }

    pub fn bytes(&self) -> usize {
        self.bytes.capacity() + size_of::<usize>() * self.ends.capacity()
    }
}

/// The bytes of a key that its slot holds.
const SHORT: usize = 11;

/// A key and the number of its entry. A short key is held whole, after a byte for its length. A long
/// one has all ones there, then some of its hash, and its number among the long keys. All zeros is
/// a free slot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    head: u64,
    tail: u32,
    number: u32,
}

impl Slot {
    /// The slot of a key that is not empty, but for the numbers.
    #[inline]
    pub fn of(key: &[u8]) -> Slot {
        let bytes = |part: &[u8]| part.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match key.split_at(key.len().min(7)) {
            _ if key.len() > SHORT => {
                Slot { head: FxBuildHasher.hash_one(key) | 0xff, tail: 0, number: 0 }
            }
            (head, tail) => Slot {
                head: bytes(head) << 8 | key.len() as u64,
                tail: bytes(tail) as u32,
                number: 0,
            },
        }
    }

    /// The slot of the key that has a first byte, and then those of a number that is not 0.
    #[inline]
    pub fn of_number(first: u8, rest: u64) -> Slot {
        let length = u64::from(rest.ilog2() / 8 + 2);
        Slot {
            head: rest << 16 | u64::from(first) << 8 | length,
            tail: (rest >> 48) as u32,
            number: 0,
        }
    }

    /// The key, if the slot holds it. `room` is where it is put.
    #[inline]
    pub fn key<'a>(&self, room: &'a mut [u8; 16]) -> Option<&'a [u8]> {
        *room = (u128::from(self.tail) << 64 | u128::from(self.head)).to_le_bytes();
        room.get(1..=usize::from(room[0]))
    }

    #[inline]
    fn is_long(&self) -> bool {
        self.head as u8 == 0xff
    }

    /// Where the search for it begins, among so many slots.
    #[inline]
    fn home(&self, slots: usize) -> usize {
        let tail = if self.is_long() { 0 } else { u64::from(self.tail) };
        let hash = self.head.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ tail;
        let hash = (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((u128::from(hash) * slots as u128) >> 64) as usize
    }
}

/// An entry for each key, by linear probing. Entries are numbered in the order of their arrival.
#[derive(Clone, Debug)]
pub(crate) struct Table<T> {
    slots: Vec<Slot>,
    long: Keys,
    pub entries: Vec<T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { slots: vec![Slot::default(); 16], long: Keys::default(), entries: Vec::new() }
    }
}

impl<T> Table<T> {
    /// The first slot that is free or passes `is_it`, from the home of `wanted` on.
    #[inline]
    fn probe(&self, wanted: Slot, is_it: impl Fn(&Slot) -> bool) -> usize {
        let mut at = wanted.home(self.slots.len());
        while self.slots[at].head != 0 && !is_it(&self.slots[at]) {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    /// Starts to fetch the slot of a key from memory.
    #[inline]
    pub fn prefetch(&self, wanted: Slot) {
        prefetch(&self.slots[wanted.home(self.slots.len())]);
    }

    #[inline]
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.find_by(Slot::of(key), key)
    }

    /// The same, given the slot of the key.
    #[inline]
    pub fn find_by(&self, wanted: Slot, key: &[u8]) -> Option<usize> {
        let is_it = |slot: &Slot| {
            slot.head == wanted.head
                && if slot.is_long() {
                    self.long.get(slot.tail as usize) == key
                } else {
                    slot.tail == wanted.tail
                }
        };
        let slot = self.slots[self.probe(wanted, is_it)];
        (slot.head != 0).then_some(slot.number as usize)
    }

    /// Adds a key that is not there yet.
    pub fn insert(&mut self, key: &[u8], entry: T) -> Result<usize, Stop> {
        let number = u32::try_from(self.entries.len()).map_err(|_| Stop::Memory)?;
        let mut slot = Slot { number, ..Slot::of(key) };
        if slot.is_long() {
            slot.tail = self.long.len() as u32;
            self.long.push(key);
        }
        self.entries.push(entry);
        self.put(slot);
        if 10 * self.entries.len() > 7 * self.slots.len() {
            let mut larger = Vec::with_capacity(self.slots.len() / 4 * 7);
            prefer_large_pages(larger.spare_capacity_mut());
            larger.resize(self.slots.len() / 4 * 7, Slot::default());
            let old = std::mem::replace(&mut self.slots, larger);
            old.into_iter().filter(|slot| slot.head != 0).for_each(|slot| self.put(slot));
        }
        Ok(number as usize)
    }

    fn put(&mut self, slot: Slot) {
        let at = self.probe(slot, |_| false);
        self.slots[at] = slot;
    }

    /// The memory that is held, with that of the next step of growth if it is near.
    pub fn bytes(&self) -> usize {
        let each = if 3 * self.entries.len() > 2 * self.slots.len() { 44 } else { 16 };
        each * self.slots.len() + self.long.bytes() + size_of::<T>() * self.entries.capacity()
    }
}
