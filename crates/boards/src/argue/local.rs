//! Pairing strategies on boards of any size, checked one placement at a time.
//!
//! The rules must be impartial and must split. The invariant is that partners hold equal symbols
//! whenever the opponent is to move. It is kept if, for every live placement of a move:
//!
//! 1. its image is a placement with the same reads and writes, and reads nothing that it writes;
//! 2. if playing it as an answer completes a forbidden pattern, then that pattern and its image,
//!    without the answer's cells, hold a forbidden pattern too, so the move answered was not allowed.
//!
//! The cost is linear in the number of cells.

use lastmove_rules::{Error, Grid, Meter, Player, Standing};
use lastmove_theorem::boards::Reason;

use super::partners::Partners;
use crate::kernel::Matcher;
use crate::ruleset::Cell;
use crate::search::Search;
use crate::{Pairing, Play, plain};

/// A regular pairing that wins `grid`, at once or after one move.
pub(crate) fn local_pairing(search: &mut Search, grid: &Grid) -> Result<Option<Pairing>, Error> {
    let mut pairing = first_sound(search, grid)?;
    if let (Some(pairing), Some(rules)) = (&mut pairing, &search.ruleset.compiled) {
        let rewrites = search.ruleset.board.moves.iter().flat_map(|rule| &rule.rewrites);
        let written = rewrites.flat_map(|rewrite| &rewrite.1.cells);
        let mut unread =
            written.filter(|&&symbol| symbol != '?' && !rules.alphabet.is_read(symbol));
        let merges = unread.next().is_some_and(|first| unread.any(|other| other != first));
        pairing.reasons.extend(merges.then_some(Reason::UnreadSymbols));
    }
    Ok(pairing)
}

fn first_sound(search: &mut Search, grid: &Grid) -> Result<Option<Pairing>, Error> {
    let Search { ruleset, kernel, meter, .. } = search;
    let Some(matcher) = kernel.matcher.as_mut().filter(|_| ruleset.splits && !ruleset.partizan)
    else {
        return Ok(None);
    };
    let mut flaws = Vec::new();
    for partners in Partners::regular(grid) {
        match flaw(matcher, grid, &partners, meter)? {
            Some(cell) => flaws.push(cell),
            None => {
                return Check { matcher, partners: &partners }
                    .pairing(ruleset, grid, None, meter)
                    .map(Some);
            }
        }
    }
    // A first move must mend the flaw, so it lies near it.
    let reach = matcher.stencils.iter().map(|s| s.rows.max(s.columns)).max().unwrap_or(0);
    for (partners, cell) in Partners::mirrors(grid).zip(flaws) {
        for (rule, written) in ruleset.board.moves.iter().enumerate() {
            for (from, to) in &written.rewrites {
                for start in [cell, partners.0[cell]].into_iter().flat_map(|c| near(grid, c, reach))
                {
                    meter.spend(1 + from.cells.len() / 16)?;
                    let Some(next) = rewritten(grid, from, to, start) else { continue };
                    if flaw(matcher, &next, &partners, meter)?.is_none()
                        && matches!(ruleset.board.standing(&next, meter.budget())?, Standing::Open)
                    {
                        let first: Play = plain::play(ruleset, Player::Left, rule, next);
                        return Check { matcher, partners: &partners }
                            .pairing(ruleset, grid, Some(first), meter)
                            .map(Some);
                    }
                }
            }
        }
    }
    Ok(None)
}

/// The rows and columns within `reach` of a cell.
fn near(grid: &Grid, cell: usize, reach: usize) -> impl Iterator<Item = (usize, usize)> {
    let around = move |at: usize| at.saturating_sub(reach)..at + reach;
    let columns = around(cell % grid.columns);
    around(cell / grid.columns)
        .flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

fn rewritten(grid: &Grid, from: &Grid, to: &Grid, (row, column): (usize, usize)) -> Option<Grid> {
    let at =
        |index: usize| (row + index / from.columns) * grid.columns + column + index % from.columns;
    let fits = row + from.rows <= grid.rows && column + from.columns <= grid.columns;
    let matches = |(index, &symbol)| symbol == '?' || grid.cells[at(index)] == symbol;
    (fits && from.cells.iter().enumerate().all(matches)).then(|| {
        let mut next = grid.clone();
        for (index, &symbol) in to.cells.iter().enumerate().filter(|cell| *cell.1 != '?') {
            next.cells[at(index)] = symbol;
        }
        next
    })
}

/// A cell at which the argument fails, if it does.
fn flaw(
    matcher: &mut Matcher,
    grid: &Grid,
    partners: &Partners,
    meter: &Meter,
) -> Result<Option<usize>, Error> {
    meter.spend(plain::cost(grid))?;
    let cells = matcher.encode(grid);
    if let Some(cell) =
        (0..cells.codes.len()).find(|&c| cells.codes[c] != cells.codes[partners.0[c]])
    {
        return Ok(Some(cell));
    }
    matcher.load(&cells, meter)?;
    matcher.look_ahead(meter)?;
    let check = Check { matcher, partners };
    for index in 0..matcher.rules.rewrites.len() {
        for start in matcher.placements(index) {
            meter.spend(matcher.stencils.len() * matcher.stencils[index].cells.len())?;
            if !check.has_image(index, start) || !check.is_safe(index, start, meter, &mut |_| ())? {
                return Ok(Some(start));
            }
        }
    }
    Ok(None)
}

pub(super) struct Check<'a> {
    pub matcher: &'a Matcher,
    pub partners: &'a Partners,
}

