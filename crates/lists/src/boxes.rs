//! The positions of a box: all of them in order, their number, and one at random.

use std::ops::ControlFlow;

use lastmove_rules::{Collection, Item, Shape, least_rotation};
use num_traits::ToPrimitive;

use crate::layout::Layout;

/// A box: the positions whose lists and numbers are no larger than this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The largest absolute value of a number.
    pub max: u64,
    /// The most elements of a list.
    pub length: usize,
}

/// The elements that a part may hold within a box, numbered in ascending order.
struct Alphabet<'a> {
    shape: &'a Shape,
    low: i64,
    members: Option<Vec<i64>>,
    /// How many numbers there are.
    base: u64,
}

impl Alphabet<'_> {
    fn of(shape: &Shape, limits: Limits) -> Alphabet<'_> {
        let max = limits.max.min(1 << 60) as i64;
        let within =
            |n: &num_bigint::BigInt| n.clone().clamp((-max - 1).into(), (max + 1).into()).to_i64();
        let least = if shape.is_heaps { 1 } else { -max };
        let low = shape.low.as_ref().and_then(within).map_or(least, |low| low.max(least));
        let high = shape.high.as_ref().and_then(within).map_or(max, |high| high.min(max));
        let members = shape.members.as_ref().map(|all| {
            all.iter().filter_map(within).filter(|n| (low..=high).contains(n)).collect::<Vec<_>>()
        });
        let base = members.as_ref().map_or((high + 1 - low).max(0) as u64, |all| all.len() as u64);
        Alphabet { shape, low, members, base }
    }

    fn size(&self) -> u64 {
        self.base.saturating_pow(self.shape.arity.unwrap_or(1) as u32)
    }

    /// Appends the words of the part that has these elements.
    fn write(&self, indices: &[u64], words: &mut Vec<i64>) {
        let number = |digit: u64| {
            self.members.as_ref().map_or(self.low + digit as i64, |all| all[digit as usize])
        };
        words.extend(self.shape.collection.map(|_| indices.len() as i64));
        let Some(arity) = self.shape.arity else {
            return words.extend(indices.iter().map(|&own| number(own)));
        };
        for index in indices {
            let digit = |place: usize| index / self.base.saturating_pow(place as u32) % self.base;
            words.extend((0..arity).rev().map(digit).map(number));
        }
    }

    fn lengths(&self, limits: Limits) -> std::ops::RangeInclusive<usize> {
        match self.shape.collection {
            None => 1..=1,
            Some(Collection::Set) => {
                0..=limits.length.min(self.size().try_into().unwrap_or(usize::MAX))
            }
            Some(_) => 0..=if self.base == 0 { 0 } else { limits.length },
        }
    }

    /// Every list of this length, in dictionary order.
    fn each(
        &self,
        length: usize,
        visit: &mut dyn FnMut(&[u64]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let collection = self.shape.collection;
        let gap = u64::from(collection == Some(Collection::Set));
        let is_sorted = matches!(collection, Some(Collection::Set | Collection::Bag));
        let has_room =
            |place: usize, index: u64| index + gap * ((length - 1 - place) as u64) < self.size();
        let mut indices: Vec<u64> = (0..length as u64).map(|place| gap * place).collect();
        if length > 0 && !has_room(0, 0) {
            return ControlFlow::Continue(());
        }
        loop {
            let is_least = || {
                let (front, back) = indices.split_at(least_rotation(&indices));
                back.iter().chain(front).eq(&indices)
            };
            if collection != Some(Collection::Ring) || is_least() {
                visit(&indices)?;
            }
            let Some(place) = (0..length).rfind(|&place| has_room(place, indices[place] + 1))
            else {
                return ControlFlow::Continue(());
            };
            indices[place] += 1;
            for later in place + 1..length {
                indices[later] = match collection {
                    _ if is_sorted => indices[later - 1] + gap,
                    // No element of a least rotation is below its first.
                    Some(Collection::Ring) => indices[0],
                    _ => 0,
                };
            }
        }
    }
}

/// Shows `visit` every value of the parts within a box. Shorter lists come first.
pub fn each_in_box(
    shapes: &[Shape],
    limits: Limits,
    visit: &mut dyn FnMut(&[Item]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let layout = Layout::new(shapes);
    each_in_words(shapes, limits, &mut |words| visit(&layout.items(words)))
}

/// The same, as words.
pub(crate) fn each_in_words(
    shapes: &[Shape],
    limits: Limits,
    visit: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    fn extend(
        alphabets: &[Alphabet],
        limits: Limits,
        words: &mut Vec<i64>,
        visit: &mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [alphabet, others @ ..] = alphabets else { return visit(words) };
        let before = words.len();
        alphabet.lengths(limits).try_for_each(|length| {
            alphabet.each(length, &mut |indices| {
                words.truncate(before);
                alphabet.write(indices, words);
                extend(others, limits, words, visit)
            })
        })
    }
    let alphabets: Vec<Alphabet> = shapes.iter().map(|shape| Alphabet::of(shape, limits)).collect();
    extend(&alphabets, limits, &mut Vec::new(), visit)
}

/// How many positions a box has before `where`. Rings are counted roughly, and never too high.
pub fn size_of_box(shapes: &[Shape], limits: Limits) -> f64 {
    let values = |shape: &Shape| {
        let alphabet = Alphabet::of(shape, limits);
        let size = alphabet.size() as f64;
        let (mut total, mut lists) = (0.0, 1.0);
        for length in 0..=(*alphabet.lengths(limits).end()).min(lastmove_rules::MOST_ELEMENTS) {
            let k = length as f64;
            total +=
                if shape.collection == Some(Collection::Ring) { lists / k.max(1.0) } else { lists };
            lists *= match shape.collection {
                None => return size,
                Some(Collection::Bag) => (size + k) / (k + 1.0),
                Some(Collection::Set) => (size - k) / (k + 1.0),
                Some(_) => size,
            };
        }
        total
    };
    shapes.iter().map(values).product()
}

/// Values of the parts within a box, at random. Many have repeats, or small numbers beside large
/// ones, where the exceptions to a pattern lie. `None` if a part has no value there.
pub fn sample(shapes: &[Shape], limits: Limits, random: &mut fastrand::Rng) -> Option<Vec<Item>> {
    let value = |shape: &Shape| {
        let alphabet = Alphabet::of(shape, limits);
        let (size, lengths) = (alphabet.size(), alphabet.lengths(limits));
        let length = random.usize(lengths.clone()).max(random.usize(lengths));
        if size == 0 {
            return shape.collection.map(|_| Item::List(Vec::new()));
        }
        let (repeats, small) = (random.u8(..3), random.u8(..3));
        let mut indices: Vec<u64> = Vec::new();
        for _ in 0..length {
            indices.push(match random.choice(&indices) {
                Some(&old) if random.u8(..4) < repeats => old,
                _ if random.u8(..4) < small => random.u64(..size.min(3)),
                _ => random.u64(..size),
            });
        }
        let mut words = Vec::new();
        alphabet.write(&indices, &mut words);
        let mut item = Layout::new(std::slice::from_ref(shape)).items(&words).pop()?;
        shape.arrange(&mut item);
        if let (Item::List(elements), Some(Collection::Set)) = (&mut item, shape.collection) {
            elements.dedup();
        }
        Some(item)
    };
    shapes.iter().map(value).collect()
}
