//! The questions that can be asked about a board game.

use std::ops::ControlFlow;
use std::sync::Arc;

use lastmove_rules::{Budget, Diagnostic, Error, Fate, Game, Grid, Player};
use lastmove_values::Value;

use crate::listing::Listing;
use crate::meter::{Halt, Meter, SECOND, stop_of};
use crate::search::Search;
use crate::settle::Settled;
use crate::shape::Shape;
use crate::{Answer, Effort, Options, Pairing, Play, Reason, Solution, Theorem, argue, plain};

/// The most winning moves in an answer, and the most cells in all of them together.
const MAX_PLAYS: usize = 100;
const MAX_PLAYED_CELLS: usize = 4_000_000;
/// The quota of an affordable extra, and a smaller one where it is likely to be out of reach.
const EXTRA: u64 = SECOND;
const LONG_SHOT: u64 = SECOND / 32;
/// The cells of the largest part whose value is worth a long wait, and the quota for it: for
/// Grundy values, and for canonical forms.
const WITHIN_REACH: [(u32, u64); 2] = [(40, 20 * SECOND), (36, 4 * SECOND)];

/// Answers questions about one board game, and keeps what it learns for the next.
#[derive(Debug)]
pub struct Solver {
    search: Search,
    options: Options,
}

impl Solver {
    /// Fails unless the game is played on a board.
    pub fn new(game: &Game, options: &Options) -> Result<Solver, Error> {
        let board =
            game.board().ok_or_else(|| Diagnostic::new("this game is not played on a board"))?;
        let shape = Arc::new(Shape::new(game, board, options));
        Ok(Solver { search: Search::new(shape, options), options: options.clone() })
    }

    /// Who wins a position, and with which moves.
    ///
    /// It is an error if the budget ends before the outcome is known. If it ends later, the answer
    /// has what was found, and says so in [`Answer::stopped`].
    pub fn ask(&mut self, position: &Grid, budget: &Budget) -> Result<Answer, Error> {
        let shape = self.search.shape.clone();
        let mut answer = Answer {
            fates: [Fate::Draw; 2],
            value: None,
            winning_moves: Vec::new(),
            moves_complete: true,
            reason: None,
            stopped: None,
        };
        if let Some(fates) = self.begin(position, budget)? {
            let value = shape.valued.then(|| self.search.describe(Value::ZERO)).transpose()?;
            return Ok(Answer { fates, value, ..answer });
        }
        let settled = Settled::new(&mut self.search, position, shape.movers(), &self.options)?;
        answer.fates =
            Player::BOTH.map(|p| settled.fates[shape.mover(p) as usize].unwrap_or(Fate::Draw));
        answer.reason = settled.reason(&self.search)?;
        let winners =
            shape.movers().iter().filter(|&&mover| answer.fates[mover as usize] == Fate::Win);
        let mut listings: Vec<_> = winners.map(|&mover| Listing::new(mover, Vec::new())).collect();
        let limit = (MAX_PLAYED_CELLS / position.cells.len()).clamp(2, MAX_PLAYS);
        let extras = self.extras(position, &settled, &mut answer, &mut listings, limit);
        answer.stopped = stop_of(extras)?;
        let mut later: usize = listings.iter().map(Listing::len).sum();
        answer.moves_complete = later <= limit && listings.iter().all(|listing| listing.complete);
        for listing in listings {
            later -= listing.len();
            let room = limit - answer.winning_moves.len() - later.min(limit / 2);
            answer.winning_moves.extend(listing.into_plays().take(room));
        }
        Ok(answer)
    }

