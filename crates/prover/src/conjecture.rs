//! Formulas that fit a table, for games that have no theorem.

use lastmove_formulas::{Effort, Vocabulary};
use lastmove_rules::{Budget, Error, Expr, Game, Outcome, Piles, Player, Range, Start};
use lastmove_tables::{Cell, Table};
use num_traits::{Signed, ToPrimitive};

use crate::boxes::{Shape, exact, points};
use crate::describe::complete;
use crate::guess::{Labelled, Witness, spread};
use crate::obstacle::{Attempt, Obstacle};
use crate::solve::Regions;

/// A conjecture is held against every position of a box of at most this many cells.
pub(crate) const CHECKED_CELLS: u64 = 1 << 18;

/// The game's start, if it is a family over natural numbers.
pub(crate) fn family(piles: &Piles) -> Attempt<&Start> {
    let natural =
        |low: &Expr| matches!(low, Expr::Int(n) if !n.is_negative()) || matches!(low, Expr::Var(_));
    let is_family = |start: &&Start| {
        !start.binders.is_empty()
            && start.binders.iter().all(|binder| match &binder.range {
                Range::From(low) | Range::Interval(low, _) => natural(low),
                Range::Set(members) => members.iter().all(natural),
            })
    };
    piles
        .start
        .as_ref()
        .filter(is_family)
        .ok_or(Obstacle::Unsupported("a start that is no family of natural numbers"))
}

pub(crate) fn variables(start: &Start) -> Vec<String> {
    start.binders.iter().map(|binder| binder.name.clone()).collect()
}

/// The outcomes of all the points of a box: positions, or values of the start's variables.
pub(crate) struct Evidence {
    pub(crate) max: Vec<u64>,
    /// In lexicographic order; `None` where there is no position.
    outcomes: Vec<Option<Outcome>>,
}

/// What is known of one point.
pub(crate) enum Seen {
    Absent,
    Known(Outcome),
    Unknown,
}

impl Seen {
    pub(crate) fn in_table(table: &Table, position: &[u64]) -> Seen {
        match table.outcome(position) {
            Some(outcome) => Seen::Known(outcome),
            None if position.iter().zip(table.max()).any(|(pile, max)| pile > max) => Seen::Unknown,
            None if table.cell(position, Player::Left) == Cell::Absent => Seen::Absent,
            None => Seen::Unknown,
        }
    }
}

