//! From a position to its parts, and from a part to its moves.

mod bytes;
mod matcher;
mod pieces;
mod planes;
mod split;
mod store;
mod tiles;

use std::ops::ControlFlow;
use std::sync::Arc;

use lastmove_rules::{Error, Grid, Meter, Player};

use crate::ruleset::Ruleset;
use crate::{Options, plain};
pub(crate) use matcher::Matcher;
use pieces::Pieces;
use split::Splitter;
use store::{Cells, Store};
pub(crate) use store::{Part, hash_of};
use tiles::Tiles;

/// The bits in a character.
const CHAR_BITS: usize = 21;

/// The places of a word's 1 bits.
#[inline]
fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

/// A part as a term of a sum, with the figures that guide a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub part: Part,
    /// How many of its cells can change.
    pub cells: u32,
    /// How many placements each player may yet have.
    pub mobility: [u32; 2],
    /// Whether a symmetry of the rules shows that it is its own negative.
    pub is_own_negative: bool,
}

impl Term {
    /// A position that is not split.
    fn whole(part: Part, cells: usize) -> Term {
        Term { part, cells: cells as u32, mobility: [0; 2], is_own_negative: false }
    }

    /// The term with the players' roles exchanged, if `negate`.
    pub fn negated_if(self, negate: bool) -> Term {
        let [left, right] = self.mobility;
        match negate && !self.is_own_negative {
            true => Term { part: self.part.negated_if(true), mobility: [right, left], ..self },
            false => self,
        }
    }
}

/// The positions that a player can move to, each a sum of parts.
#[derive(Debug)]
pub(crate) struct Moves {
    terms: Vec<Term>,
    bounds: Vec<usize>,
}

impl Moves {
    fn new() -> Moves {
        let mut bounds = Vec::with_capacity(48);
        bounds.push(0);
        Moves { terms: Vec::with_capacity(40), bounds }
    }

