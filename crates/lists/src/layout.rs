//! A position as a run of machine words, and as a packed key.
//!
//! The parts follow one another. A list is its length and then its elements, and a tuple is its
//! members.

use std::ops::Range;

use lastmove_rules::{Collection, Item, Shape, least_rotation};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

/// A word from here up is the index of a number that is too large for a word.
pub(crate) const LARGE: i64 = 1 << 62;

/// A [`Shape`] in words.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub collection: Option<Collection>,
    /// The words of an element.
    pub width: usize,
    pub is_tuple: bool,
    pub is_heaps: bool,
    low: i64,
    high: i64,
    pub members: Option<Vec<i64>>,
}

impl Part {
    fn of(shape: &Shape) -> Part {
        let word =
            |n: &BigInt| n.to_i64().unwrap_or(if *n < BigInt::ZERO { -LARGE } else { LARGE });
        Part {
            collection: shape.collection,
            width: shape.arity.unwrap_or(1),
            is_tuple: shape.arity.is_some(),
            is_heaps: shape.is_heaps,
            low: shape.low.as_ref().map_or(i64::MIN, word),
            high: shape.high.as_ref().map_or(i64::MAX, word),
            members: shape.members.as_ref().map(|all| all.iter().map(word).collect()),
        }
    }

    /// The members of an element, if it is a tuple.
    pub fn arity(&self) -> Option<usize> {
        self.is_tuple.then_some(self.width)
    }

    /// The ends of its range, for the numbers that are smaller than `limit`.
    pub fn bounds(&self, limit: i64) -> (i64, i64) {
        (self.low.max(1 - limit), self.high.min(limit - 1))
    }

    /// Drops the repeats of sorted elements, and gives the words that are left.
    pub fn merge(&self, elements: &mut [i64]) -> usize {
        let mut kept = 0;
        for from in (0..elements.len()).step_by(self.width) {
            if kept == 0 || elements[kept - self.width..kept] != elements[from..from + self.width] {
                elements.copy_within(from..from + self.width, kept);
                kept += self.width;
            }
        }
        kept
    }

    pub fn allows(&self, number: i64) -> bool {
        (self.low..=self.high).contains(&number)
            && self.members.as_ref().is_none_or(|all| all.contains(&number))
    }

    /// Puts the elements in the order in which the list is read. Says whether a set has a repeat.
    pub fn arrange(&self, elements: &mut [i64]) -> bool {
        match self.width {
            1 => self.arrange_each(elements),
            2 => self.arrange_each(elements.as_chunks_mut::<2>().0),
            _ => self.arrange_each(elements.as_chunks_mut::<3>().0),
        }
    }

    fn arrange_each<T: Ord>(&self, elements: &mut [T]) -> bool {
        match self.collection {
            Some(Collection::Bag | Collection::Set) => elements.sort_unstable(),
            Some(Collection::Ring) => elements.rotate_left(least_rotation(elements)),
            _ => {}
        }
        self.collection == Some(Collection::Set) && elements.windows(2).any(|two| two[0] == two[1])
    }

    /// Where the elements are of this part, if it begins at `from`.
    pub fn elements(&self, words: &[i64], from: usize) -> Range<usize> {
        match self.collection {
            None => from..from + self.width,
            Some(_) => from + 1..from + 1 + words[from] as usize * self.width,
        }
    }
}

/// Where the elements of each part are.
pub(crate) fn spans<'a>(
    parts: &'a [Part],
    words: &'a [i64],
) -> impl Iterator<Item = (&'a Part, Range<usize>)> {
    parts.iter().scan(0, move |from, part| {
        let span = part.elements(words, *from);
        *from = span.end;
        Some((part, span))
    })
}

/// Turns positions into words and back.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub parts: Vec<Part>,
    large: Vec<BigInt>,
    indices: FxHashMap<BigInt, usize>,
    /// The bytes of the large numbers.
    pub bytes: u64,
}

impl Layout {
    pub fn new(shapes: &[Shape]) -> Layout {
        let parts = shapes.iter().map(Part::of).collect();
        Layout { parts, large: Vec::new(), indices: FxHashMap::default(), bytes: 0 }
    }

