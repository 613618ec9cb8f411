//! The theorem about a game of heaps: a period, and what the prover for piles adds to it.

use std::time::Duration;

use lastmove_heaps as engine;
use lastmove_prover::{self as prover, Finding};
use lastmove_rules::{Budget, Cond, Outcome};
use lastmove_theorem::heaps::Reason;
use lastmove_theorem::{self as theorem, Evidence, Obstacle, Statement, Step, Subject, Theorem};

use super::HeapEngine;
use crate::kinds::piles::patience;
use crate::{Error, Game};

/// The most time for the theorem about a family of starts.
const STARTS_TIME: Duration = Duration::from_secs(10);

impl HeapEngine {
    pub(super) fn theorem(&self, game: &Game, budget: &Budget) -> Result<Theorem, Error> {
        // The prover gets a share of the time, if it may have something to add.
        let has_code = || engine::has_code(game.rules(), budget).unwrap_or(false);
        let share = match budget.remaining().filter(|_| self.pile(game).is_some() || !has_code()) {
            Some(time) => budget.clone().with_time(time.mul_f64(0.75)),
            None => budget.clone(),
        };
        let engine::Solution { mut theorem, proof, outcomes, .. } =
            engine::solve(game.rules(), &share)?;
        if let Some(proof) = proof {
            let (starts, budget) =
                (proof.starts_as_pile(game.rules()), budget.clone().with_time(STARTS_TIME));
            let starts = starts.and_then(|pile| prover::solve(&pile, &budget).ok()?.theorem.starts);
            theorem.starts = starts.filter(|starts| starts.evidence == Evidence::Proof);
            self.known().periods.push(proof);
            return Ok(theorem);
        }
        let rest = budget.clone().with_time(patience(budget, 1));
        match self.pile(game).zip(self.solve_pile(game, &rest)) {
            Some((pile, found)) if found.theorem().has_proof() => {
                adopt(&mut theorem, pile, found.theorem().clone(), &rest);
                return Ok(theorem);
            }
            Some((_, found)) => {
                let is_bug = |obstacle: &Obstacle| matches!(obstacle, Obstacle::Rejected(_));
                theorem.obstacle = found.theorem().obstacle.clone().filter(is_bug);
            }
            None => {}
        }
        if let Evidence::Table(bound) = theorem.statement.evidence
            && let Ok(regions) = prover::conjecture(&outcomes, &rest)
            && !regions.is_empty()
        {
            (theorem.statement.regions, theorem.statement.evidence) =
                (regions, Evidence::Fit(bound));
        }
        Ok(theorem)
    }
}

/// Whether the conjectured regions are those of the pile, if the prover can tell.
fn judge(conjecture: &Statement, pile: &Game, budget: &Budget) -> Option<bool> {
    let finding = |(&outcome, condition): (&Outcome, &Cond)| {
        let claim = prover::Claim { condition, outcome, about_start: false };
        prover::check(pile.rules(), &claim, budget).ok().map(|check| check.finding)
    };
    let findings: Vec<_> = conjecture.regions.iter().map(finding).collect::<Option<_>>()?;
    if findings.iter().any(|finding| matches!(finding, Finding::Refuted(_))) {
        return Some(false);
    }
    let is_whole = conjecture.outcomes.iter().all(|own| conjecture.regions.contains_key(own));
    let is_proved = findings.iter().all(|finding| *finding == Finding::Proved);
    (is_whole && is_proved && !findings.is_empty()).then_some(true)
}

/// Puts the theorem about a single heap, as `pile`, in place of what a table showed of it.
fn adopt(theorem: &mut Theorem, pile: &Game, mut found: Theorem, budget: &Budget) {
    let Subject::Heaps(sequence) = &mut theorem.subject else { return };
    let holds = judge(&theorem.statement, pile, budget);
    if holds == Some(true) {
        found.statement.regions = std::mem::take(&mut theorem.statement.regions);
    }
    if pile.is_partizan() || pile.rules().misere {
        // Without Grundy values, nothing else was asked.
        sequence.period = sequence.period.filter(|_| holds == Some(true));
        (sequence.evidence, theorem.stopped) = (Evidence::Proof, None);
        theorem.argument = vec![Step::new(Reason::SumsDiffer)];
    } else if holds == Some(false) {
        sequence.period = None;
        sequence.evidence = sequence.evidence.bound().map_or(Evidence::None, Evidence::Table);
        let is_period =
            |step: &Step| matches!(step.reason, theorem::Reason::Heaps(Reason::Repeats(..)));
        theorem.argument.retain(|step| !is_period(step));
    }
    theorem.argument.insert(0, Step::of(Reason::AsPile, found.argument));
    if !found.strategy.is_empty() {
        theorem.strategy.insert(0, Step::of(Reason::OneHeap, found.strategy));
    }
    (theorem.statement, theorem.starts) = (found.statement, found.starts);
    (theorem.certificate, theorem.symbols) = (found.certificate, found.symbols);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conjectured_period_that_the_pile_refutes_is_dropped() {
        let (budget, rules) =
            (Budget::default(), "heap n\nmove n - 1\nmove n - 2 if n == 2000 + n % 2\n");
        for (play, evidence) in
            [("normal", crate::Status::Unknown), ("misere", crate::Status::Proved)]
        {
            let game = Game::parse(&format!("{rules}play {play}")).unwrap();
            // The table ends before the second move is first allowed.
            let short = engine::solve(game.rules(), &budget.clone().with_memory(2000));
            let mut theorem = short.unwrap().theorem;
            assert!(
                matches!(theorem.evidence(), Evidence::Fit(..2000)),
                "{:?}",
                theorem.evidence()
            );
            let pile = Game::of(game.rules().single_heap().unwrap());
            adopt(&mut theorem, &pile, pile.solve(&budget).unwrap().theorem().clone(), &budget);
            assert_eq!((theorem.status(), theorem.statement.evidence), (evidence, Evidence::Proof));
            assert!(
                matches!(theorem.subject, Subject::Heaps(sequence) if sequence.period.is_none())
            );
        }
    }
}
