//! A claim about positions of lists, proved or held against solved examples.

use std::time::Duration;

use lastmove_rules::{Budget, Outcome, Stop};
use lastmove_strategies::{Proof, for_all_positions};

use super::ListEngine;
use super::survey::Survey;
use crate::error::refuse;
use crate::guess::{reach, share};
use crate::{Check, Claim, Counterexample, Error, Game, Position, Verdict};

const PATIENCE: Duration = Duration::from_secs(10);
const ROUNDS: usize = 7;
const ROUNDS_BEFORE_A_PROOF: usize = 2;

impl ListEngine {
    /// Proves a claim in these variables: as it stands, or from the theorem that is found without it.
    pub(crate) fn prove_claim(
        &self,
        game: &Game,
        (claim, names): (&Claim, &[String]),
        budget: &Budget,
    ) -> Option<Check> {
        let certified = |proof: &Proof| {
            proof.certificate_of((claim.outcome, &claim.text), claim.about_start, budget).ok()
        };
        let direct = || {
            let cond = game
                .rules()
                .parse_claim(&claim.text)
                .ok()
                .filter(|_| !claim.about_start && !game.is_partizan())?;
            certified(
                &for_all_positions(
                    game.rules(),
                    &[if claim.outcome == Outcome::P { cond } else { !cond }],
                    budget,
                )
                .ok()?,
            )
        };
        let by_theorem = || {
            let mut theorem = if claim.about_start {
                self.of_starts(game, budget).ok()?
            } else {
                Default::default()
            };
            if !claim.about_start {
                self.guess_positions(game, &mut theorem, &share(budget, PATIENCE, 0.5)).ok()?;
                self.prove_positions(game, &mut theorem, budget).ok()?;
            }
            certified(&*self.kept_proof()?)
        };
        let certificate = self
            .kept_proof()
            .and_then(|own| certified(&own))
            .or_else(direct)
            .or_else(by_theorem)?;
        Some(Check {
            certificate: Some(certificate),
            ..Check::new(Verdict::Proved, claim.outcome, names)
        })
    }

    pub(super) fn test(&self, game: &Game, claim: &Claim, budget: &Budget) -> Result<Check, Error> {
        let (names, cond) = match self.rules.start.as_ref().filter(|own| !own.binders.is_empty()) {
            _ if !claim.about_start => {
                (self.rules.names.clone(), game.rules().parse_claim(&claim.text)?)
            }
            Some(start) => (
                start.binders.iter().map(|own| own.name.clone()).collect(),
                game.rules().parse_start_claim(&claim.text)?,
            ),
            None => return refuse("the rules have no family of starts", "leave out `--start`"),
        };
        let mut check = Check::new(Verdict::Conjectured, claim.outcome, &names);
        let (mut survey, patience) =
            (Survey::new(self, game, claim.about_start), share(budget, PATIENCE, 0.8));
        for round in (0..ROUNDS).take_while(|_| patience.check().is_ok()) {
            if round == ROUNDS_BEFORE_A_PROOF
                && let Some(proved) =
                    self.prove_claim(game, (claim, &names), &share(budget, PATIENCE, 0.6))
            {
                return Ok(proved);
            }
            let before = survey.examples.len();
            survey.round(&patience)?;
            for (values, outcome) in &survey.examples[before..] {
                let bound = 4 * reach(values).0.min(1 << 40) + 64;
                if cond.holds_on(values, Some(bound as i64), budget)? == (*outcome == claim.outcome)
                {
                    continue;
                }
                return Ok(check.refuted(Counterexample {
                    position: Position::Lists(survey.position(values, budget)?.unwrap_or_default()),
                    outcome: Some(*outcome),
                    start: None,
                    least: before == 0,
                    quantified_up_to: cond.holds_on(values, None, budget).is_err().then_some(bound),
                }));
            }
        }
        check.checked_up_to = Some(survey.whole.ok_or(Stop::Time)?.max);
        Ok(check)
    }
}
