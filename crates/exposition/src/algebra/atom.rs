//! What is not linear: variables, and functions of forms.

use std::rc::Rc;

use lastmove_rules::{Budget, Expr, Predicate, Quadratic, word};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::form::Form;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Atom {
    /// Its name, and its own number, since names recur.
    Variable(Rc<str>, usize),
    Apply(Function, Vec<Form>),
}

/// A function from integers to an integer. Predicates have the values 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    /// The floor of the quotient by a positive constant.
    Quotient(i64),
    Remainder(i64),
    Min,
    Max,
    Abs,
    /// Of natural numbers.
    NimSum,
    Valuation(i64),
    /// The largest power of the base that divides a number; 1 for 0.
    LowestPower(i64),
    /// The largest power of `base` up to the argument over `below`; 1 if there is none.
    TopPower {
        base: i64,
        below: i64,
    },
    /// Whether the argument over `below` is a power of `base`.
    IsPower {
        base: i64,
        below: i64,
    },
    /// The smallest term of the Zeckendorf sum; 0 below 1.
    Zeckendorf,
    /// A member of the lower or the upper of two Beatty sequences that differ by `gap` times the index.
    Beatty {
        gap: i64,
        is_upper: bool,
    },
    /// The index at which one of those sequences has a natural number.
    Index {
        gap: i64,
    },
    /// The first argument modulo the second.
    Modulo,
    /// Whether the first argument divides the second.
    Divides,
    IsPrime,
    /// Any other integer, with the arguments in its first slots.
    Opaque(Rc<Expr>),
}

/// The slope of the lower sequence: the root of `1/x + 1/(x + gap) = 1`.
pub(crate) fn slope(gap: i64) -> Option<Quadratic> {
    Quadratic::new(2 - gap, 1, gap * gap + 4, 2)
}

fn zeckendorf(mut number: i64) -> i64 {
    loop {
        let (mut term, mut next) = (1, 2);
        while next <= number {
            (term, next) = (next, term + next);
        }
        if term >= number {
            return number.max(0);
        }
        number -= term;
    }
}

impl Function {
    pub(crate) fn is_predicate(&self) -> bool {
        matches!(self, Function::IsPower { .. } | Function::Divides | Function::IsPrime)
    }

    /// Its value, where it has one that is small and quick to find.
    pub(crate) fn value(&self, given: &[i64], budget: &Budget) -> Option<i64> {
        given.iter().all(|own| own.unsigned_abs() < 1 << 40).then_some(())?;
        let holds = |predicate, x, y| word::predicate(predicate, x, y, &mut 0).map(i64::from);
        let valuation = |x, base| word::binary(lastmove_rules::Function::Valuation, x, base);
        let x = given.first().copied().unwrap_or(0);
        match *self {
            Function::Quotient(divisor) => Some(x.div_euclid(divisor)),
            Function::Remainder(modulus) => Some(x.rem_euclid(modulus)),
            Function::Min => given.iter().copied().min(),
            Function::Max => given.iter().copied().max(),
            Function::Abs => Some(x.abs()),
            Function::NimSum => {
                given.iter().try_fold(0, |sum, &own| (own >= 0).then_some(sum ^ own))
            }
            Function::Valuation(base) => valuation(x, base),
            Function::LowestPower(base) => base.checked_pow(valuation(x, base)?.try_into().ok()?),
            Function::TopPower { base, below } => base.checked_pow((x / below).max(1).ilog(base)),
            Function::IsPower { below, .. } if x % below != 0 => Some(0),
            Function::IsPower { base, below } => holds(Predicate::Power, x / below, base),
            Function::Zeckendorf => Some(zeckendorf(x)),
            Function::Beatty { .. } | Function::Index { .. } if x.abs() > 1 << 24 => None,
            Function::Beatty { gap, is_upper } => {
                Some(slope(gap)?.floor_times(x) + i64::from(is_upper) * gap * x)
            }
            Function::Index { gap } => {
                let lower = slope(gap)?;
                let index = lower.inverse().floor_times(x + 1);
                Some(if lower.floor_times(index) == x {
                    index
                } else {
                    lower.plus(gap).inverse().floor_times(x + 1)
                })
            }
            Function::Modulo => x.checked_rem_euclid(given[1]),
            Function::Divides => Some(i64::from(given[1].checked_rem(x).unwrap_or(given[1]) == 0)),
            Function::IsPrime => holds(Predicate::Prime, x, 0),
            Function::Opaque(ref template) => {
                let given: Vec<BigInt> = given.iter().map(|&own| own.into()).collect();
                template.eval(&given, budget).ok()?.to_integer()?.to_i64()
            }
        }
    }
}
