//! Linear forms in integer variables, with rational coefficients and square roots.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational as Ratio;
use num_traits::{One, Zero};

use super::Var;

/// A sum of terms `coefficient * sqrt(radicand) * variable`, none of them zero.
///
/// Radicands are square-free, so their roots are linearly independent over the rationals: a form
/// is 0 exactly where each of its [`Linear::part`]s is. Radicand 1 holds the rational part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear(BTreeMap<(u64, Option<Var>), Ratio>);

impl Linear {
    pub fn number(n: impl Into<BigInt>) -> Linear {
        Linear::surd(Ratio::from(n.into()), 1)
    }

    /// `factor * sqrt(radicand)`.
    pub fn surd(factor: Ratio, radicand: u64) -> Linear {
        Linear::sum([((radicand, None), factor)])
    }

    pub fn variable(variable: Var) -> Linear {
        Linear::sum([((1, Some(variable)), Ratio::one())])
    }

    fn sum(terms: impl IntoIterator<Item = ((u64, Option<Var>), Ratio)>) -> Linear {
        let mut sum = BTreeMap::new();
        for (key, factor) in terms {
            sum.entry(key).and_modify(|known| *known += &factor).or_insert(factor);
        }
        sum.retain(|_, factor| !factor.is_zero());
        Linear(sum)
    }

    pub fn plus(&self, other: &Linear) -> Linear {
        Linear::sum(self.0.clone().into_iter().chain(other.0.clone()))
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Linear {
        Linear(self.0.iter().map(|(key, factor)| (*key, -factor)).collect())
    }

    pub fn add(&self, n: impl Into<BigInt>) -> Linear {
        self.plus(&Linear::number(n))
    }

    pub fn scaled(&self, by: &Ratio) -> Linear {
        Linear::sum(self.0.iter().map(|(key, factor)| (*key, factor * by)))
    }

    /// The product with a form that has no variables, unless it is unduly large.
    pub fn times(&self, constant: &Linear) -> Option<Linear> {
        let mut terms = Vec::new();
        for (&(left, variable), x) in &self.0 {
            for (&(right, _), y) in &constant.0 {
                let shared = left.gcd(&right);
                let radicand = (left / shared).checked_mul(right / shared)?;
                terms.push(((radicand, variable), x * y * BigInt::from(shared)));
            }
        }
        Some(Linear::sum(terms)).filter(Linear::is_modest)
    }

    /// Whether arithmetic on it is quick.
    pub fn is_modest(&self) -> bool {
        let bits = self.0.values().map(|factor| factor.numer().bits() + factor.denom().bits());
        self.0.len() <= 128 && bits.sum::<u64>() <= 1 << 13
    }

    /// The reciprocal of a constant that is not 0 and has at most one square root.
    pub fn inverse(&self) -> Option<Linear> {
        let rational = self.part(1);
        let conjugate = rational.minus(&self.minus(&rational));
        let norm = self.times(&conjugate)?.as_ratio().filter(|norm| !norm.is_zero())?;
        Some(conjugate.scaled(&norm.recip()))
    }

    /// The rational form that multiplies `sqrt(radicand)`.
    pub fn part(&self, radicand: u64) -> Linear {
        let terms = self.0.iter().filter(|(key, _)| key.0 == radicand);
        Linear(terms.map(|(key, factor)| ((1, key.1), factor.clone())).collect())
    }

    /// The radicands above 1.
    pub fn radicands(&self) -> Vec<u64> {
        let mut radicands: Vec<u64> = self.0.keys().map(|key| key.0).filter(|&r| r > 1).collect();
        radicands.dedup();
        radicands
    }

    /// Each variable with its coefficient; in increasing order if the form is rational.
    pub fn terms(&self) -> impl Iterator<Item = (Var, &Ratio)> {
        self.0.iter().filter_map(|(key, factor)| Some((key.1?, factor)))
    }

    /// The rational coefficient of a variable, or with `None` the rational constant.
    pub fn coefficient(&self, of: Option<Var>) -> Ratio {
        self.0.get(&(1, of)).cloned().unwrap_or_default()
    }

    pub fn is_constant(&self) -> bool {
        self.terms().next().is_none()
    }

    pub fn as_ratio(&self) -> Option<Ratio> {
        self.0.keys().all(|key| *key == (1, None)).then(|| self.coefficient(None))
    }

    pub fn as_integer(&self) -> Option<BigInt> {
        self.as_ratio().filter(Ratio::is_integer).map(|n| n.to_integer())
    }

    /// The least common denominator of the coefficients.
    pub fn denominator(&self) -> Ratio {
        self.0.values().fold(BigInt::one(), |lcm, factor| lcm.lcm(factor.denom())).into()
    }

    /// The largest number of which every variable's coefficient is a whole multiple.
    pub fn content(&self) -> Ratio {
        let (top, bottom) = self.terms().fold((BigInt::ZERO, BigInt::one()), |so_far, (_, c)| {
            (so_far.0.gcd(c.numer()), so_far.1.lcm(c.denom()))
        });
        Ratio::new(top, bottom)
    }

    /// Whether every coefficient is an integer.
    pub fn is_integral(&self) -> bool {
        self.0.iter().all(|(key, factor)| key.0 == 1 && factor.is_integer())
    }

    /// A rational form with `value` for `variable`.
    pub fn with(&self, variable: Var, value: &Linear) -> Linear {
        let change = value.minus(&Linear::variable(variable));
        self.plus(&change.scaled(&self.coefficient(Some(variable))))
    }
}
