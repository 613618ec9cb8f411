//! Linear forms in atoms, with machine integers.
//!
//! The arithmetic saturates. A form that is not [`Form::is_tame`] must not be believed.

use std::ops::{Add, Neg, Sub};

use num_integer::Integer;
use smallvec::SmallVec;

/// The number of an atom.
pub(crate) type AtomId = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Form {
    /// By rising atom, with no coefficient 0.
    pub(crate) terms: SmallVec<[(AtomId, i64); 5]>,
    pub(crate) constant: i64,
}

impl Form {
    pub(crate) fn number(constant: i64) -> Form {
        Form { terms: SmallVec::new(), constant }
    }

    pub(crate) fn atom(atom: AtomId) -> Form {
        Form { terms: smallvec::smallvec![(atom, 1)], constant: 0 }
    }

    pub(crate) fn as_number(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn as_atom(&self) -> Option<AtomId> {
        match self.terms[..] {
            [(atom, 1)] if self.constant == 0 => Some(atom),
            _ => None,
        }
    }

    pub(crate) fn atoms(&self) -> impl Iterator<Item = AtomId> + '_ {
        self.terms.iter().map(|term| term.0)
    }

    pub(crate) fn coefficient(&self, atom: AtomId) -> i64 {
        self.terms.iter().find(|term| term.0 == atom).map_or(0, |term| term.1)
    }

    /// `self * own + other * theirs`.
    pub(crate) fn mixed(&self, own: i64, other: &Form, theirs: i64) -> Form {
        let mix = |x: i64, y: i64| {
            x.saturating_mul(own).saturating_add(y.saturating_mul(theirs)).clamp(-1 << 62, 1 << 62)
        };
        let (mut terms, mut left, mut right) = (SmallVec::new(), &self.terms[..], &other.terms[..]);
        while let Some(atom) = left.first().into_iter().chain(right.first()).map(|own| own.0).min()
        {
            let take = |side: &mut &[(AtomId, i64)]| match side.split_first() {
                Some((&(first, factor), rest)) if first == atom => {
                    *side = rest;
                    factor
                }
                _ => 0,
            };
            let factor = mix(take(&mut left), take(&mut right));
            if factor != 0 {
                terms.push((atom, factor));
            }
        }
        Form { terms, constant: mix(self.constant, other.constant) }
    }

    pub(crate) fn times(&self, factor: i64) -> Form {
        self.mixed(factor, &Form::default(), 0)
    }

    pub(crate) fn plus(&self, number: i64) -> Form {
        self + &Form::number(number)
    }

    /// Without its constant.
    pub(crate) fn bare(&self) -> Form {
        Form { terms: self.terms.clone(), constant: 0 }
    }

    pub(crate) fn without(&self, atom: AtomId) -> Form {
        self.mixed(1, &Form::atom(atom), -self.coefficient(atom))
    }

    /// The greatest common divisor of the coefficients.
    pub(crate) fn content(&self) -> i64 {
        self.terms.iter().fold(0, |common, term| term.1.gcd(&common))
    }

    /// Each number through `change`.
    pub(crate) fn map(&self, change: impl Fn(i64) -> i64) -> Form {
        let terms = self.terms.iter().map(|&(atom, factor)| (atom, change(factor)));
        Form { terms: terms.filter(|term| term.1 != 0).collect(), constant: change(self.constant) }
    }

    /// The quotient, if it has integer coefficients.
    pub(crate) fn divided(&self, divisor: i64) -> Option<Form> {
        let is_exact = divisor != 0 && self.content().gcd(&self.constant) % divisor == 0;
        is_exact.then(|| self.map(|own| own / divisor))
    }

    /// With the numbers nearest to 0 that are the same modulo `modulus`.
    pub(crate) fn reduced(&self, modulus: i64) -> Form {
        self.map(|own| modulus / 2 - (modulus / 2 - own).rem_euclid(modulus))
    }

    pub(crate) fn leads_upwards(&self) -> bool {
        self.terms.first().is_none_or(|term| term.1 > 0)
    }

    pub(crate) fn is_tame(&self) -> bool {
        self.constant.abs() < 1 << 40 && self.terms.iter().all(|term| term.1.abs() < 1 << 20)
    }
}

impl Add for &Form {
    type Output = Form;

    fn add(self, other: &Form) -> Form {
        self.mixed(1, other, 1)
    }
}

impl Sub for &Form {
    type Output = Form;

    fn sub(self, other: &Form) -> Form {
        self.mixed(1, other, -1)
    }
}

impl Neg for &Form {
    type Output = Form;

    fn neg(self) -> Form {
        self.times(-1)
    }
}

/// The `x` with `x * factor = 1` modulo `modulus`.
pub(crate) fn inverse(factor: i64, modulus: i64) -> Option<i64> {
    let found = factor.rem_euclid(modulus).extended_gcd(&modulus);
    (found.gcd == 1).then(|| found.x.rem_euclid(modulus))
}
