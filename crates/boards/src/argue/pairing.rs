//! Pairing strategies on small boards, checked along every line of play.
//!
//! This needs only impartial rules under which play ends; endings, misère play and conditions are
//! all allowed, and the interpreter makes every move. Regular pairings are tried first. Then pairs
//! are chosen one by one, and a choice is undone once the pairs so far lose by themselves.

use std::ops::ControlFlow;
use std::sync::Arc;

use lastmove_rules::{Budget, Error, Fate, Grid, Player};
use lastmove_theorem::boards::Naming;
use rustc_hash::FxHashSet;

use super::partners::Partners;
use crate::quota::SECOND;
use crate::ruleset::Ruleset;
use crate::search::Search;
use crate::{Pairing, Play, plain};

/// The most cells on which pairs are chosen one by one.
const MAX_FREE_CELLS: usize = 32;
/// The steps for one pairing, or for one search for a pairing.
const QUOTA: u64 = SECOND / 2;
/// The partner of a cell for which none has been chosen yet.
const UNDECIDED: usize = usize::MAX;

/// A pairing that wins `grid` for the second player, or, if there are `openings`, after one of them.
pub(crate) fn searched_pairing(
    search: &mut Search,
    grid: &Grid,
    openings: &[Play],
) -> Result<Option<Pairing>, Error> {
    let starts: Vec<_> =
        if openings.is_empty() { vec![None] } else { openings.iter().map(Some).collect() };
    for (free, takes_wins) in [(false, false), (false, true), (true, false)] {
        for &opening in &starts {
            let start = opening.map_or(grid, |play| &play.to);
            let (ruleset, budget) = (search.ruleset.clone(), search.meter.budget().clone());
            let check = Check { ruleset, budget, start, takes_wins };
            let mut found = None;
            if !free {
                for partners in Partners::regular(start) {
                    if let Some(Some(record)) = search.within(QUOTA, |s| check.run(s, &partners))? {
                        found = Some((partners, record));
                        break;
                    }
                }
            } else if start.cells.len() <= MAX_FREE_CELLS {
                let mut partners = Partners(vec![UNDECIDED; start.cells.len()], Naming::Free);
                let record =
                    search.within(QUOTA, |search| check.complete(search, &mut partners))?;
                found = record.flatten().map(|record| (partners, record));
            }
            // Where nobody ever answers a move, there is no pairing to speak of.
            if let Some((partners, record)) =
                found.filter(|(_, record)| record.played.contains(&true))
            {
                let checked = Some((record.positions, takes_wins));
                return Ok(Some(partners.describe(
                    grid,
                    opening.cloned(),
                    |c| record.played[c],
                    checked,
                )));
            }
        }
    }
    Ok(None)
}

struct Check<'a> {
    ruleset: Arc<Ruleset>,
    budget: Budget,
    /// The position from which the opponent moves first.
    start: &'a Grid,
    takes_wins: bool,
}

/// What a successful check met.
struct Record {
    positions: u64,
    /// The cells that an answered move changed.
    played: Vec<bool>,
}

impl Check<'_> {
    /// Chooses partners for the undecided cells so that the pairing wins.
    fn complete(
        &self,
        search: &mut Search,
        partners: &mut Partners,
    ) -> Result<Option<Record>, Error> {
        let record = self.run(search, partners)?;
        let Some(cell) = partners.0.iter().position(|&partner| partner == UNDECIDED) else {
            return Ok(record);
        };
        if record.is_none() {
            return Ok(None);
        }
        for other in (cell + 1..partners.0.len()).chain([cell]) {
            if partners.0[other] == UNDECIDED && self.start.cells[other] == self.start.cells[cell] {
                (partners.0[cell], partners.0[other]) = (other, cell);
                if let Some(record) = self.complete(search, partners)? {
                    return Ok(Some(record));
                }
                (partners.0[cell], partners.0[other]) = (UNDECIDED, UNDECIDED);
            }
        }
        Ok(None)
    }

    /// Plays every line in which the opponent leaves the undecided cells alone.
    fn run(&self, search: &mut Search, partners: &Partners) -> Result<Option<Record>, Error> {
        let mut played = vec![false; partners.0.len()];
        let mut seen = FxHashSet::from_iter([self.start.clone()]);
        let mut pending = vec![self.start.clone()];
        let is_partial = partners.0.contains(&UNDECIDED);
        while let Some(position) = pending.pop() {
            search.meter.fits(seen.len() * (8 * position.cells.len() + 160))?;
            let options = match self.options(search, &position)? {
                Err(Fate::Loss) => continue,
                Err(_) => return Ok(None),
                Ok(options) => options,
            };
            // A position that the opponent can win is no place for a pairing to lead to.
            if is_partial && search.fate_of(&position, Player::Left)?.0 != Fate::Loss {
                return Ok(None);
            }
            for next in options {
                let changed =
                    (0..next.cells.len()).filter(|&at| next.cells[at] != position.cells[at]);
                if changed.clone().any(|at| partners.0[at] == UNDECIDED) {
                    continue;
                }
                let replies = match self.options(search, &next)? {
                    Err(Fate::Win) => continue,
                    Err(_) => return Ok(None),
                    Ok(replies) => replies,
                };
                if self.takes_wins && self.wins_at_once(search, &replies)? {
                    continue;
                }
                let mut answer = next.clone();
                for at in changed {
                    answer.cells[partners.0[at]] = next.cells[at];
                    played[at] = true;
                }
                if !replies.contains(&answer) {
                    return Ok(None);
                }
                if seen.insert(answer.clone()) {
                    pending.push(answer);
                }
            }
        }
        Ok(Some(Record { positions: seen.len() as u64, played }))
    }

    fn wins_at_once(&self, search: &mut Search, replies: &[Grid]) -> Result<bool, Error> {
        for reply in replies {
            search.meter.spend(plain::cost(reply))?;
            let verdict = plain::verdict(&self.ruleset, reply, &self.budget)?;
            if verdict.is_some_and(|verdict| verdict.fate(Player::Left) == Fate::Loss) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The positions that a move leads to, or the mover's fate if the game is over.
    fn options(&self, search: &mut Search, grid: &Grid) -> Result<Result<Vec<Grid>, Fate>, Error> {
        search.meter.spend(plain::cost(grid))?;
        if let Some(verdict) = plain::verdict(&self.ruleset, grid, &self.budget)? {
            return Ok(Err(verdict.fate(Player::Left)));
        }
        let mut options = Vec::new();
        plain::each_play(&self.ruleset, grid, Player::Left, &self.budget, |step| {
            search.meter.spend(plain::cost(grid) / 2)?;
            search.meter.fits(options.len() * 8 * grid.cells.len())?;
            options.push(step.to.clone());
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(if options.is_empty() { Err(search.stuck()) } else { Ok(options) })
    }
}