    /// Makes a position of the terms added since the last.
    fn close(&mut self) {
        self.bounds.push(self.terms.len());
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn get(&self, index: usize) -> &[Term] {
        &self.terms[self.bounds[index]..self.bounds[index + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Term]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// The move generator. Where the rules do not split, every position is exactly one part.
#[derive(Debug)]
pub(crate) struct Kernel {
    ruleset: Arc<Ruleset>,
    store: Store,
    pub matcher: Option<Matcher>,
    splitter: Splitter,
    tiles: Option<Tiles>,
    pieces: Option<Pieces>,
}

impl Kernel {
    pub fn new(ruleset: Arc<Ruleset>, options: &Options) -> Kernel {
        let rules = ruleset.compiled.as_ref();
        let matcher = rules.map(|rules| Matcher::new(rules.clone(), &ruleset.guarded));
        let width = matcher.as_ref().map_or(CHAR_BITS, Matcher::code_bits);
        let tiled = rules.filter(|_| options.tiles && ruleset.splits);
        let mirrors = options.pairing && !ruleset.partizan;
        let recoloured =
            matcher.as_ref().zip(ruleset.colours).map(|(own, colours)| own.recoloured(colours));
        let warm_up = options.compile_after.filter(|_| ruleset.splits);
        Kernel {
            store: Store::new(width, ruleset.symmetries.clone(), recoloured),
            tiles: tiled.and_then(|rules| Tiles::new(rules, ruleset.turns(), mirrors)),
            pieces: warm_up.and_then(|warm_up| Pieces::new(&ruleset, width, warm_up)),
            splitter: Splitter::default(),
            matcher,
            ruleset,
        }
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes()
    }

    /// See [`Store::hash`].
    #[inline]
    pub fn hash(&self, part: Part) -> u128 {
        self.store.hash(part)
    }

    /// The parts of a position that exists and has not ended.
    pub fn parts(&mut self, grid: &Grid, meter: &Meter) -> Result<Vec<Term>, Error> {
        let mut terms = Vec::new();
        match &self.matcher {
            Some(matcher) => self.settle(&matcher.encode(grid), &mut terms, meter).map(drop)?,
            None => terms.push(whole(&characters(grid), &mut self.store, meter)?),
        }
        if let Some(tiles) = &self.tiles {
            terms.retain(|term| !tiles.is_mirrored(term.part));
        }
        Ok(terms)
    }

    /// The moves of `player` in a part that has not ended.
    pub fn moves(&mut self, part: Part, player: Player, meter: &Meter) -> Result<Moves, Error> {
        let player = if part.is_negated() { player.other() } else { player };
        let mut moves = Moves::new();
        if let (Some(tiles), Some(inline)) = (&self.tiles, part.as_inline()) {
            tiles.moves(inline, player, &mut moves, |_| false);
            meter.spend(1 + moves.len())?;
        } else if let (Some(pieces), Some(inline)) = (&mut self.pieces, part.as_inline())
            && pieces.moves(inline, player, &mut moves).is_some()
        {
            meter.spend(1 + 2 * moves.len())?;
        } else {
            self.rewrite(self.store.unpack(part), player, &mut moves, meter)?;
        }
        if part.is_negated() {
            moves.terms.iter_mut().for_each(|term| *term = term.negated_if(true));
        }
        Ok(moves)
    }

    /// The moves of an impartial part. `enough` may see them as they grow, and end them early.
    #[inline]
    pub fn moves_until(
        &mut self,
        part: Part,
        meter: &Meter,
        mut enough: impl FnMut(&Kernel, &Moves) -> bool,
    ) -> Result<Moves, Error> {
        let Some((tiles, inline)) =
            self.tiles.as_ref().zip(part.as_inline().filter(|_| !part.is_negated()))
        else {
            return self.moves(part, Player::Left, meter);
        };
        let mut moves = Moves::new();
        tiles.moves(inline, Player::Left, &mut moves, |moves| enough(self, moves));
        meter.spend(1 + moves.len())?;
        Ok(moves)
    }

    fn rewrite(
        &mut self,
        cells: Cells,
        player: Player,
        moves: &mut Moves,
        meter: &Meter,
    ) -> Result<(), Error> {
        let Some(matcher) = &mut self.matcher else {
            return self.interpret(&cells, player, moves, meter);
        };
        matcher.load(&cells, meter)?;
        let stencils = matcher.stencils.clone();
        let mut next = cells.clone();
        for (stencil, start) in matcher.matches(player, meter)? {
            next.codes.copy_from_slice(&cells.codes);
            for cell in &stencils[stencil].cells {
                if let (Some(symbol), Some(matcher)) = (cell.write, &self.matcher) {
                    let code = &mut next.codes[start + matcher.offset(cell)];
                    *code = matcher.overwrite(*code, symbol);
                }
            }
            if self.settle(&next, &mut moves.terms, meter)? {
                moves.close();
            }
        }
        Ok(())
    }

    /// Adds the parts of a position to `terms`, and says whether the position exists.
    fn settle(
        &mut self,
        cells: &Cells,
        terms: &mut Vec<Term>,
        meter: &Meter,
    ) -> Result<bool, Error> {
        let (Some(matcher), Some(rules)) = (&mut self.matcher, &self.ruleset.compiled) else {
            return Ok(false);
        };
        matcher.load(cells, meter)?;
        if !matcher.holds(&rules.exists, meter)? {
            return Ok(false);
        }
        if let Some(verdict) = matcher.verdict(rules, meter)? {
            terms.push(Term::whole(Part::ended(verdict), 0));
        } else if self.ruleset.splits {
            self.splitter.split(cells, matcher, &mut self.store, terms, meter)?;
            meter.fits(terms.capacity() * 2 * size_of::<Term>())?;
        } else {
            terms.push(whole(cells, &mut self.store, meter)?);
        }
        Ok(true)
    }

    fn interpret(
        &mut self,
        cells: &Cells,
        player: Player,
        moves: &mut Moves,
        meter: &Meter,
    ) -> Result<(), Error> {
        let symbols = cells.codes.iter().map(|&code| char::from_u32(code).unwrap_or('.'));
        let grid = Grid { rows: cells.rows, columns: cells.columns, cells: symbols.collect() };
        let (ruleset, budget) = (&self.ruleset, meter.budget().clone());
        plain::each_play(ruleset, &grid, player, &budget, |play| {
            meter.spend(plain::cost(&grid))?;
            moves.terms.push(match plain::verdict(ruleset, play.to, &budget)? {
                Some(verdict) => Term::whole(Part::ended(verdict), 0),
                None => whole(&characters(play.to), &mut self.store, meter)?,
            });
            moves.close();
            Ok(ControlFlow::Continue(()))
        })
    }
}

fn characters(grid: &Grid) -> Cells {
    let codes = grid.cells.iter().map(|&symbol| u32::from(symbol)).collect();
    Cells { rows: grid.rows, columns: grid.columns, codes }
}

/// A position as a single part.
fn whole(cells: &Cells, store: &mut Store, meter: &Meter) -> Result<Term, Error> {
    let mut placed = Vec::with_capacity(cells.codes.len());
    for (row, codes) in cells.codes.chunks(cells.columns).enumerate() {
        placed.extend(codes.iter().enumerate().map(|(column, &code)| (row, column, code)));
    }
    let (part, _) = store.pack((cells.rows, cells.columns), &placed, meter)?;
    Ok(Term::whole(part, placed.len()))
}
