//! The values of small pieces, and their sum, as a reader works them out.

use std::ops::ControlFlow;

use itertools::Itertools;
use lastmove_rules::{Error, Grid, Player};
use lastmove_theorem::boards::{Reason, Valued};
use lastmove_values::{Dyadic, Value};

use crate::kernel::Part;
use crate::plain;
use crate::search::Search;

/// The most positions that a reader is asked to value.
const MOST_POSITIONS: usize = 30;

impl Search {
    fn written(&self, value: Value) -> String {
        self.forms.braces(value).or_else(|| self.forms.notation(value)).unwrap_or_default()
    }

    /// Adds a position after all those below it, unless that makes too many. Positions with the
    /// same live parts share a row.
    fn tabulate(
        &mut self,
        grid: &Grid,
        rows: &mut Vec<(Vec<Part>, Value, Valued)>,
        depth: usize,
    ) -> Result<Option<Value>, Error> {
        let (ruleset, budget, terms) =
            (self.ruleset.clone(), self.meter.budget().clone(), self.parts(grid)?);
        let parts: Vec<Part> = terms.iter().map(|own| own.part).sorted().collect();
        if let Some(row) = rows.iter().find(|own| own.0 == parts) {
            return Ok(Some(row.1));
        }
        let mut options = [Vec::new(), Vec::new()];
        for player in Player::BOTH {
            let mut all = Vec::new();
            plain::each_play(&ruleset, grid, player, &budget, |step| {
                all.push(step.to.clone());
                Ok(ControlFlow::Continue(()))
            })?;
            for next in all {
                let found = if rows.len() + depth < MOST_POSITIONS {
                    self.tabulate(&next, rows, depth + 1)?
                } else {
                    None
                };
                let Some(value) = found.map(|own| self.written(own)) else { return Ok(None) };
                let own = &mut options[player as usize];
                own.extend((!own.contains(&value)).then_some(value));
            }
        }
        let value = self.value(&terms)?;
        rows.push((
            parts,
            value,
            Valued { position: grid.to_string(), options, value: self.written(value) },
        ));
        Ok((rows.len() <= MOST_POSITIONS).then_some(value))
    }

    /// The table of all positions of some pieces, if they are few.
    pub(super) fn values(&mut self, pieces: &[Grid]) -> Result<Option<Reason>, Error> {
        let mut rows = Vec::new();
        for piece in pieces {
            if piece.cells.len() > MOST_POSITIONS || self.tabulate(piece, &mut rows, 0)?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(Reason::Values(rows.into_iter().map(|own| own.2).collect())))
    }

    /// That `player` wins so many pieces of each value, if all are numbers or switches and a count shows it.
    pub(super) fn switches(
        &mut self,
        player: Player,
        pieces: &[(usize, Value)],
    ) -> Result<Option<Reason>, Error> {
        let mut terms: Vec<(usize, Dyadic)> = Vec::new();
        for &(count, value) in pieces {
            if let Some(number) = self.forms.as_number(value) {
                terms.push((count, number.clone()));
                continue;
            }
            let [ours, theirs] =
                [player, player.other()].map(|own| self.forms.options(value, own, &self.meter));
            let number = |options: Vec<Value>| {
                self.forms.as_number(*options.first().filter(|_| options.len() == 1)?).cloned()
            };
            let Some((best, worst)) = number(ours?).zip(number(theirs?)) else { return Ok(None) };
            terms.extend([(count / 2, &best + &worst), (count % 2, worst)]);
        }
        terms.retain(|own| own.0 > 0);
        let total = terms.iter().fold(Dyadic::from(0), |sum, (count, own)| {
            &sum + &Dyadic::new(own.numerator() * count, own.exponent())
        });
        let is_won = if player == Player::Left { total > 0.into() } else { total < 0.into() };
        let terms = terms.into_iter().map(|own| (own.0, own.1.to_string())).collect();
        Ok(is_won.then(|| Reason::Switches { player, terms, total: total.to_string() }))
    }
}
