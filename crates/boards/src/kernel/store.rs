//! Parts as single words.
//!
//! A part is a rectangle of cell codes: the first bit of every code, row by row, then the second, and
//! so on, closed by a 1 bit. If that fits in 56 bits the word holds it; otherwise the word is an index
//! into a store. Of the images under the rules' symmetries, the one kept has the most columns, and
//! then the least bits.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use itertools::Itertools;
use lastmove_rules::{Error, Meter, Player, Verdict};
use rustc_hash::FxBuildHasher;

use crate::ruleset::Isometry;

/// The bits of a word that hold cells.
pub(super) const INLINE_BITS: usize = 56;
const NEGATED: u64 = 1 << 62;
const STORED: u64 = 1 << 63;
const VERDICTS: [Verdict; 5] = [
    Verdict::Next,
    Verdict::Previous,
    Verdict::Wins(Player::Left),
    Verdict::Wins(Player::Right),
    Verdict::Draw,
];

/// An independent part of a position, or a whole position where the rules do not split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Part(u64);

impl Part {
    /// A rectangle of packed cells, with its closing bit.
    pub(super) fn inline(bits: u64, columns: usize) -> Part {
        Part(bits | (columns as u64) << INLINE_BITS)
    }

    /// The packed cells and the number of columns, if the word holds them.
    pub(super) fn as_inline(self) -> Option<(u64, usize)> {
        let columns = (self.0 >> INLINE_BITS & 63) as usize;
        (self.0 & STORED == 0).then_some((self.0 & ((1 << INLINE_BITS) - 1), columns))
    }

    /// Any position in which the game has ended so.
    pub(super) fn ended(verdict: Verdict) -> Part {
        Part(VERDICTS.iter().take_while(|&&other| other != verdict).count() as u64)
    }

    pub fn verdict(self) -> Option<Verdict> {
        VERDICTS.get(usize::try_from(self.0).ok()?).copied()
    }

    /// The part in 48 bits that are not all 0, if it is small enough.
    #[inline]
    pub fn short_key(self) -> Option<u64> {
        let key = self.0.rotate_left(64 - INLINE_BITS as u32);
        let is_short = key >> 50 == 0 && self.0 & (STORED | NEGATED) == 0 && key != 0;
        is_short.then_some(key >> 8 << 6 | key & 63)
    }

    /// A word that tells parts apart, and that other stores mostly give it too.
    pub fn name(self) -> u64 {
        self.0
    }

    pub fn is_negated(self) -> bool {
        self.0 & NEGATED != 0
    }

    /// The part, or its negative: whichever is not marked as one.
    pub fn plain(self) -> Part {
        Part(self.0 & !NEGATED)
    }

    /// The part with the players' roles exchanged, if `negate`.
    pub fn negated_if(self, negate: bool) -> Part {
        Part(self.0 ^ if negate { NEGATED } else { 0 })
    }
}

/// A rectangle of cell codes. Code 0 is a cell that is not there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    pub rows: usize,
    pub columns: usize,
    pub codes: Vec<u32>,
}

/// The parts that do not fit in a word.
#[derive(Debug)]
pub(super) struct Store {
    /// The bits in a cell's code.
    width: usize,
    symmetries: Vec<(Isometry, bool)>,
    /// Each code with two symbols exchanged, if that negates the game.
    recoloured: Option<Vec<u32>>,
    /// For each part, a header of its rows and columns, and then its cells.
    words: Vec<u64>,
    index: HashTable<usize>,
    images: [Vec<u64>; 2],
}

impl Store {
    pub fn new(
        width: usize,
        symmetries: Vec<(Isometry, bool)>,
        recoloured: Option<Vec<u32>>,
    ) -> Store {
        Store {
            width,
            symmetries,
            recoloured,
            words: Vec::new(),
            index: HashTable::new(),
            images: [vec![], vec![]],
        }
    }

    pub fn bytes(&self) -> usize {
        self.words.capacity() * 8 + self.index.capacity() * 10
    }

