//! Theorems about lists: from the starts, and for all positions from a guessed formula.

use std::sync::{Arc, PoisonError};
use std::time::Duration;

use lastmove_rules::{Budget, Cond, Expr, Outcome, Player};
use lastmove_strategies::{Miss, Proof, for_all_positions, from_the_starts};
use lastmove_theorem::{Evidence, Obstacle, Regions, Statement, Theorem};

use super::ListEngine;
use super::survey::Survey;
use crate::guess::share;
use crate::{Error, Game};

/// The longest that one kind of proof is looked for.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

/// Makes a statement a proved one with these regions.
fn assert(statement: &mut Statement, regions: Regions) {
    statement.outcomes =
        regions.iter().filter(|own| *own.1 != Cond::Bool(false)).map(|own| *own.0).collect();
    (statement.regions, statement.evidence) = (regions, Evidence::Proof);
}

impl Game {
    /// Puts a proof into a theorem, with the shortest formula for the starts that follows from it.
    pub(crate) fn state_proof(
        &self,
        mut proof: Proof,
        theorem: &mut Theorem,
        budget: &Budget,
    ) -> Result<Proof, Error> {
        let variables = proof.start_variables();
        if proof.settles_starts() && !variables.is_empty() {
            let (budget, family) =
                (&budget.clone().with_grace(Duration::from_millis(400)), self.family(true, None)?);
            let fitted = family.map(|own| {
                own.fit(
                    &|point| proof.start_fate(point, budget),
                    &share(budget, PATIENCE / 10, 0.4),
                )
            });
            let mut starts = fitted.unwrap_or(Statement { variables, ..Statement::default() });
            let forms = [starts.regions.clone(), proof.start_regions()]
                .into_iter()
                .filter(|own| own.contains_key(&Outcome::P));
            if let Some(regions) = forms
                .into_iter()
                .find(|own| proof.claim(own, true, &share(budget, PATIENCE, 0.7)).is_ok())
            {
                assert(&mut starts, regions);
                theorem.starts = Some(starts);
            }
        }
        proof.state(theorem);
        Ok(proof)
    }
}

impl ListEngine {
    pub(crate) fn kept_proof(&self) -> Option<Arc<Proof>> {
        self.proof.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn keep(&self, proof: Option<Proof>) {
        *self.proof.lock().unwrap_or_else(PoisonError::into_inner) = proof.map(Arc::new);
    }

    /// Where each player loses when it is their turn, if the statement is right.
    fn lost(&self, game: &Game, regions: &Regions, budget: &Budget) -> Option<Vec<Cond>> {
        let among = |outcomes: [Outcome; 2]| {
            Cond::any(outcomes.iter().filter_map(|own| regions.get(own).cloned()))
        };
        let of =
            |mover: Player| match game.mover().filter(|&own| own != mover && game.is_partizan()) {
                None => Some(among([Outcome::P, [Outcome::R, Outcome::L][mover as usize]])),
                Some(_) => {
                    let other = game.with_mover(&game.players()[mover as usize]).ok()?;
                    let found = self.fit(
                        &other,
                        &mut Survey::new(self, &other, false),
                        (&self.rules.names, None),
                        &share(budget, PATIENCE, 0.6),
                    );
                    found.ok()?.regions.remove(&Outcome::P)
                }
            };
        game.rules().movers().iter().map(|&mover| of(mover)).collect()
    }

    /// Proves the guessed statement about all positions, if it can.
    pub(super) fn prove_positions(
        &self,
        game: &Game,
        theorem: &mut Theorem,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let (regions, most) = (theorem.statement.regions.clone(), share(budget, PATIENCE, 0.8));
        let Some(lost) = (!regions.is_empty()).then(|| self.lost(game, &regions, &most)).flatten()
        else {
            return Ok(false);
        };
        match for_all_positions(game.rules(), &lost, &most)
            .and_then(|mut own| own.claim(&regions, false, &most).map(|()| own))
        {
            Ok(proof) => {
                assert(&mut theorem.statement, regions);
                theorem.observations = None;
                self.keep(Some(game.state_proof(proof, theorem, budget)?));
                return Ok(true);
            }
            Err(Miss::Beyond(what)) => theorem.obstacle = Some(Obstacle::Beyond(what)),
            Err(Miss::Termination) => theorem.obstacle = Some(Obstacle::Termination),
            Err(_) => {}
        }
        Ok(false)
    }

    /// The game with some values for the parameters that vary, if only its start depends on them.
    fn without_parameters(&self, game: &Game) -> Option<Game> {
        let (rules, lifted) = (&self.rules, &game.rules().lifted);
        let is_read = |slot: usize| {
            rules
                .moves
                .iter()
                .any(|rule| rule.guard.uses(slot) || rule.exprs().any(|own| own.uses(slot)))
                || rules.endings.iter().any(|own| own.when.uses(slot))
        };
        (!lifted.is_empty() && !(rules.names.len() - lifted.len()..rules.names.len()).any(is_read))
            .then_some(())?;
        game.with(
            &lifted
                .iter()
                .map(|name| {
                    (name.clone(), game.rules().least(name).cloned().unwrap_or_default() + 3)
                })
                .collect::<Vec<_>>(),
        )
        .ok()
    }

    /// What can be proved of a family of starts in part of the time. Nothing else is looked at for long.
    pub(crate) fn of_starts(&self, game: &Game, budget: &Budget) -> Result<Theorem, Error> {
        let mut theorem = Theorem::default();
        let proof = from_the_starts(game.rules(), &share(budget, PATIENCE, 0.55)).ok();
        let is_settled = proof.as_ref().is_some_and(Proof::settles_starts);
        if !is_settled || game.rules().lifted.is_empty() {
            let (plain, moment) = (self.without_parameters(game), share(budget, PATIENCE, 0.2));
            match plain.as_ref().and_then(|own| Some((own, own.engine().lists()?))) {
                Some((plain, engine)) => engine.guess_positions(plain, &mut theorem, &moment)?,
                None => self.guess_positions(game, &mut theorem, &moment)?,
            }
            let (parts, all): (Vec<Expr>, _) = (
                (0..theorem.statement.variables.len()).map(Expr::Var).collect(),
                self.rules.names.len(),
            );
            theorem
                .statement
                .regions
                .values_mut()
                .for_each(|own| *own = own.substitute(&parts, all));
            theorem.statement.variables.clone_from(&self.rules.names);
            if self.prove_positions(game, &mut theorem, &share(budget, PATIENCE, 0.3))? {
                return Ok(theorem);
            }
        }
        if let Some(proof) = proof {
            self.keep(Some(game.state_proof(proof, &mut theorem, budget)?));
        }
        Ok(theorem)
    }

    pub(super) fn theorem(&self, game: &Game, budget: &Budget) -> Result<Theorem, Error> {
        let mut theorem =
            if game.has_family() { self.of_starts(game, budget)? } else { Theorem::default() };
        let is_proved = theorem.statement.evidence == Evidence::Proof;
        if theorem.starts.is_none() {
            let rest = self.guess_starts(game, &mut theorem, budget)?;
            if !is_proved {
                self.guess_positions(game, &mut theorem, &share(&rest, Duration::MAX / 2, 0.85))?;
            }
            if !theorem.has_proof() {
                self.prove_positions(game, &mut theorem, budget)?;
            }
        }
        theorem.stopped =
            budget.check().err().filter(|_| theorem.statement.evidence != Evidence::Proof);
        Ok(theorem)
    }
}
