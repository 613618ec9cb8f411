//! Matching patterns on a position, and finding the placements that can ever match.
//!
//! For each symbol, the cells that may ever hold it are bounded from above by a least fixed point:
//! a placement is *live* if every cell may hold what it reads, and then may hold what it writes. A
//! cell can never hold a symbol that would complete a forbidden pattern with symbols that no move
//! overwrites. Whatever play reaches, every move made and every forbidden pattern met is live.

use std::sync::Arc;

use lastmove_rules::{Error, Grid, Meter, Player, Verdict};

use super::planes::Planes;
use super::store::Cells;
use crate::ruleset::Compiled;
use crate::ruleset::{Cell, Condition, Stencil};

/// The planes of one position.
///
/// A cell's code is its symbol's number, and above it a bit for each guarded symbol that it may hold.
#[derive(Debug)]
pub(crate) struct Matcher {
    pub rules: Arc<Compiled>,
    /// The rewrites' stencils, and then the forbidden patterns.
    pub stencils: Arc<[Stencil]>,
    guarded: Vec<usize>,
    /// The forbidden patterns that bar a symbol from a cell, each with that cell.
    bars: Vec<(usize, Cell)>,
    symbol_bits: u32,
    /// One more than the last symbol. Each of the first three groups of planes has that many.
    symbols: usize,
    planes: Planes,
}

impl Matcher {
    pub fn new(rules: Arc<Compiled>, guarded: &[usize]) -> Matcher {
        let moves = rules.rewrites.iter().map(|rewrite| &rewrite.stencil);
        let stencils: Arc<[_]> = moves.chain(rules.forbidden.iter().flatten()).cloned().collect();
        let symbols = rules.alphabet.last() + 1;
        let mut overwritten = vec![false; symbols];
        for cell in stencils.iter().flat_map(|stencil| &stencil.cells) {
            overwritten[cell.read] |= cell.write.is_some();
        }
        let lasts = |cell: &Cell| cell.read == 0 || !(overwritten[0] || overwritten[cell.read]);
        let mut bars = Vec::new();
        for (index, stencil) in stencils.iter().enumerate().skip(rules.rewrites.len()) {
            let fleeting = stencil.cells.iter().filter(|cell| !lasts(cell)).count();
            let barred =
                |c: &&Cell| guarded.contains(&c.read) && fleeting == usize::from(!lasts(c));
            bars.extend(stencil.cells.iter().filter(barred).map(|&cell| (index, cell)));
        }
        let symbol_bits = symbols.next_power_of_two().ilog2().max(1);
        let (guarded, planes) = (guarded.to_vec(), Planes::default());
        Matcher { rules, stencils, guarded, bars, symbol_bits, symbols, planes }
    }

    /// The bits in a cell's code.
    pub fn code_bits(&self) -> usize {
        self.symbol_bits as usize + self.guarded.len()
    }

    /// Each code with two symbols exchanged.
    pub fn recoloured(&self, [x, y]: [usize; 2]) -> Vec<u32> {
        let other = |own: usize| {
            if own == x {
                y
            } else if own == y {
                x
            } else {
                own
            }
        };
        let recoloured = |code: u32| {
            let (symbol, guarded) = (code as usize % (1 << self.symbol_bits), self.guarded.iter());
            guarded.zip(self.symbol_bits..).fold(other(symbol) as u32, |new, (&own, bit)| {
                let from =
                    self.guarded.iter().position(|&symbol| symbol == other(own)).unwrap_or(0);
                new | (code >> self.symbol_bits >> from & 1) << bit
            })
        };
        (0..1 << self.code_bits()).map(recoloured).collect()
    }

    /// The cells of a board, of which nothing is known but their symbols.
    pub fn encode(&self, grid: &Grid) -> Cells {
        let open = (1 << self.code_bits()) - 1;
        let code = |&symbol| self.overwrite(open, self.rules.alphabet.number(symbol));
        Cells {
            rows: grid.rows,
            columns: grid.columns,
            codes: grid.cells.iter().map(code).collect(),
        }
    }

    /// The code of a cell after `symbol` is written in it.
    pub fn overwrite(&self, code: u32, symbol: usize) -> u32 {
        if symbol == 0 { 0 } else { code >> self.symbol_bits << self.symbol_bits | symbol as u32 }
    }

    fn possible(&self, symbol: usize) -> usize {
        self.symbols + symbol
    }

    fn allowed(&self, symbol: usize) -> usize {
        2 * self.symbols + symbol
    }

    fn scratch(&self) -> usize {
        3 * self.symbols
    }

    fn changing(&self) -> usize {
        3 * self.symbols + 1
    }

    fn live(&self, stencil: usize) -> usize {
        3 * self.symbols + 2 + stencil
    }

    /// The steps that matching one stencil takes.
    fn cost(&self, stencil: &Stencil) -> usize {
        stencil.cells.len() * self.planes.words / 16
    }

    /// How far a cell of a stencil lies after the stencil's first.
    #[inline]
    pub fn offset(&self, cell: &Cell) -> usize {
        cell.row * self.planes.columns + cell.column
    }

