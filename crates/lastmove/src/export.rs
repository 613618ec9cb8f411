//! A proof for another tool to check, and a theorem as a program.

use lastmove_rules::Budget;
use serde::Serialize;

use crate::error::refuse;
use crate::{Error, Game, Solution, Status};

/// What to do where no export applies.
pub(crate) const CERTIFICATE: &str =
    "`lastmove solve --certificate FILE` writes a proof for `lastmove verify`";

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

/// A language that a theorem can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.9 or later.
    Python,
    /// C++14 or later, with `__int128`.
    Cpp,
}

/// A theorem as a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Whether what it computes is proved or conjectured.
    pub status: Status,
    /// The source: a function `wins`, and a `main` that answers a position a line.
    pub text: String,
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
        self.engine().export(self, checker, budget)
    }

    /// Writes a solution of this game as a program. The error says why it cannot be one.
    pub fn program(&self, solution: &Solution, language: Language) -> Result<Program, Error> {
        let language = match language {
            Language::Python => lastmove_export::Language::Python,
            Language::Cpp => lastmove_export::Language::Cpp,
        };
        match lastmove_export::code(solution.game(self).rules(), solution.theorem(), language) {
            Ok((text, true)) => Ok(Program { status: Status::Proved, text }),
            Ok((text, false)) => Ok(Program { status: Status::Conjectured, text }),
            Err(lastmove_export::Error::Stopped(stop)) => Err(stop.into()),
            Err(_) if solution.status == Status::Unknown && solution.losing.is_none() => {
                let cause = "there is no theorem to export, since no pattern was found";
                Err(solution.stopped.map_or(Error::Unsettled(cause.into()), Error::Stopped))
            }
            Err(lastmove_export::Error::Inapplicable(reason)) => refuse(
                format!("the theorem cannot be written as a program: {reason}"),
                "`lastmove ask --batch` answers a position a line",
            ),
        }
    }
}