impl Evidence {
    /// The largest box of `shape`, up to `side` and `most` cells, in which `seen` knows every point.
    pub(crate) fn gather(
        shape: &Shape,
        side: u64,
        most: u64,
        seen: &dyn Fn(&[u64]) -> Result<Seen, Error>,
        budget: &Budget,
    ) -> Result<Option<Evidence>, Error> {
        let mut side = side.min(shape.side_within(most));
        'shrink: while side > 0 {
            let max = shape.max(side);
            let mut outcomes = Vec::new();
            for point in points(&max) {
                if outcomes.len() % 1024 == 0 {
                    budget.check()?;
                }
                outcomes.push(match seen(&point)? {
                    Seen::Absent => None,
                    Seen::Known(outcome) => Some(outcome),
                    Seen::Unknown => {
                        side = point.iter().copied().max().unwrap_or(0);
                        continue 'shrink;
                    }
                });
            }
            return Ok(Some(Evidence { max, outcomes }));
        }
        Ok(None)
    }

    pub(crate) fn of_positions(
        piles: &Piles,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<Evidence>, Error> {
        let side = table.max().iter().max().map_or(1, |max| max + 1);
        Evidence::gather(
            &Shape::of(piles),
            side,
            CHECKED_CELLS,
            &|point| Ok(Seen::in_table(table, point)),
            budget,
        )
    }

    pub(crate) fn of_starts(
        piles: &Piles,
        start: &Start,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<Evidence>, Error> {
        let seen = |values: &[u64]| {
            let Some(position) = start.member(&exact(values), budget)? else {
                return Ok(Seen::Absent);
            };
            if matches!(piles.standing(&position, budget)?, lastmove_rules::Standing::Absent) {
                return Ok(Seen::Absent);
            }
            let position: Option<Vec<u64>> = position.iter().map(ToPrimitive::to_u64).collect();
            Ok(position.map_or(Seen::Unknown, |position| Seen::in_table(table, &position)))
        };
        let side = table.max().iter().max().map_or(1, |max| max + 1);
        Evidence::gather(
            &Shape::new(&vec![None; start.binders.len()]),
            side,
            CHECKED_CELLS,
            &seen,
            budget,
        )
    }

    /// The points that exist, in lexicographic order.
    pub(crate) fn each(&self) -> impl Iterator<Item = (Vec<u64>, Outcome)> + '_ {
        points(&self.max)
            .zip(&self.outcomes)
            .filter_map(|(point, outcome)| Some((point, (*outcome)?)))
    }

    fn outcome(&self, point: &[u64]) -> Option<Outcome> {
        let inside =
            |index: u64, (&n, &max): (&u64, &u64)| (n <= max).then(|| index * (max + 1) + n);
        self.outcomes[point.iter().zip(&self.max).try_fold(0, inside)? as usize]
    }

    /// A convincing formula for `outcome` that is right at every point.
    pub(crate) fn fit(
        &self,
        game: &Game,
        names: &[String],
        constants: &[u64],
        outcome: Outcome,
        witnesses: &[Witness],
        budget: &Budget,
    ) -> Result<Option<String>, Error> {
        let count = self.outcomes.iter().filter(|seen| **seen == Some(outcome)).count() as u64;
        let each = |visit: &mut dyn FnMut(&[u64])| {
            self.each().filter(|p| p.1 == outcome).for_each(|p| visit(&p.0))
        };
        let member = |point: &[u64]| self.outcome(point).map(|seen| seen == outcome);
        let labelled = Labelled {
            names,
            constants,
            max: &self.max,
            member: &member,
            members: spread(&each, count),
        };
        let mut witnesses = witnesses.to_vec();
        for effort in [Effort::Normal, Effort::Thorough, Effort::Thorough] {
            let Some(guess) = labelled
                .guess(&witnesses, Vocabulary::Any, effort, budget)?
                .filter(|g| g.convincing)
            else {
                if effort == Effort::Normal { continue } else { break }
            };
            let Ok(claim) = game.parse_claim_over(names, &guess.text) else { break };
            let known = witnesses.len();
            for (index, (point, seen)) in self.each().enumerate() {
                if index % 256 == 0 {
                    budget.check()?;
                }
                match claim.holds(&exact(&point), budget) {
                    Ok(holds) if holds == (seen == outcome) => {}
                    Err(stopped @ Error::Stopped(_)) => return Err(stopped),
                    _ if witnesses.len() < known + 32 => witnesses.push((point, seen == outcome)),
                    _ => break,
                }
            }
            if witnesses.len() == known {
                return Ok(Some(guess.text));
            }
        }
        Ok(None)
    }

    /// Claims for the other outcomes, given the one for `P`.
    pub(crate) fn regions(
        &self,
        game: &Game,
        names: &[String],
        constants: &[u64],
        losing: String,
        budget: &Budget,
    ) -> Regions {
        let occurs =
            |outcome: &Outcome| *outcome == Outcome::P || self.outcomes.contains(&Some(*outcome));
        let present: Vec<Outcome> = Outcome::ALL.into_iter().filter(occurs).collect();
        let mut regions = Regions::from([(Outcome::P, losing)]);
        for &outcome in present.iter().filter(|outcome| ![Outcome::P, Outcome::N].contains(outcome))
        {
            let fitted = self.fit(game, names, constants, outcome, &[], budget).ok().flatten();
            regions.extend(fitted.map(|text| (outcome, text)));
        }
        complete(&mut regions, &present);
        regions
    }
}