    /// The part of this size with these cells, each a row, a column and a code. The flag says
    /// whether it is its own negative.
    pub fn pack(
        &mut self,
        size: (usize, usize),
        cells: &[(usize, usize, u32)],
        meter: &Meter,
    ) -> Result<(Part, bool), Error> {
        let bits = size.0 * size.1 * self.width;
        meter.spend(1 + self.symmetries.len() * (cells.len() + bits / 64) / 32)?;
        let widest = self.symmetries.iter().map(|(turn, _)| turn.size(size).1).max().unwrap_or(0);
        let [best, image] = &mut self.images;
        let (mut negated, mut is_own_negative) = (None, false);
        let colours = [None].into_iter().chain(self.recoloured.as_ref().map(Some));
        let turns = self.symmetries.iter().filter(|(turn, _)| turn.size(size).1 == widest);
        for (&(turn, negates), codes) in turns.cartesian_product(colours) {
            let negates = negates != codes.is_some();
            image.clear();
            image.resize(bits / 64 + 2, 0);
            image[0] = (turn.size(size).0 as u64) << 32 | widest as u64;
            for &(row, column, code) in cells {
                let (row, column) = turn.cell((row, column), size);
                for bit in super::ones(codes.map_or(code, |codes| codes[code as usize]).into()) {
                    let at = bit as usize * size.0 * size.1 + row * widest + column;
                    image[1 + at / 64] |= 1 << (at % 64);
                }
            }
            if negated.is_none() || image < best {
                std::mem::swap(best, image);
                (negated, is_own_negative) = (Some(negates), false);
            } else if image == best {
                is_own_negative |= negated != Some(negates);
            }
        }
        let part = if bits < INLINE_BITS {
            Part::inline(best[1] | 1 << bits, widest)
        } else {
            self.intern(meter)?
        };
        Ok((part.negated_if(negated == Some(true) && !is_own_negative), is_own_negative))
    }

    /// Stores the best image.
    fn intern(&mut self, meter: &Meter) -> Result<Part, Error> {
        let (image, width) = (&self.images[0][..], self.width);
        let hash = FxBuildHasher.hash_one(image);
        if let Some(&at) = self.index.find(hash, |&at| self.words[at..].starts_with(image)) {
            return Ok(Part(STORED | at as u64));
        }
        let at = self.words.len();
        if at + image.len() > self.words.capacity() {
            meter.fits(16 * (at + image.len()))?;
        }
        self.words.extend(image);
        let words = &self.words;
        self.index.insert_unique(hash, at, |&at| {
            let (rows, columns) = size_of_header(words[at]);
            FxBuildHasher.hash_one(&words[at..at + rows * columns * width / 64 + 2])
        });
        Ok(Part(STORED | at as u64))
    }

    /// A hash of a part's cells, whatever its sign and whichever store holds it.
    #[inline]
    pub fn hash(&self, part: Part) -> u128 {
        let at = (part.0 & !(STORED | NEGATED)) as usize;
        if part.0 & STORED == 0 {
            return hash_of(&[part.plain().0]);
        }
        let (rows, columns) = size_of_header(self.words[at]);
        hash_of(&self.words[at..at + rows * columns * self.width / 64 + 2])
    }

    /// The cells of a part, whatever its sign.
    pub fn unpack(&self, part: Part) -> Cells {
        let word;
        let ((rows, columns), words) = if let Some((bits, columns)) = part.as_inline() {
            word = [bits];
            ((bits.ilog2() as usize / self.width / columns, columns), &word[..])
        } else {
            let at = (part.0 & !(STORED | NEGATED)) as usize;
            (size_of_header(self.words[at]), &self.words[at + 1..])
        };
        let code = |cell: usize| {
            let places = (0..self.width).rev().map(|bit| bit * rows * columns + cell);
            places.fold(0, |code, at| code << 1 | (words[at / 64] >> (at % 64) & 1) as u32)
        };
        Cells { rows, columns, codes: (0..rows * columns).map(code).collect() }
    }
}

#[inline]
pub(crate) fn hash_of(words: &[u64]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(words))
}

fn size_of_header(header: u64) -> (usize, usize) {
    ((header >> 32) as usize, header as u32 as usize)
}
