//! Formulas without negation or quantifiers.

use std::ops::Not;

use num_traits::Signed;

use crate::Polynomial;

/// A statement about the values of atoms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    /// This polynomial, which has atoms and is in lowest terms, is at least 0.
    AtLeast(Polynomial),
    /// Each holds.
    All(Vec<Formula>),
    /// One holds.
    Any(Vec<Formula>),
}

impl Formula {
    /// True or false.
    pub fn truth(value: bool) -> Formula {
        if value { Formula::All(Vec::new()) } else { Formula::Any(Vec::new()) }
    }

    /// `value >= 0`.
    pub fn at_least(value: &Polynomial) -> Formula {
        match value.as_constant() {
            Some(number) => Formula::truth(!number.is_negative()),
            None => Formula::AtLeast(value.tightened()),
        }
    }

    /// `value > 0`.
    pub fn positive(value: &Polynomial) -> Formula {
        Formula::at_least(&value.plus(-1))
    }

    /// `value == 0`.
    pub fn zero(value: &Polynomial) -> Formula {
        Formula::all([Formula::at_least(value), Formula::at_least(&-value)])
    }

    fn join(is_all: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let (mut kept, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for part in parts {
            let inner = match (part, is_all) {
                (Formula::All(inner), true) | (Formula::Any(inner), false) => inner,
                (part, _) => vec![part],
            };
            for part in inner {
                let is_opposed =
                    matches!(part, Formula::AtLeast(_)) && seen.contains(&!part.clone());
                if is_opposed || part == Formula::truth(!is_all) {
                    return Formula::truth(!is_all);
                }
                if !matches!(part, Formula::AtLeast(_)) || seen.insert(part.clone()) {
                    kept.push(part);
                }
            }
        }
        match (kept.len(), is_all) {
            (1, _) => kept.swap_remove(0),
            (_, true) => Formula::All(kept),
            (_, false) => Formula::Any(kept),
        }
    }

    /// The conjunction.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(true, parts)
    }

    /// The disjunction.
    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::join(false, parts)
    }

    /// `if self then yes else no`.
    pub fn choose(self, yes: Formula, no: Formula) -> Formula {
        Formula::all([Formula::any([!self.clone(), yes]), Formula::any([self, no])])
    }

    /// Whether both hold or neither does.
    pub fn agrees(self, other: Formula) -> Formula {
        if self == other { Formula::truth(true) } else { self.choose(other.clone(), !other) }
    }

    /// The same formula of other polynomials.
    pub fn map(&self, change: &mut dyn FnMut(&Polynomial) -> Formula) -> Formula {
        match self {
            Formula::AtLeast(value) => change(value),
            Formula::All(parts) => {
                Formula::all(parts.iter().map(|own| own.map(change)).collect::<Vec<_>>())
            }
            Formula::Any(parts) => {
                Formula::any(parts.iter().map(|own| own.map(change)).collect::<Vec<_>>())
            }
        }
    }

    /// Each polynomial in it.
    pub fn polynomials(&self) -> Vec<&Polynomial> {
        match self {
            Formula::AtLeast(value) => vec![value],
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().flat_map(Formula::polynomials).collect()
            }
        }
    }

    /// A formula that says the same where `known` holds, without the inequalities that one of its own settles.
    pub fn assuming(&self, known: &Formula) -> Formula {
        let parts =
            if let Formula::All(parts) = known { &parts[..] } else { std::slice::from_ref(known) };
        let follows = |value: &Polynomial| {
            parts.iter().any(|own| matches!(own, Formula::AtLeast(own) if (value - own).as_constant().is_some_and(|slack| !slack.is_negative())))
        };
        self.map(&mut |value| match (follows(value), follows(&(-value).plus(-1))) {
            (false, false) => Formula::AtLeast(value.clone()),
            (holds, _) => Formula::truth(holds),
        })
    }

    /// That two tuples of one length are equal.
    pub fn equal(these: &[Polynomial], those: &[Polynomial]) -> Formula {
        Formula::all(these.iter().zip(those).map(|(x, y)| Formula::zero(&(x - y))))
    }

    /// How much there is of it, to bound the work.
    pub fn size(&self) -> usize {
        match self {
            Formula::AtLeast(value) => value.size(),
            Formula::All(parts) | Formula::Any(parts) => {
                1 + parts.iter().map(Formula::size).sum::<usize>()
            }
        }
    }
}

impl Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self {
            Formula::AtLeast(value) => Formula::AtLeast((-&value).plus(-1)),
            Formula::All(parts) => Formula::Any(parts.into_iter().map(Not::not).collect()),
            Formula::Any(parts) => Formula::All(parts.into_iter().map(Not::not).collect()),
        }
    }
}
