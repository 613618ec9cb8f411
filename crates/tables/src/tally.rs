//! Counts the outcomes in a table of codes, many cells at a time.

use std::cmp::Reverse;
use std::ops::Range;

use lastmove_rules::{Error, Meter, Outcome};

use crate::count::Query;
use crate::cuboid::{PILES, advance};
use crate::graph::Code;
use crate::word::Cuts;
use crate::{Counts, Table};

/// The cells that are counted together.
const BLOCK: usize = 1 << 13;

/// The cells that have one pair of codes.
struct Class {
    pair: (Code, Code),
    outcome: Option<Outcome>,
    count: u64,
}

struct Tally<'a> {
    table: &'a Table,
    codes: [&'a [Code]; 2],
    /// The commonest first.
    classes: Vec<Class>,
}

/// Adds the cells that the query asks for.
pub(crate) fn count_table(
    table: &Table,
    query: &mut Query,
    counts: &mut Counts,
    meter: &Meter,
) -> Result<(), Error> {
    let Some(codes) = table.codes() else { return Ok(()) };
    let mut tally = Tally { table, codes, classes: Vec::new() };
    if query.filter.is_none() && query.low.iter().all(|&low| low == 0) {
        tally.add(0..codes[0].len(), query, meter)?;
    } else {
        tally.add_rows(query, meter)?;
    }
    for Class { outcome, count, .. } in
        tally.classes.into_iter().filter(|own| own.pair.0 != Code::ABSENT)
    {
        *outcome.map_or(&mut counts.unsettled, |own| &mut counts.outcomes[own as usize]) += count;
    }
    Ok(())
}

impl Tally<'_> {
    /// Adds each stretch of a row that passes the filter.
    fn add_rows(&mut self, query: &mut Query, meter: &Meter) -> Result<(), Error> {
        let (low, high, axis) = (query.low.clone(), query.high.clone(), query.low.len() - 1);
        let mut cuts = Cuts::along_last_pile(query.filter.iter().map(|own| &own.1), axis + 1);
        let (mut cell, position) = (low.clone(), &mut [0; PILES][..=axis]);
        loop {
            cell[axis] = low[axis];
            cuts.each(&mut cell, high[axis] - low[axis] + 1, |first, from, to| {
                let index = self.table.cuboid.index(first).unwrap_or_default() as usize;
                let cells = index..index + (to - from) as usize;
                // The filter is never tried where no position exists.
                let Some(start) =
                    self.codes[0][cells.clone()].iter().position(|&code| code != Code::ABSENT)
                else {
                    return Ok(meter.spend(10 + cells.len())?);
                };
                position.iter_mut().zip(first).for_each(|(pile, &value)| *pile = value as u64);
                position[axis] += start as u64;
                if query.admits(position, meter)? { self.add(cells, query, meter) } else { Ok(()) }
            })?;
            if !advance(&mut cell[..axis], &low, &high) {
                return Ok(());
            }
        }
    }

    fn add(&mut self, cells: Range<usize>, query: &mut Query, meter: &Meter) -> Result<(), Error> {
        let position = &mut [0; PILES][..query.low.len()];
        for first in cells.clone().step_by(BLOCK) {
            let [left, right] = self.codes.map(|codes| &codes[first..cells.end.min(first + BLOCK)]);
            let pairs = || (first as u64..).zip(left.iter().copied().zip(right.iter().copied()));
            let (mut rest, mut index) = (left.len(), 0);
            meter.spend(10 + rest / 4)?;
            while rest > 0 {
                if index == self.classes.len() {
                    let is_new =
                        |own: &(u64, _)| self.classes.iter().all(|class| class.pair != own.1);
                    let Some((cell, pair)) = pairs().find(is_new) else { break };
                    self.table.cuboid.position(cell, position);
                    self.classes.push(Class {
                        pair,
                        outcome: self.table.outcome(position),
                        count: 0,
                    });
                }
                let class = &mut self.classes[index];
                let count = occurrences(left, right, class.pair);
                (class.count, rest, index) = (class.count + count as u64, rest - count, index + 1);
                if class.outcome == Some(Outcome::P) && query.sum.is_some() {
                    for (cell, _) in pairs().filter(|own| own.1 == class.pair) {
                        self.table.cuboid.position(cell, position);
                        query.add(position, meter)?;
                    }
                }
            }
            self.classes.sort_by_key(|class| Reverse(class.count));
        }
        Ok(())
    }
}

/// How many cells have this pair of codes. Sums of bytes are vectorised well.
fn occurrences(left: &[Code], right: &[Code], (own, other): (Code, Code)) -> usize {
    let count = |(left, right): (&[Code], &[Code])| {
        left.iter().zip(right).map(|(&x, &y)| u8::from((x == own) & (y == other))).sum::<u8>()
            as usize
    };
    left.chunks(224).zip(right.chunks(224)).map(count).sum()
}