/// A forbidden pattern that an answer would complete, and one that was there before it: each as
/// its stencil and its start.
pub(super) type Witness = [(usize, usize); 2];

impl Check<'_> {
    /// The cells of a placement, in order, each with its place on the board.
    pub fn laid(
        &self,
        stencil: usize,
        start: usize,
    ) -> impl Iterator<Item = (usize, &Cell)> + Clone {
        let cells = self.matcher.stencils[stencil].cells.iter();
        cells.map(move |cell| (start + self.matcher.offset(cell), cell))
    }

    /// Where the live placement starts that puts `cell` of a stencil at `at`, if there is one.
    fn live_at(&self, stencil: usize, cell: &Cell, at: usize) -> Option<usize> {
        at.checked_sub(self.matcher.offset(cell))
            .filter(|&start| self.matcher.is_live(stencil, start))
    }

    /// Condition 1.
    fn has_image(&self, stencil: usize, start: usize) -> bool {
        let effect = |(at, cell): (usize, &Cell)| (at, cell.read, cell.write);
        let own = self.laid(stencil, start);
        let mut image: Vec<_> =
            own.clone().map(|(at, cell)| effect((self.partners.0[at], cell))).collect();
        image.sort_unstable();
        let is_read = |at| image.binary_search_by_key(&at, |cell| cell.0).is_ok();
        let is_image = |other: usize| {
            let start = self.live_at(other, &self.matcher.stencils[other].cells[0], image[0].0);
            start.is_some_and(|start| self.laid(other, start).map(effect).eq(image.iter().copied()))
        };
        !own.clone().any(|(at, cell)| cell.write.is_some() && is_read(at))
            && (0..self.matcher.rules.rewrites.len()).any(is_image)
    }

    /// Condition 2.
    pub fn is_safe(
        &self,
        stencil: usize,
        start: usize,
        meter: &Meter,
        note: &mut impl FnMut(Witness),
    ) -> Result<bool, Error> {
        let forbidden = self.matcher.rules.rewrites.len()..self.matcher.stencils.len();
        let writes = self.laid(stencil, start).filter_map(|(at, cell)| Some((at, cell.write?)));
        for (at, symbol) in writes.clone() {
            for pattern in forbidden.clone() {
                let cells = &self.matcher.stencils[pattern].cells;
                for cell in cells.iter().filter(|cell| cell.read == symbol) {
                    let Some(origin) = self.live_at(pattern, cell, at) else { continue };
                    meter.spend(cells.len() * forbidden.len())?;
                    let named = self.laid(pattern, origin).filter(|(_, cell)| cell.read != 0);
                    let both = |(at, cell): (usize, &Cell)| {
                        [at, self.partners.0[at]].map(|at| (at, cell.read))
                    };
                    let mut known: Vec<_> = named.flat_map(both).collect();
                    known.sort_unstable();
                    if known.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
                    {
                        continue;
                    }
                    known.retain(|cell| writes.clone().all(|write| write.0 != cell.0));
                    // The plainest reason is the pattern's own image.
                    let image: Vec<_> = known
                        .iter()
                        .copied()
                        .filter(|own| {
                            self.laid(pattern, origin).any(|cell| self.partners.0[cell.0] == own.0)
                        })
                        .collect();
                    let among = |cells: &[(usize, usize)]| {
                        forbidden.clone().find_map(|own| Some((own, self.occurs(own, cells)?)))
                    };
                    let Some(earlier) = among(&image).or_else(|| among(&known)) else {
                        return Ok(false);
                    };
                    note([(pattern, origin), earlier]);
                }
            }
        }
        Ok(true)
    }

    /// Where a pattern occurs among cells whose symbols are known.
    fn occurs(&self, pattern: usize, known: &[(usize, usize)]) -> Option<usize> {
        let first = self.matcher.stencils[pattern].cells.iter().find(|cell| cell.read != 0)?;
        let holds = |(at, cell): (usize, &Cell)| {
            cell.read == 0 || known.binary_search(&(at, cell.read)).is_ok()
        };
        let mut starts = known.iter().filter_map(|&(at, _)| self.live_at(pattern, first, at));
        starts.find(|&start| self.laid(pattern, start).all(holds))
    }
}
