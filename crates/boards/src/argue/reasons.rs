//! Why a pairing that holds at every placement wins, in steps that a reader can check.

use std::collections::BTreeSet;

use lastmove_rules::{Error, Grid, Meter};
use lastmove_theorem::boards::{Completion, Image, Reason};

use super::local::Check;
use super::partners::MIRRORS;
use crate::ruleset::Ruleset;
use crate::{Pairing, Play};

/// The most answers that a reader is asked to go through, and the most cells of a board.
const MOST_LISTED: usize = 30;
const MOST_CELLS: usize = 1 << 16;

impl Check<'_> {
    /// The pairing, once it has been checked.
    pub fn pairing(
        &self,
        ruleset: &Ruleset,
        grid: &Grid,
        first: Option<Play>,
        meter: &Meter,
    ) -> Result<Pairing, Error> {
        let mut pairing =
            self.partners.describe(grid, first, |cell| self.matcher.can_change(cell), None);
        let is_symmetry = MIRRORS
            .iter()
            .any(|own| own.1 == self.partners.1 && ruleset.symmetries.contains(&(own.0, false)));
        if let Some([measure]) = ruleset.rank.as_deref()
            && measure.weight.is_none()
            && grid.cells.len() <= MOST_CELLS
            && let Some(image) = self.image(ruleset, grid, is_symmetry)
            && let Some(listed) = self.completions(grid, meter)?
        {
            let safe = (self.matcher.stencils.len() > self.matcher.rules.rewrites.len())
                .then_some(Reason::Safe(listed));
            let last = Reason::LastAnswer(measure.symbol, measure.negated);
            pairing.reasons = [Reason::Agreement, Reason::Answer(image)]
                .into_iter()
                .chain(safe)
                .chain([last])
                .collect();
        }
        Ok(pairing)
    }

    fn image(&self, ruleset: &Ruleset, grid: &Grid, is_symmetry: bool) -> Option<Image> {
        let mut patterns = ruleset.board.moves.iter().flat_map(|rule| &rule.rewrites);
        if patterns.all(|own| own.0.cells.len() == 1) {
            return Some(Image::OneCell);
        }
        let mut has_blocked = false;
        for (index, stencil) in
            self.matcher.stencils[..self.matcher.rules.rewrites.len()].iter().enumerate()
        {
            let fits = |start: &usize| {
                start / grid.columns + stencil.rows <= grid.rows
                    && start % grid.columns + stencil.columns <= grid.columns
            };
            for start in (0..grid.cells.len()).filter(fits) {
                let cells = self.laid(index, start).map(|own| own.0);
                if cells.clone().any(|at| cells.clone().any(|other| other == self.partners.0[at])) {
                    let is_blocked =
                        self.laid(index, start).any(|(at, _)| !self.matcher.can_change(at))
                            && !self.matcher.is_live(index, start);
                    has_blocked = is_blocked.then_some(true)?;
                }
            }
        }
        is_symmetry.then_some(Image::Symmetry(has_blocked))
    }

    /// The answers that would complete a pattern whose image is not the reason against it, if they are few.
    fn completions(&self, grid: &Grid, meter: &Meter) -> Result<Option<Vec<Completion>>, Error> {
        let (matcher, mut all) = (self.matcher, BTreeSet::new());
        let place = |at: usize| (at / grid.columns + 1, at % grid.columns + 1);
        let image = |(stencil, start): (usize, usize)| {
            self.laid(stencil, start)
                .map(|(at, cell)| (self.partners.0[at], cell.read))
                .collect::<BTreeSet<_>>()
        };
        for index in 0..matcher.rules.rewrites.len() {
            for start in matcher.placements(index) {
                self.is_safe(index, start, meter, &mut |[pattern, earlier]| {
                    if self
                        .laid(earlier.0, earlier.1)
                        .map(|(at, cell)| (at, cell.read))
                        .collect::<BTreeSet<_>>()
                        != image(pattern)
                    {
                        all.insert(Completion {
                            pattern: place(pattern.1),
                            earlier: place(earlier.1),
                            answer: place(start),
                        });
                    }
                })?;
            }
        }
        let is_plain =
            all.is_empty() || matcher.stencils.len() == 2 && matcher.rules.rewrites.len() == 1;
        Ok((is_plain && all.len() <= MOST_LISTED).then(|| all.into_iter().collect()))
    }
}