    /// Makes `cells` the position that all other methods speak of.
    pub fn load(&mut self, cells: &Cells, meter: &Meter) -> Result<(), Error> {
        let count = self.live(self.stencils.len());
        meter.fits(cells.codes.len() * (count / 4 + 64))?;
        meter.spend(1 + (cells.codes.len() + count) / 16)?;
        self.planes.reset((cells.rows, cells.columns), count);
        for (cell, &code) in cells.codes.iter().enumerate().filter(|(_, code)| **code != 0) {
            self.planes.set(0, cell);
            self.planes.set(code as usize & ((1 << self.symbol_bits) - 1), cell);
            for bit in super::ones(u64::from(code >> self.symbol_bits)) {
                self.planes.set(self.allowed(self.guarded[bit as usize]), cell);
            }
        }
        Ok(())
    }

    /// Fills `plane` with the placements of a stencil, reading the planes from number `base` on.
    #[inline]
    fn place(&mut self, plane: usize, stencil: &Stencil, base: usize) -> bool {
        if !self.planes.anchor(plane, stencil) {
            return false;
        }
        for cell in &stencil.cells {
            self.planes.keep(plane, base + cell.read, self.offset(cell));
            if let Some(symbol) = cell.write.filter(|symbol| self.guarded.contains(symbol)) {
                self.planes.keep(plane, self.allowed(symbol), self.offset(cell));
            }
        }
        !self.planes.is_empty(plane)
    }

    pub fn holds(&mut self, test: &Condition, meter: &Meter) -> Result<bool, Error> {
        match test {
            Condition::Occurs(stencil, truth) => {
                meter.spend(self.cost(stencil))?;
                Ok(self.place(self.scratch(), stencil, 0) == *truth)
            }
            Condition::All(terms) | Condition::Any(terms) => {
                let all = matches!(test, Condition::All(_));
                for term in terms {
                    if self.holds(term, meter)? != all {
                        return Ok(!all);
                    }
                }
                Ok(all)
            }
        }
    }

    /// The verdict of the first ending that holds.
    pub fn verdict(&mut self, rules: &Compiled, meter: &Meter) -> Result<Option<Verdict>, Error> {
        for (test, verdict) in &rules.endings {
            if self.holds(test, meter)? {
                return Ok(Some(*verdict));
            }
        }
        Ok(None)
    }

    /// The rewrites of `player` that match, each with the cell where it starts.
    pub fn matches(&mut self, player: Player, meter: &Meter) -> Result<Vec<(usize, usize)>, Error> {
        let mut found = Vec::with_capacity(32);
        for (index, rewrite) in self.rules.clone().rewrites.iter().enumerate() {
            meter.spend(self.cost(&rewrite.stencil))?;
            if rewrite.movers[player as usize]
                && self.holds(&rewrite.guard, meter)?
                && self.place(self.scratch(), &rewrite.stencil, 0)
            {
                found.extend(self.planes.cells(self.scratch()).map(|cell| (index, cell)));
                meter.fits(found.len() * 48)?;
            }
        }
        Ok(found)
    }

    /// Finds the live placements.
    pub fn look_ahead(&mut self, meter: &Meter) -> Result<(), Error> {
        let (stencils, scratch) = (self.stencils.clone(), self.scratch());
        for index in 0..self.bars.len() {
            let (stencil, barred) = (&stencils[self.bars[index].0], self.bars[index].1);
            meter.spend(self.cost(stencil))?;
            if self.planes.anchor(scratch, stencil) {
                for cell in stencil.cells.iter().filter(|&&cell| cell != barred) {
                    self.planes.keep(scratch, cell.read, self.offset(cell));
                }
                let bar = (scratch, self.offset(&barred));
                self.planes.merge(self.allowed(barred.read), bar, |old, bar| old & !bar);
            }
        }
        for symbol in 0..self.symbols {
            self.planes.copy(self.possible(symbol), symbol);
        }
        let mut grown = true;
        while std::mem::take(&mut grown) {
            meter.spend(1 + stencils.len() / 4)?;
            for (index, stencil) in stencils.iter().enumerate() {
                meter.spend(self.cost(stencil))?;
                if !self.place(self.live(index), stencil, self.symbols) {
                    continue;
                }
                for cell in &stencil.cells {
                    let Some(symbol) = cell.write else { continue };
                    let written = (self.live(index), self.offset(cell));
                    grown |= self.planes.merge(self.possible(symbol), written, |a, b| a | b);
                    self.planes.merge(self.changing(), written, |a, b| a | b);
                }
            }
        }
        Ok(())
    }

    /// The cells where the live placements of a stencil start.
    pub fn placements(&self, stencil: usize) -> impl Iterator<Item = usize> {
        self.planes.cells(self.live(stencil))
    }

    pub fn is_live(&self, stencil: usize, start: usize) -> bool {
        self.planes.get(self.live(stencil), start)
    }

    /// Whether a live placement writes the cell.
    #[inline]
    pub fn can_change(&self, cell: usize) -> bool {
        self.planes.get(self.changing(), cell)
    }

    /// A cell's code, less the guarded symbols that it turns out never to hold.
    pub fn narrowed(&self, cell: usize, code: u32) -> u32 {
        self.guarded.iter().zip(self.symbol_bits..).fold(code, |code, (&symbol, bit)| {
            code & !(1 << bit) | u32::from(self.planes.get(self.possible(symbol), cell)) << bit
        })
    }
}
