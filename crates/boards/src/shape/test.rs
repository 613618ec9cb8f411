//! Conditions on a board, in a normal form in which equal meanings are mostly equal terms.

use lastmove_rules::{Cond, Grid};

use super::{Alphabet, Stencil, Turn};

/// A condition made of patterns. Lists are flat and sorted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Test {
    /// The pattern occurs (`true`), or does not.
    Occurs(Stencil, bool),
    All(Vec<Test>),
    Any(Vec<Test>),
}

/// Gathers the patterns of a condition; `None` if it has no [`Test`].
pub(super) fn collect_patterns<'a>(cond: &'a Cond, found: &mut Vec<&'a Grid>) -> Option<()> {
    match cond {
        Cond::Bool(_) => {}
        Cond::Occurs(patterns) => found.extend(patterns),
        Cond::Not(inner) => collect_patterns(inner, found)?,
        Cond::And(terms) | Cond::Or(terms) => {
            terms.iter().try_for_each(|term| collect_patterns(term, found))?;
        }
        _ => return None,
    }
    Some(())
}

impl Test {
    /// The test that `cond` is `truth`, for a condition that [`collect_patterns`] accepts.
    pub(super) fn new(cond: &Cond, truth: bool, alphabet: &Alphabet) -> Test {
        match cond {
            Cond::Occurs(patterns) => {
                let occurs = |pattern| Test::Occurs(alphabet.stencil(pattern, pattern), truth);
                Test::joined(!truth, patterns.iter().map(occurs))
            }
            Cond::Not(inner) => Test::new(inner, !truth, alphabet),
            Cond::And(terms) | Cond::Or(terms) => Test::joined(
                matches!(cond, Cond::And(_)) == truth,
                terms.iter().map(|term| Test::new(term, truth, alphabet)),
            ),
            _ => Test::joined((*cond == Cond::Bool(true)) == truth, std::iter::empty()),
        }
    }

    /// All of the terms, or any of them.
    pub(super) fn joined(all: bool, terms: impl Iterator<Item = Test>) -> Test {
        let mut flat = Vec::new();
        for term in terms {
            match (term, all) {
                (Test::All(inner), true) | (Test::Any(inner), false) => flat.extend(inner),
                (term, _) => flat.push(term),
            }
        }
        flat.sort();
        flat.dedup();
        match flat.len() {
            1 => flat.remove(0),
            _ if all => Test::All(flat),
            _ => Test::Any(flat),
        }
    }

    pub(super) fn negated(&self) -> Test {
        match self {
            Test::Occurs(stencil, truth) => Test::Occurs(stencil.clone(), !truth),
            Test::All(terms) => Test::joined(false, terms.iter().map(Test::negated)),
            Test::Any(terms) => Test::joined(true, terms.iter().map(Test::negated)),
        }
    }

    pub(super) fn turned(&self, turn: Turn) -> Test {
        match self {
            Test::Occurs(stencil, truth) => Test::Occurs(turn.stencil(stencil), *truth),
            Test::All(terms) | Test::Any(terms) => {
                Test::joined(matches!(self, Test::All(_)), terms.iter().map(|t| t.turned(turn)))
            }
        }
    }

    /// The patterns, if the test says that none of them occurs.
    pub(super) fn forbidden(&self) -> Option<Vec<Stencil>> {
        let absent = |test: &Test| match test {
            Test::Occurs(stencil, false) => Some(stencil.clone()),
            _ => None,
        };
        match self {
            Test::All(terms) => terms.iter().map(absent).collect(),
            _ => absent(self).map(|stencil| vec![stencil]),
        }
    }
}
