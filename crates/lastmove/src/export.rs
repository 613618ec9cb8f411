//! The proof of a theorem about piles, for another tool to check.

use std::time::Duration;

use lastmove_export as export;
use lastmove_rules::Budget;
use serde::Serialize;

use crate::error::refuse;
use crate::{Error, Game, Kind};

/// A tool that can check a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checker {
    /// Lean 4, without Mathlib. It takes theorems with a linear formula.
    Lean,
    /// An SMT solver such as z3. It takes the same theorems.
    SmtLib,
    /// Walnut 6.2. It takes theorems in base k and in Fibonacci numeration.
    Walnut,
}

/// One file of an export.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExportedFile {
    /// A relative path, with `/` between its parts. It holds none of the rules' text.
    pub path: String,
    /// The contents.
    pub text: String,
}

impl Game {
    /// Solves a game of piles, and writes the proof for `checker`: one file for Lean or SMT-LIB,
    /// and for Walnut the script and then its automata.
    ///
    /// Where the checker cannot take the theorem, the error is [`Error::Input`] and says why.
    pub fn export(&self, checker: Checker, budget: &Budget) -> Result<Vec<ExportedFile>, Error> {
        let certificate =
            "`lastmove solve --certificate FILE` writes a proof for `lastmove verify`";
        if self.kind() != Kind::Piles {
            let help =
                if self.kind() == Kind::Heaps { certificate } else { "see `lastmove report`" };
            return refuse("only theorems about `piles` games can be exported", help);
        }
        let rules = self.rules();
        let solution = lastmove_prover::solve(rules, budget)?;
        if solution.theorem.is_none() {
            let cause = solution.obstacle.as_deref().unwrap_or("no pattern could be proved");
            let unsettled =
                Error::Unsettled(format!("there is no theorem to export, since {cause}"));
            return Err(solution.stopped.map_or(unsettled, Error::Stopped));
        }

        // The search for a short formula may use up the time, and writing takes only a moment.
        let late = budget.check().err();
        let moment =
            Budget::default().with_memory(budget.memory()).with_time(Duration::from_millis(500));
        let budget = if late.is_some() { &moment } else { budget };
        let one = |path: &str, text| vec![(path.to_owned(), text)];
        let (tool, files) = match checker {
            Checker::Lean => {
                ("Lean", export::lean(rules, &solution, budget).map(|text| one("proof.lean", text)))
            }
            Checker::SmtLib => (
                "SMT-LIB",
                export::smtlib(rules, &solution, budget).map(|text| one("proof.smt2", text)),
            ),
            Checker::Walnut => ("Walnut", export::walnut(rules, &solution, budget)),
        };
        match (files, late) {
            (Ok(files), _) => {
                Ok(files.into_iter().map(|(path, text)| ExportedFile { path, text }).collect())
            }
            (Err(export::Error::Stopped(stop)), _) => Err(stop.into()),
            (Err(_), Some(stop)) if checker != Checker::Walnut && solution.strategy.is_none() => {
                Err(stop.into())
            }
            (Err(export::Error::Inapplicable(reason)), _) => {
                let walnut_applies =
                    checker != Checker::Walnut && export::walnut(rules, &solution, budget).is_ok();
                let help =
                    if walnut_applies { "`--to walnut` takes this theorem" } else { certificate };
                refuse(format!("the theorem cannot be exported to {tool}: {reason}"), help)
            }
        }
    }
}
