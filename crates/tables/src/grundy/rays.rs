//! Grundy values where every move is a fixed step or a ray that raises no pile.
//!
//! Each line in the direction of a ray keeps the set of values that can be reached along it, as
//! bits. A cell's value is the first bit that is clear in all its lines; the search starts after
//! the longest prefix that one of them has full, and reads 512 bits at a time. Columns are taken
//! in strips so that their sets stay in cache. Time is at most cells x values / 512.

use lastmove_rules::{Error, Game, Standing};

use super::ABSENT;
use crate::Options;
use crate::linear::Shift;
use crate::machine::{Machine, Numbers};
use crate::meter::Meter;
use crate::shape::{PILES, Shape, advance};
use crate::sieve::{LineMap, Plan};
use crate::simd::{self, Block, Kernel, WORDS};
use crate::word::Cuts;

/// The columns of a strip.
const STRIP: i64 = 128;

/// The values that a block holds.
const VALUES: usize = 64 * WORDS;

/// A block of a set, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bits([u64; WORDS]);

/// The lines in one direction.
struct Family {
    step: Vec<i64>,
    /// `None` for lines within a row.
    map: Option<LineMap>,
    /// The number of its first line among those of all families.
    first: usize,
    /// Whether each cell can be reached from the next on its line.
    adjacent: bool,
}

/// How to find the values of one box.
pub(super) struct Rays<'a> {
    machine: Machine<'a>,
    shape: &'a Shape,
    simd: bool,
    families: Vec<Family>,
    /// Steps to cells whose values are looked up, each with the family to whose line they go.
    lookups: Vec<(Vec<i64>, Option<usize>)>,
    lines: usize,
    /// The blocks of one set.
    blocks: usize,
}

/// Takes the first position of some cells of a row, and their values.
pub(super) type Sink<'a> = &'a mut dyn FnMut(&[i64], &[u32], &mut Meter) -> Result<(), Error>;