    /// The move to play: one that wins, or else draws, or else does not lose at once. Where play
    /// can repeat, it is the quickest win or the longest resistance. `None` if there is no move.
    pub fn best_move(
        &mut self,
        position: &Grid,
        mover: Player,
        budget: &Budget,
    ) -> Result<Option<Play>, Error> {
        if self.begin(position, budget)?.is_some() {
            return Ok(None);
        }
        let (shape, search) = (self.shape(), &mut self.search);
        let mover = shape.mover(mover);
        let settled = Settled::new(search, position, &[mover], &self.options)?;
        let fate = settled.fates[mover as usize];
        if shape.terminates && fate == Some(Fate::Win) {
            let mut listing = Listing::new(mover, settled.plays(search, position, mover, 1)?);
            listing.extend(search, position, 1)?;
            return Ok(listing.into_plays().next());
        }
        let mut best: Option<((u8, i64), Play)> = None;
        plain::each_play(&shape, position, mover, budget, |step| {
            // Under normal play all options of a lost position are alike, unless the game ends.
            let enough = shape.normal && plain::verdict(&shape, step.to, budget)?.is_none();
            let reply =
                if enough { (Fate::Win, 1) } else { search.fate_of(step.to, mover.other())? };
            let merit = match reply {
                (Fate::Loss, length) => (2, -i64::from(length)),
                (Fate::Draw, _) => (1, 0),
                (Fate::Win, length) => (0, i64::from(length)),
            };
            if best.as_ref().is_none_or(|best| merit > best.0) {
                best = Some((merit, plain::play(&shape, mover, step.rule, step.to.clone())));
            }
            Ok(if enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(best.map(|best| best.1))
    }

    fn shape(&self) -> Arc<Shape> {
        self.search.shape.clone()
    }

    /// Starts on a question. Gives the fates if the game has ended, or the board has no cells.
    fn begin(&mut self, position: &Grid, budget: &Budget) -> Result<Option<[Fate; 2]>, Error> {
        if position.rows.checked_mul(position.columns) != Some(position.cells.len()) {
            return Err(
                Diagnostic::new("the board's cells do not fill its rows and columns").into()
            );
        }
        // Tables from earlier questions must not crowd out this one.
        if self.search.meter.held > budget.memory() / 2 {
            self.search = Search::new(self.shape(), &self.options);
        }
        self.search.meter = Meter::new(budget);
        Ok(match plain::verdict(&self.search.shape, position, budget)? {
            Some(verdict) => Some(Player::BOTH.map(|mover| verdict.fate(mover))),
            None => position.cells.is_empty().then(|| [self.search.stuck(); 2]),
        })
    }

    /// Adds to an outcome: first one winning move each, then the value, then the other moves.
    fn extras(
        &mut self,
        position: &Grid,
        settled: &Settled,
        answer: &mut Answer,
        listings: &mut [Listing],
        limit: usize,
    ) -> Result<(), Halt> {
        let (shape, search) = (self.shape(), &mut self.search);
        let quota = |effort, affordable| match effort {
            Effort::Skip => None,
            Effort::Affordable => Some(affordable),
            Effort::Full => Some(u64::MAX),
        };
        let largest = settled.terms.iter().map(|term| term.cells).max().unwrap_or(0);
        let (reach, wait) = WITHIN_REACH[usize::from(shape.partizan)];
        let extra = if settled.is_argued() && largest > reach { LONG_SHOT } else { EXTRA };
        let moves = quota(self.options.moves, extra.min(EXTRA / 3));
        for listing in listings.iter_mut().filter(|_| moves.is_some()) {
            let mover = listing.mover;
            *listing = Listing::new(mover, settled.plays(search, position, mover, limit)?);
            listing.extend(search, position, 1)?;
        }
        let value = quota(self.options.value, if largest <= reach { wait } else { extra });
        if let Some(quota) = value.filter(|_| shape.valued) {
            let found = match answer.fates {
                [Fate::Loss, Fate::Loss] => Some(Value::ZERO),
                _ => search.within(quota, |search| search.value(&settled.terms))?,
            };
            answer.value = found.map(|value| search.describe(value)).transpose()?;
        }
        for (listing, quota) in listings.iter_mut().filter_map(|listing| Some((listing, moves?))) {
            search.within(quota, |search| listing.extend(search, position, limit + 1))?;
        }
        Ok(())
    }

    /// A pairing strategy for a position with this answer.
    fn pairing(&mut self, position: &Grid, answer: &Answer) -> Result<Option<Pairing>, Halt> {
        if let Some(Reason::Pairing(pairing)) = &answer.reason {
            return Ok(Some(pairing.clone()));
        }
        let shape = self.shape();
        let has_strategy = answer.fates[0] == Fate::Loss || !answer.winning_moves.is_empty();
        if shape.partizan
            || !shape.terminates
            || !has_strategy
            || position.cells.is_empty()
            || plain::verdict(&shape, position, &self.search.meter.budget)?.is_some()
        {
            return Ok(None);
        }
        let is_played = |pairing: &Pairing| pairing.pairs.iter().any(|&pair| pair > 0);
        let local = self.search.within(EXTRA, |search| argue::local_pairing(search, position))?;
        if let Some(pairing) = local.flatten().filter(is_played) {
            return Ok(Some(pairing));
        }
        let openings = &answer.winning_moves;
        Ok(self
            .search
            .within(2 * EXTRA, |s| argue::searched_pairing(s, position, openings))?
            .flatten())
    }
}

/// Who wins a position, and with which moves: [`Solver::ask`] for a single question.
pub fn ask(
    game: &Game,
    position: &Grid,
    options: &Options,
    budget: &Budget,
) -> Result<Answer, Error> {
    Solver::new(game, options)?.ask(position, budget)
}

/// Who wins the start position, and for an impartial game a pairing strategy if one is found.
pub fn solve(game: &Game, budget: &Budget) -> Result<Solution, Error> {
    let mut solver = Solver::new(game, &Options::default())?;
    let position = solver.search.shape.board.start_grid();
    let mut answer = solver.ask(&position, budget)?;
    let mut pairing = None;
    let searched = solver.pairing(&position, &answer).map(|found| pairing = found);
    answer.stopped = answer.stopped.or(stop_of(searched)?);
    Ok(Solution { position, answer, pairing })
}

/// Who wins the start for every value of the parameter that is the board's length.
///
/// If the budget ends, the theorem has what was found, and says so in [`Theorem::stopped`].
pub fn solve_for(game: &Game, parameter: &str, budget: &Budget) -> Result<Theorem, Error> {
    let mut search = Solver::new(game, &Options::default())?.search;
    search.meter = Meter::new(budget);
    argue::theorem(&mut search, game, parameter)
}
