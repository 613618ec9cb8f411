//! The box `0..=max[i]`, with its cells numbered in lexicographic order.

use lastmove_rules::{Diagnostic, Error, Stop};

/// The most piles that a game has.
pub(crate) const PILES: usize = 16;

/// A box of at most 2^62 cells.
#[derive(Clone, Debug)]
pub(crate) struct Cuboid {
    pub max: Vec<u64>,
    pub cells: u64,
}

impl Cuboid {
    pub fn new(piles: usize, max: &[u64]) -> Result<Cuboid, Error> {
        expect_piles(piles, max.len())?;
        let cells = max.iter().try_fold(1u64, |cells, max| cells.checked_mul(max.checked_add(1)?));
        let cells = cells.filter(|&cells| cells <= 1 << 62).ok_or(Stop::Memory)?;
        Ok(Cuboid { max: max.to_vec(), cells })
    }

    /// The number of a position, if it lies in the box.
    #[inline]
    pub fn index(&self, position: &[i64]) -> Option<u64> {
        self.index_of(position.iter().map(|&pile| pile as u64))
    }

    /// As [`Cuboid::index`], for a position that comes from outside the crate.
    #[inline]
    pub fn find(&self, position: &[u64]) -> Option<u64> {
        (position.len() == self.max.len()).then(|| self.index_of(position.iter().copied()))?
    }

    #[inline]
    fn index_of(&self, position: impl Iterator<Item = u64>) -> Option<u64> {
        position
            .zip(&self.max)
            .try_fold(0, |index, (pile, &max)| (pile <= max).then(|| index * (max + 1) + pile))
    }

    /// Writes out the position with this number.
    pub fn position(&self, mut index: u64, position: &mut [u64]) {
        for (pile, max) in position.iter_mut().zip(&self.max).skip(1).rev() {
            *pile = index % (max + 1);
            index /= max + 1;
        }
        position[0] = index;
    }

    /// The far corner of the least box that holds the first `cells` cells, if there are any.
    pub fn around_first(&self, cells: usize) -> Option<Vec<u64>> {
        let mut max = self.max.clone();
        self.position(cells.checked_sub(1)? as u64, &mut max);
        let full = max.iter().position(|&pile| pile > 0).map_or(max.len(), |first| first + 1);
        max[full..].copy_from_slice(&self.max[full..]);
        Some(max)
    }

    /// A box of like proportions, with about so many cells.
    pub fn shrunk(&self, cells: u64) -> Cuboid {
        let long = self.max.iter().filter(|&&max| max >= 4).count().max(1);
        let scale = (cells as f64 / self.cells as f64).powf(1.0 / long as f64).min(1.0);
        let side = |&max: &u64| (((max + 1) as f64 * scale) as u64).max(4).min(max + 1) - 1;
        let max: Vec<u64> = self.max.iter().map(side).collect();
        Cuboid { cells: max.iter().map(|max| max + 1).product(), max }
    }

    /// The far corner.
    pub fn corner(&self) -> Vec<i64> {
        self.max.iter().map(|&max| max as i64).collect()
    }

    /// Visits every cell in order, with its number.
    pub fn each<E>(&self, mut visit: impl FnMut(usize, &[i64]) -> Result<(), E>) -> Result<(), E> {
        let (low, high) = ([0; PILES], self.corner());
        let mut position = vec![0; high.len()];
        for index in 0..self.cells as usize {
            visit(index, &position)?;
            advance(&mut position, &low, &high);
        }
        Ok(())
    }
}

/// How far a table came before a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partial {
    /// The limit.
    pub stop: Stop,
    /// The far corner of the part of the box that was worked on. Some of it may be unsettled.
    pub max: Vec<u64>,
}

impl Partial {
    /// Nothing for work that was finished. A limit is still an error if `max` finds nothing done.
    pub(crate) fn after(
        result: Result<(), Error>,
        max: impl FnOnce() -> Option<Vec<u64>>,
    ) -> Result<Option<Partial>, Error> {
        match result {
            Err(Error::Stopped(stop)) => Ok(Some(Partial { stop, max: max().ok_or(stop)? })),
            result => result.map(|()| None),
        }
    }

    /// The result of work that is of use only if it was finished.
    pub(crate) fn refuse<T>((whole, partial): (T, Option<Partial>)) -> Result<T, Error> {
        partial.map_or(Ok(whole), |partial| Err(partial.stop.into()))
    }
}

/// Steps to the next point of a box in lexicographic order. After the last it gives false.
#[inline]
pub(crate) fn advance(point: &mut [i64], low: &[i64], high: &[i64]) -> bool {
    for i in (0..point.len()).rev() {
        if point[i] < high[i] {
            point[i] += 1;
            return true;
        }
        point[i] = low[i];
    }
    false
}

/// Fails unless there is one number for each pile.
pub(crate) fn expect_piles(piles: usize, given: usize) -> Result<(), Error> {
    if piles == given {
        return Ok(());
    }
    let message = format!("expected one number for each pile, {piles} in all, but got {given}");
    Err(Diagnostic::new(message).into())
}