    fn word(&mut self, number: &BigInt) -> i64 {
        number.to_i64().filter(|&n| -LARGE < n && n < LARGE).unwrap_or_else(|| {
            let index = self.indices.entry(number.clone()).or_insert_with(|| {
                self.bytes += 128 + number.bits() / 4;
                self.large.push(number.clone());
                self.large.len() - 1
            });
            LARGE + *index as i64
        })
    }

    fn number(&self, word: i64) -> BigInt {
        if word < LARGE { word.into() } else { self.large[(word - LARGE) as usize].clone() }
    }

    pub fn words(&mut self, position: &[Item]) -> Vec<i64> {
        let mut words = Vec::new();
        for item in position {
            if let Item::List(elements) = item {
                words.push(elements.len() as i64);
            }
            words.extend(item.numbers().map(|number| self.word(number)));
        }
        words
    }

    pub fn items(&self, words: &[i64]) -> Vec<Item> {
        let item = |(part, span): (&Part, Range<usize>)| {
            let element = |words: &[i64]| match part.is_tuple {
                true => Item::Tuple(words.iter().map(|&word| self.number(word)).collect()),
                false => Item::Number(self.number(words[0])),
            };
            match part.collection {
                Some(_) => Item::List(words[span].chunks(part.width).map(element).collect()),
                None => element(&words[span]),
            }
        };
        spans(&self.parts, words).map(item).collect()
    }

    /// A measure of size under each value of which there are finitely many positions.
    pub fn weight(&self, words: &[i64]) -> f64 {
        let size = |&word: &i64| match word < LARGE {
            true => word.abs() as f64,
            false => self.number(word).to_f64().map_or(f64::INFINITY, f64::abs),
        };
        words.iter().map(size).sum()
    }
}

/// Appends the words to `key`: a byte that tells their width and whether they have signs, the words
/// in that many bits each, and a closing 1 bit.
#[inline]
pub(crate) fn pack(words: &[i64], key: &mut Vec<u8>) {
    let is_signed = words.iter().fold(0, |all, word| all | word) < 0;
    let natural = |&word: &i64| if is_signed { (word << 1) ^ (word >> 63) } else { word } as u64;
    let width = words.iter().map(natural).fold(1, |all, own| all | own).ilog2() + 1;
    let (mut bits, mut used) = (u128::from(width << 1 | u32::from(is_signed)), 8);
    for word in words {
        bits |= u128::from(natural(word)) << used;
        used += width;
        if used >= 64 {
            key.extend_from_slice(&(bits as u64).to_le_bytes());
            (bits, used) = (bits >> 64, used - 64);
        }
    }
    key.extend_from_slice(&(bits as u64 | 1 << used).to_le_bytes());
    key.truncate(key.len() - 7 + used as usize / 8);
}

/// The bytes that [`pack`] would append, as a number, if they are at most eight.
#[inline]
pub(crate) fn packed(words: &[i64]) -> Option<u64> {
    let width = (words.iter().fold(1, |all, word| all | word) as u64).ilog2() + 1;
    (width as usize * words.len() < 56).then_some(())?;
    Some(
        words.iter().rfold(1, |bits, &word| bits << width | word as u64) << 8
            | u64::from(width << 1),
    )
}

/// Makes `words` what was packed in `key`.
pub(crate) fn unpack(key: &[u8], words: &mut Vec<i64>) {
    words.clear();
    let [head, bytes @ ..] = key else { return };
    let (width, is_signed) = (u32::from(head >> 1), head & 1 == 1);
    let (mut bits, mut held) = (0u128, 0);
    for (place, &byte) in bytes.iter().enumerate() {
        bits |= u128::from(byte) << held;
        held += if place + 1 == bytes.len() { byte.ilog2() } else { 8 };
        while held >= width {
            let own = bits as u64 & u64::MAX >> (64 - width);
            words.push(if is_signed {
                (own >> 1) as i64 ^ -((own & 1) as i64)
            } else {
                own as i64
            });
            (bits, held) = (bits >> width, held - width);
        }
    }
}
