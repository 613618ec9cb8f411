//! Polynomials in atoms, with integer coefficients.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// A product of atoms, by their numbers in ascending order. The empty one is 1.
pub type Monomial = Vec<u32>;

/// A sum of monomials, none with the coefficient 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Polynomial(BTreeMap<Monomial, BigInt>);

impl Polynomial {
    /// A number.
    pub fn constant(value: impl Into<BigInt>) -> Polynomial {
        Polynomial::of([(Vec::new(), value.into())])
    }

    /// One atom.
    pub fn atom(atom: u32) -> Polynomial {
        Polynomial::of([(vec![atom], BigInt::one())])
    }

    /// The sum of these terms, whose atoms may be in any order.
    pub fn of(terms: impl IntoIterator<Item = (Monomial, BigInt)>) -> Polynomial {
        let mut all: BTreeMap<Monomial, BigInt> = BTreeMap::new();
        for (mut monomial, coefficient) in terms {
            monomial.sort_unstable();
            *all.entry(monomial).or_default() += coefficient;
        }
        all.retain(|_, coefficient| !coefficient.is_zero());
        Polynomial(all)
    }

    /// Its terms, the constant first.
    pub fn terms(&self) -> impl Iterator<Item = (&Monomial, &BigInt)> + Clone {
        self.0.iter()
    }

    /// Its atoms, with repeats.
    pub fn atoms(&self) -> impl Iterator<Item = u32> {
        self.0.keys().flatten().copied()
    }

    /// The same polynomial of other terms.
    pub fn map(&self, change: &mut dyn FnMut(u32) -> Polynomial) -> Polynomial {
        let mut term = |(monomial, factor): (&Monomial, &BigInt)| {
            monomial.iter().fold(Polynomial::constant(factor.clone()), |product, &atom| {
                &product * &change(atom)
            })
        };
        Polynomial::of(self.terms().flat_map(|own| term(own).0))
    }

    /// Its value, if it has no atoms.
    pub fn as_constant(&self) -> Option<BigInt> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    /// The atom that it is, if it is one.
    pub fn as_atom(&self) -> Option<u32> {
        let atom = *self.0.keys().next()?.first()?;
        (*self == Polynomial::atom(atom)).then_some(atom)
    }

    /// The part with atoms, and the constant.
    pub fn split(&self) -> (Polynomial, BigInt) {
        let mut form = self.clone();
        let constant = form.0.remove(&Vec::new()).unwrap_or_default();
        (form, constant)
    }

    /// The one in lowest terms that is at least 0 at the same integer points.
    pub fn tightened(&self) -> Polynomial {
        let with_atoms = self.terms().filter(|term| !term.0.is_empty());
        let common =
            with_atoms.fold(BigInt::ZERO, |common, term| common.gcd(term.1)).max(BigInt::one());
        Polynomial::of(
            self.terms().map(|(monomial, own)| (monomial.clone(), own.div_floor(&common))),
        )
    }

    /// This plus a number.
    pub fn plus(&self, number: i64) -> Polynomial {
        self + &Polynomial::constant(number)
    }

    /// This times a number.
    pub fn times(&self, number: i64) -> Polynomial {
        self * &Polynomial::constant(number)
    }

    /// How much there is of it, to bound the work.
    pub fn size(&self) -> usize {
        self.terms().map(|(monomial, own)| 1 + monomial.len() + own.bits() as usize / 64).sum()
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: &Polynomial) -> Polynomial {
        Polynomial::of(self.terms().chain(other.terms()).map(|(x, y)| (x.clone(), y.clone())))
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        Polynomial(self.terms().map(|(monomial, own)| (monomial.clone(), -own)).collect())
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: &Polynomial) -> Polynomial {
        self + &-other
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: &Polynomial) -> Polynomial {
        let pairs = self.terms().flat_map(|x| other.terms().map(move |y| (x, y)));
        Polynomial::of(pairs.map(|(x, y)| ([&x.0[..], &y.0[..]].concat(), x.1 * y.1)))
    }
}
