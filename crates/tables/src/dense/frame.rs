//! The entries of a box that may grow, and the order in which its cells are swept.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use bytemuck::Zeroable;
use lastmove_jit::Width;
use lastmove_rules::{Fate, Meter, Stop};

use super::planes::Planes;
use crate::cuboid::{Cuboid, PILES, advance};
use crate::depth;
use crate::graph::Code;

/// An entry of Grundy values is a [`Code`], or else this plus the value.
pub(super) const VALUES: u32 = 16;

/// What is known of a state. Entries start at [`Code::FRESH`], and threads may share them.
pub(super) trait Entry: Zeroable + Sync + Sized {
    type Plain: Copy;
    const WIDTH: Width;
    const IS_GRUNDY: bool;

    fn get(&self) -> u32;
    fn put(&self, code: u32);
    fn plain(code: u32) -> Self::Plain;
    fn into_code(self) -> u32;

    /// The code of a position at which the game has ended so.
    fn ended(fate: Fate) -> u32 {
        if Self::IS_GRUNDY { VALUES } else { Code::of(fate).number() }
    }
}

impl Entry for AtomicU8 {
    type Plain = Code;
    const WIDTH: Width = Width::Byte;
    const IS_GRUNDY: bool = false;

    fn get(&self) -> u32 {
        self.load(Relaxed).into()
    }

    fn put(&self, code: u32) {
        self.store(code as u8, Relaxed);
    }

    fn plain(code: u32) -> Code {
        Code(code as u8)
    }

    fn into_code(self) -> u32 {
        self.into_inner().into()
    }
}

impl Entry for AtomicU32 {
    type Plain = u32;
    const WIDTH: Width = Width::Half;
    const IS_GRUNDY: bool = true;

    fn get(&self) -> u32 {
        self.load(Relaxed)
    }

    fn put(&self, code: u32) {
        self.store(code, Relaxed);
    }

    fn plain(code: u32) -> u32 {
        let other = if code == Code::ABSENT.number() { depth::ABSENT } else { depth::FRESH };
        code.checked_sub(VALUES).unwrap_or(other)
    }

    fn into_code(self) -> u32 {
        self.into_inner()
    }
}

/// A cell, by its piles. The one along its row may have run past the row's end.
pub(super) type Row = [i64; PILES];

/// A pile as a coordinate of the sweep.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub pile: usize,
    /// 1 if it is swept upwards, and -1 if downwards.
    pub step: i64,
}

pub(super) struct Frame<E> {
    /// The slowest first. The last runs along the rows.
    pub axes: Vec<Axis>,
    /// For each pile: its largest value in the box and in the frame, and its step in the entries.
    wanted: Vec<i64>,
    pub max: Vec<i64>,
    pub strides: Vec<i64>,
    pub cells: usize,
    pub planes: usize,
    /// One plane after another. The pages that are never touched take no memory.
    pub entries: Box<[E]>,
}

impl<E: Entry> Frame<E> {
    pub fn new(planes: &Planes, cuboid: &Cuboid, meter: &Meter) -> Option<Self> {
        Frame::sized(
            planes.axes.clone(),
            cuboid.corner(),
            cuboid.corner(),
            planes.all.len(),
            0,
            meter,
        )
    }

