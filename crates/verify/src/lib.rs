//! The certificate format of lastmove, and its independent checker.

mod format;

use std::fmt;

pub use format::{Automaton, Certificate, Claims, Code, Mover, Period, Proof, Rank, Sets, VERSION};
pub use lastmove_rules::{Budget, Stop};

/// What a certificate proves. The texts come from the file, so escape them before showing them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The rules that the theorem is about.
    pub rules: String,
    /// Every parameter of the rules with its value in decimal, in the order of the rules.
    pub parameters: Vec<(String, String)>,
    /// The theorem in words, a sentence a line. It includes the claims.
    pub theorem: Vec<String>,
    /// The claims about positions, or single heaps.
    pub claims: Claims,
    /// The claims about the family of starts.
    pub start_claims: Claims,
}

/// Why a certificate was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// It is not a proof that this release can read and confirm, for this reason.
    Rejected(String),
    /// A limit was reached first, which says nothing of the proof.
    Stopped(Stop),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Rejected(reason) => f.write_str(reason),
            Failure::Stopped(stop) => stop.fmt(f),
        }
    }
}

impl std::error::Error for Failure {}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

type Checked<T> = Result<T, Failure>;

fn reject<T>(reason: impl Into<String>) -> Checked<T> {
    Err(Failure::Rejected(reason.into()))
}

/// Checks the text of a certificate, and says what it proves.
pub fn verify(text: &str, budget: &Budget) -> Result<Verified, Failure> {
    budget.fits(text.len() as u128 * 32)?;
    Certificate::from_json(text)?;
    reject("this kind of proof cannot be checked yet")
}