impl<'a> Rays<'a> {
    /// `None` if the moves are of another shape, or the sets would not fit beside `held` bytes.
    pub fn new(
        game: &'a Game,
        shape: &'a Shape,
        options: &Options,
        held: u128,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Error> {
        let plan = if options.rays { Plan::new(game, shape, options, meter)? } else { None };
        let Some(shifts) = plan.and_then(|plan| plan.shifts()) else { return Ok(None) };
        let machine = Machine::new(game, options)?;
        let (families, lookups, simd) = (Vec::new(), Vec::new(), options.simd);
        let mut rays = Rays { machine, shape, simd, families, lookups, lines: 1, blocks: 0 };
        let Some(moves) = shifts.into_iter().try_fold(0, |sum, shift| Some(sum + rays.add(shift)?))
        else {
            return Ok(None);
        };
        meter.foresee(shape.cells.saturating_mul(20))?;
        // No value passes the number of moves, and the last block must never fill up.
        rays.blocks = moves / VALUES + 1 + usize::from(moves % VALUES == VALUES - 1);
        let table = if rays.lookups.is_empty() { 0 } else { 4 * u128::from(shape.cells) };
        let sets = rays.lines as u128 * (4 + 64 * rays.blocks as u128);
        Ok((moves < 1 << 31 && meter.budget.fits(held + table + sets).is_ok()).then_some(rays))
    }

    /// Takes in a shift, and gives the most moves that it offers a cell.
    fn add(&mut self, Shift { start, step }: Shift) -> Option<usize> {
        let Some(step) = step else {
            self.lookups.push((start, None));
            return Some(1);
        };
        let (last, axis) = (self.shape.corner(), step.len() - 1);
        let moves = step.iter().zip(&last).filter(|c| *c.0 > 0).map(|(c, last)| last / c).min()?;
        let known = self.families.iter().position(|family| family.step == step);
        let index = known.unwrap_or(self.families.len());
        if known.is_none() {
            let in_row = step[..axis].iter().all(|&change| change == 0);
            let map = if in_row { None } else { Some(LineMap::new(&step, &last)?) };
            let width = last[axis] as u64 + 1;
            let within = self.shape.cells / width * width.min(step[axis] as u64);
            let first = self.lines;
            self.lines = first.checked_add(map.as_ref().map_or(within, |map| map.lines) as usize)?;
            self.families.push(Family { step: step.clone(), map, first, adjacent: false });
        }
        if start == step {
            self.families[index].adjacent = true;
        } else {
            self.lookups.push((start, Some(index)));
        }
        Some(moves as usize + 1)
    }

    /// Hands every cell's value to `sink`, in no fixed order.
    pub fn run(&self, meter: &mut Meter, sink: Sink) -> Result<(), Error> {
        let cells = if self.lookups.is_empty() { 0 } else { self.shape.cells as usize };
        let blocks = self.lines * self.blocks;
        let mut sets = Vec::with_capacity(blocks);
        while sets.len() < blocks {
            let more = (blocks - sets.len()).min(1 << 14);
            sets.resize(sets.len() + more, Bits::default());
            meter.spend(20 * more as u64)?;
        }
        let pass = Pass {
            rays: self,
            meter,
            sink,
            sets,
            full: vec![0; self.lines],
            table: vec![0; cells],
            lines: vec![0; self.families.len()],
            loose: Vec::new(),
        };
        simd::run(self.simd, pass)
    }
}

struct Pass<'a, 'b> {
    rays: &'a Rays<'a>,
    meter: &'a mut Meter<'b>,
    sink: Sink<'a>,
    /// The sets of all lines. Line 0 holds the values that fixed steps reach from this cell.
    sets: Vec<Bits>,
    /// For each line, how many of its first blocks are full.
    full: Vec<u32>,
    /// The values so far, if some are looked up.
    table: Vec<u32>,
    /// The current cell's line in each family, and the values in line 0.
    lines: Vec<usize>,
    loose: Vec<u32>,
}

impl Kernel for Pass<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<B: Block>(mut self) -> Result<(), Error> {
        let (rays, last) = (self.rays, self.rays.shape.corner());
        let (axis, machine) = (last.len() - 1, &rays.machine);
        let mut cuts = Cuts::along_last_pile(machine.standings.tests(), axis + 1);
        let (mut cell, mut values) = (vec![0; axis + 1], [0; STRIP as usize]);
        for from in (0..=last[axis]).step_by(STRIP as usize) {
            self.meter.budget.report("tabulating", from as u64, last[axis] as u64 + 1);
            let values = &mut values[..STRIP.min(last[axis] + 1 - from) as usize];
            for row in 0.. {
                cell[axis] = from;
                let mut open = 0u128;
                cuts.each(&mut cell, values.len() as i64, |position, from, to| {
                    let standing = machine.standing(Numbers::Small(position), self.meter)?;
                    let value = if standing == Standing::Absent { ABSENT } else { 0 };
                    values[from as usize..to as usize].fill(value);
                    if standing == Standing::Open {
                        open |= u128::MAX >> (STRIP - (to - from)) << from;
                    }
                    Ok::<(), Error>(())
                })?;
                cell[axis] = from;
                self.fill::<B>(row, &mut cell, open, values)?;
                cell[axis] = from;
                (self.sink)(&cell, values, self.meter)?;
                if !advance(&mut cell[..axis], &[0; PILES], &last) {
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Pass<'_, '_> {
    /// Finds the values of the `open` cells from `cell` on, and records those of all of them.
    #[inline(always)]
    fn fill<B: Block>(
        &mut self,
        row: usize,
        cell: &mut [i64],
        open: u128,
        values: &mut [u32],
    ) -> Result<(), Error> {
        let (rays, axis) = (self.rays, cell.len() - 1);
        let width = rays.shape.max[axis] as usize + 1;
        // Along a row, each family's line goes up by one, and wraps if the lines lie in the row.
        let mut wraps = vec![(usize::MAX, 0); rays.families.len()];
        for ((line, wrap), family) in self.lines.iter_mut().zip(&mut wraps).zip(&rays.families) {
            *line = family.first
                + family.map.as_ref().map_or_else(
                    || {
                        let period = width.min(family.step[axis] as usize);
                        *wrap = (family.first + (row + 1) * period, period);
                        row * period + cell[axis] as usize % period
                    },
                    |map| map.line(cell),
                );
        }
        for (offset, value) in values.iter_mut().enumerate() {
            if !rays.lookups.is_empty() {
                self.look_up(cell);
            }
            let mut work = 20 + 10 * rays.lookups.len();
            if open >> offset & 1 == 1 {
                *value = self.mex::<B>(&mut work);
            }
            for (index, family) in rays.families.iter().enumerate() {
                if family.adjacent && *value != ABSENT {
                    self.insert(self.lines[index], *value);
                }
                let (line, (end, period)) = (&mut self.lines[index], wraps[index]);
                *line = if *line + 1 == end { end - period } else { *line + 1 };
            }
            if !rays.lookups.is_empty() {
                self.table[row * width + cell[axis] as usize] = *value;
                while let Some(loose) = self.loose.pop() {
                    self.sets[loose as usize / VALUES] = Bits::default();
                }
            }
            cell[axis] += 1;
            self.meter.spend(work as u64)?;
        }
        Ok(())
    }

    /// Adds to this cell's lines the values that come within its reach by a longer step.
    fn look_up(&mut self, cell: &[i64]) {
        let mut target = [0; PILES];
        for (step, family) in &self.rays.lookups {
            target.iter_mut().zip(cell).zip(step).for_each(|((t, c), s)| *t = c - s);
            let index = self.rays.shape.index(&target[..cell.len()]);
            match (index.map_or(ABSENT, |index| self.table[index as usize]), family) {
                (ABSENT, _) => {}
                (value, Some(family)) => self.insert(self.lines[*family], value),
                (value, None) => {
                    self.insert(0, value);
                    self.loose.push(value);
                }
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, line: usize, value: u32) {
        let (set, value) = (line * self.rays.blocks, value as usize);
        let word = &mut self.sets[set + value / VALUES].0[value / 64 % WORDS];
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            while self.sets[set + self.full[line] as usize].0 == [u64::MAX; WORDS] {
                self.full[line] += 1;
            }
        }
    }

    #[inline(always)]
    fn mex<B: Block>(&self, work: &mut usize) -> u32 {
        let mut block = self.lines.iter().map(|&line| self.full[line]).max().unwrap_or(0) as usize;
        loop {
            let mut union = B::load(&self.sets[block].0);
            for line in &self.lines {
                union = union.or(B::load(&self.sets[line * self.rays.blocks + block].0));
            }
            *work += 1 + self.lines.len();
            if union.gaps() != 0 {
                let (index, union) = (union.gaps().trailing_zeros(), union.words());
                return (block * VALUES) as u32
                    + 64 * index
                    + union[index as usize].trailing_ones();
            }
            block += 1;
        }
    }
}