    fn sized(
        axes: Vec<Axis>,
        wanted: Vec<i64>,
        max: Vec<i64>,
        planes: usize,
        held: usize,
        meter: &Meter,
    ) -> Option<Self> {
        let (mut strides, mut cells) = (vec![0; max.len()], 1i64);
        for axis in axes.iter().rev() {
            strides[axis.pile] = cells;
            cells = cells
                .checked_mul(max[axis.pile].checked_add(1)?)
                .filter(|&cells| cells < 1 << 48)?;
        }
        let cells = usize::try_from(cells).ok()?;
        let states = cells.checked_mul(planes)?;
        meter.fits(states as u128 * size_of::<E>() as u128 + held as u128).ok()?;
        let entries = bytemuck::try_zeroed_slice_box(states).ok()?;
        Some(Frame { axes, wanted, max, strides, cells, planes, entries })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries)
    }

    /// A frame that reaches as far as `needed`, with what is decided in this one. Nothing if it
    /// would be out of proportion to the box.
    pub fn grown(&self, needed: &[i64], meter: &Meter) -> Result<Option<Self>, Stop> {
        let side = |((&max, &wanted), &needed): ((&i64, &i64), &i64)| match needed > max {
            true => needed.max(max + (wanted + 1).max(max / 2)),
            false => max,
        };
        let max: Vec<i64> = self.max.iter().zip(&self.wanted).zip(needed).map(side).collect();
        let size = |max: &[i64]| max.iter().map(|&max| max as f64 + 1.0).product::<f64>();
        let floor = if meter.left().is_some() { 1 << 11 } else { 1 << 16 };
        if size(&max) > 40.0 * size(&self.wanted) + f64::from(floor) {
            return Ok(None);
        }
        let (axes, wanted) = (self.axes.clone(), self.wanted.clone());
        let Some(larger) = Self::sized(axes, wanted, max, self.planes, self.bytes(), meter) else {
            return Ok(None);
        };
        let width = self.max[self.along().pile] as usize + 1;
        for (row, entries) in self.entries.chunks(width).enumerate() {
            meter.spend(10 + width / 2)?;
            let (plane, first) = self.state(row * width);
            let copies = &larger.entries[plane * larger.cells + larger.index(&first)..];
            for (own, copy) in entries.iter().zip(copies).filter(|(own, _)| is_decided(own.get())) {
                copy.put(own.get());
            }
        }
        Ok(Some(larger))
    }

    /// The first planes of the box, in lexicographic order.
    pub fn into_box(self, planes: usize) -> Vec<E::Plain> {
        if self.max == self.wanted && self.axes.iter().is_sorted_by_key(|axis| axis.pile) {
            let mut entries = Vec::from(self.entries);
            entries.truncate(planes * self.cells);
            entries.shrink_to_fit();
            return entries.into_iter().map(|entry| E::plain(entry.into_code())).collect();
        }
        let last = self.max.len() - 1;
        let (width, stride) = (self.wanted[last] as usize + 1, self.strides[last] as usize);
        let cells: i64 = self.wanted.iter().map(|max| max + 1).product();
        let mut all = Vec::with_capacity(planes * cells as usize);
        for plane in self.entries.chunks(self.cells).take(planes) {
            let mut first = [0; PILES];
            loop {
                let row = &plane[self.index(&first)..];
                all.extend((0..width).map(|cell| E::plain(row[cell * stride].get())));
                if !advance(&mut first[..last], &[0; PILES], &self.wanted) {
                    break;
                }
            }
        }
        all
    }

    #[inline]
    pub fn index(&self, cell: &[i64]) -> usize {
        cell.iter().zip(&self.strides).map(|(pile, stride)| pile * stride).sum::<i64>() as usize
    }

    #[inline]
    pub fn is_decided(&self, state: u64) -> bool {
        is_decided(self.entries[state as usize].get())
    }

    /// The plane and the cell of a state.
    #[inline]
    pub fn state(&self, state: usize) -> (usize, Row) {
        let plane = if state < self.cells { 0 } else { state / self.cells };
        let (mut rest, mut cell) = ((state - plane * self.cells) as u64, [0; PILES]);
        for axis in &self.axes[..self.axes.len() - 1] {
            let stride = self.strides[axis.pile] as u64;
            (cell[axis.pile], rest) = ((rest / stride) as i64, rest % stride);
        }
        cell[self.along().pile] = rest as i64;
        (plane, cell)
    }

    #[inline]
    pub fn along(&self) -> Axis {
        self.axes[self.axes.len() - 1]
    }

    /// The values that the sweep gives a pile: its first and its last. Nothing in the box waits for
    /// later values of the slowest one, unless a search finds that it does.
    #[inline]
    fn ends(&self, Axis { pile, step }: Axis) -> (i64, i64) {
        match step {
            1 if pile == self.axes[0].pile => (0, self.wanted[pile]),
            1 => (0, self.max[pile]),
            _ => (self.max[pile], 0),
        }
    }

    pub fn first_row(&self) -> Row {
        let mut cell = [0; PILES];
        self.axes.iter().for_each(|&axis| cell[axis.pile] = self.ends(axis).0);
        cell
    }

    /// Goes to the start of the next row. After the last it gives false.
    #[inline]
    pub fn next_row(&self, cell: &mut Row) -> bool {
        cell[self.along().pile] = self.ends(self.along()).0;
        for &axis in self.axes.iter().rev().skip(1) {
            let (first, last) = self.ends(axis);
            if cell[axis.pile] != last {
                cell[axis.pile] += axis.step;
                return true;
            }
            cell[axis.pile] = first;
        }
        false
    }

    /// How many values of an axis are still to come, with that of this cell.
    #[inline]
    pub fn left(&self, cell: &Row, axis: Axis) -> i64 {
        (self.ends(axis).1 - cell[axis.pile]) * axis.step + 1
    }

    /// How many cells of the row to take next, unless it has ended.
    #[inline]
    pub fn chunk(&self, cell: &Row, most: i64) -> Option<i64> {
        Some(self.left(cell, self.along()).min(most)).filter(|&count| count > 0)
    }

    #[inline]
    pub fn step(&self, cell: &mut Row, cells: i64) {
        cell[self.along().pile] += cells * self.along().step;
    }

    pub fn is_wanted(&self, cell: &Row) -> bool {
        cell.iter().zip(&self.wanted).all(|(pile, wanted)| pile <= wanted)
    }

    /// From a cell outside the box, goes to the next one of its row that is inside, or past the end.
    pub fn skip_unwanted(&self, cell: &mut Row) {
        let Axis { pile, step } = self.along();
        cell[pile] = self.wanted[pile];
        if step > 0 || !self.is_wanted(cell) {
            cell[pile] = self.ends(self.along()).1 + step;
        }
    }

    /// Goes on along the row, past the cells of which all is known.
    pub fn skip_decided(&self, cell: &mut Row) {
        let (first, step) = (self.index(cell) as i64, self.along().step);
        let is_done = |offset: &i64| {
            let cell = (first + offset * step) as usize;
            (0..self.planes).all(|plane| is_decided(self.entries[plane * self.cells + cell].get()))
        };
        self.step(cell, (0..self.left(cell, self.along())).take_while(is_done).count() as i64);
    }

    /// How many cells the sweep has before this one, and how many in all.
    pub fn progress(&self, cell: &Row) -> (u64, u64) {
        self.axes.iter().fold((0, 1), |(done, all), &axis| {
            let (first, last) = self.ends(axis);
            let side = first.abs_diff(last) + 1;
            (done * side + first.abs_diff(cell[axis.pile]), all * side)
        })
    }

    /// The far corner of a part of the box that lies before this cell, if there is one. A pile that
    /// is swept downwards has no such part, and is given whole.
    pub fn passed(&self, cell: &Row) -> Option<Vec<u64>> {
        let mut max = self.wanted.clone();
        for &axis in &self.axes {
            let is_begun = cell[axis.pile] != self.ends(axis).0;
            if axis.step > 0 {
                max[axis.pile] = (cell[axis.pile] - i64::from(is_begun)).min(max[axis.pile]);
            }
            if is_begun {
                return Some(max.iter().map(|&max| max as u64).collect());
            }
        }
        None
    }
}

#[inline]
pub(super) fn is_decided(code: u32) -> bool {
    code >= Code::DRAW.number()
}
