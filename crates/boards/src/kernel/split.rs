//! Splitting a position into independent parts.
//!
//! Two cells that can change belong to one part if a live placement, of a move or of a forbidden
//! pattern, covers both. A part also keeps the unchanging cells that its placements read, and these
//! may be in several parts. So each move of any reachable position lies in one part and is allowed
//! or not by that part alone. The cost is nearly linear in the cells of the live placements.

use lastmove_rules::{Error, Meter};

use super::Term;
use super::matcher::Matcher;
use super::store::{Cells, Store};

/// Space that is used again for each position.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    /// A forest of the cells; each tree is a part.
    parents: Vec<u32>,
    /// For each root, how many live placements each player has.
    mobility: Vec<[u32; 2]>,
    /// The root of a part, and a cell that it keeps.
    members: Vec<(u32, u32)>,
    packed: Vec<(usize, usize, u32)>,
}

impl Splitter {
    /// Adds the parts of `cells`, which `matcher` has loaded, to `terms`.
    pub fn split(
        &mut self,
        cells: &Cells,
        matcher: &mut Matcher,
        store: &mut Store,
        terms: &mut Vec<Term>,
        meter: &Meter,
    ) -> Result<(), Error> {
        matcher.look_ahead(meter)?;
        self.join(cells.codes.len(), matcher, meter)?;
        for members in self.members.chunk_by(|a, b| a.0 == b.0) {
            self.packed.clear();
            let (mut left, mut right, mut changing) = (usize::MAX, 0, 0);
            let top = members[0].1 / cells.columns as u32;
            for &(_, cell) in members {
                let (row, column) = (cell / cells.columns as u32, cell % cells.columns as u32);
                let (cell, column) = (cell as usize, column as usize);
                let code = matcher.narrowed(cell, cells.codes[cell]);
                self.packed.push(((row - top) as usize, column, code));
                (left, right) = (left.min(column), right.max(column));
                changing += u32::from(matcher.can_change(cell));
            }
            self.packed.iter_mut().for_each(|cell| cell.1 -= left);
            let size = (self.packed[members.len() - 1].0 + 1, right + 1 - left);
            let (part, is_own_negative) = store.pack(size, &self.packed, meter)?;
            terms.push(Term {
                part,
                is_own_negative,
                cells: changing,
                mobility: self.mobility[members[0].0 as usize],
            });
        }
        Ok(())
    }

    /// Fills `members`, sorted, and `mobility`.
    fn join(&mut self, count: usize, matcher: &Matcher, meter: &Meter) -> Result<(), Error> {
        self.parents.clear();
        self.parents.extend(0..count as u32);
        self.mobility.clear();
        self.mobility.resize(count, [0; 2]);
        self.members.clear();
        for (index, stencil) in matcher.stencils.iter().enumerate() {
            let movers = matcher.rules.rewrites.get(index).map_or([false; 2], |rule| rule.movers);
            let mut work = 0;
            for start in matcher.placements(index) {
                let covered = stencil.cells.iter().map(|cell| start + matcher.offset(cell));
                let Some(first) = covered.clone().find(|&cell| matcher.can_change(cell)) else {
                    continue;
                };
                let root = self.root(first as u32);
                for cell in covered.filter(|&cell| cell != first) {
                    if matcher.can_change(cell) {
                        let other = self.root(cell as u32);
                        self.parents[other as usize] = root;
                    } else {
                        self.members.push((root, cell as u32));
                    }
                }
                for (count, moves) in self.mobility[first].iter_mut().zip(movers) {
                    *count += u32::from(moves);
                }
                work += stencil.cells.len();
                if work > 1 << 16 {
                    meter.spend(std::mem::take(&mut work) / 16)?;
                    meter.fits(self.members.len() * 24)?;
                }
            }
            meter.spend(work / 16)?;
        }
        for index in 0..self.members.len() {
            self.members[index].0 = self.root(self.members[index].0);
        }
        for cell in (0..count).filter(|&cell| matcher.can_change(cell)) {
            let root = self.root(cell as u32);
            self.members.push((root, cell as u32));
            let own = std::mem::take(&mut self.mobility[cell]);
            let total = &mut self.mobility[root as usize];
            *total = [total[0].saturating_add(own[0]), total[1].saturating_add(own[1])];
        }
        self.members.sort_unstable();
        self.members.dedup();
        Ok(())
    }

    #[inline]
    fn root(&mut self, mut cell: u32) -> u32 {
        while self.parents[cell as usize] != cell {
            let grandparent = self.parents[self.parents[cell as usize] as usize];
            self.parents[cell as usize] = grandparent;
            cell = grandparent;
        }
        cell
    }
}
