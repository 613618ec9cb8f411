//! The proof of a theorem about piles, for another tool to check.

use std::time::Duration;

use lastmove_export as export;
use lastmove_rules::Budget;

use crate::error::refuse;
use crate::export::CERTIFICATE;
use crate::{Checker, Error, ExportedFile, Game, gate};

pub(super) fn export(
    game: &Game,
    checker: Checker,
    budget: &Budget,
) -> Result<Vec<ExportedFile>, Error> {
    let rules = game.rules();
    let mut solution = lastmove_prover::solve(rules, budget)?;
    solution.plan(budget);
    if solution.proof.is_none() && solution.lemmas.is_none() {
        let cause = solution
            .theorem
            .obstacle
            .as_ref()
            .map_or("no pattern could be proved".into(), crate::present::obstacle);
        let unsettled = Error::Unsettled(format!("there is no theorem to export, since {cause}"));
        return Err(solution.theorem.stopped.map_or(unsettled, Error::Stopped));
    }
    gate::admit_proof(game, solution.theorem.certificate.clone(), budget)?;

    // The search for a short formula may use up the time, and writing takes only a moment.
    let late = budget.check().err();
    let budget = &budget.clone().with_grace(Duration::from_millis(500));
    let write = |checker| match checker {
        Checker::Lean => Ok(vec![("proof.lean".into(), export::lean(rules, &solution, budget)?)]),
        Checker::SmtLib => {
            Ok(vec![("proof.smt2".into(), export::smtlib(rules, &solution, budget)?)])
        }
        Checker::Walnut => export::walnut(rules, &solution, budget),
    };
    let reason = match write(checker) {
        Ok(files) => {
            return Ok(files.into_iter().map(|(path, text)| ExportedFile { path, text }).collect());
        }
        Err(export::Error::Stopped(stop)) => return Err(stop.into()),
        Err(export::Error::Inapplicable(reason)) => reason,
    };
    let is_linear = checker != Checker::Walnut;
    // With more time there might have been a strategy to export.
    if let Some(stop) =
        late.filter(|_| is_linear && solution.lemmas.is_none() && solution.plans.is_empty())
    {
        return Err(stop.into());
    }
    let tool = ["Lean", "SMT-LIB", "Walnut"][checker as usize];
    let walnut_applies = is_linear && write(Checker::Walnut).is_ok();
    let help = if walnut_applies { "`--to walnut` takes this theorem" } else { CERTIFICATE };
    refuse(format!("the theorem cannot be exported to {tool}: {reason}"), help)
}
