//! Upper bounds on the piles that `where` implies, by interval propagation.
//!
//! Invariant: every position at which the condition holds is within the caps. Only expressions
//! that are sure to be integers take part, and any other form says nothing. Each round passes over
//! the condition once; a bound travels along a chain of piles in as many rounds as it has piles.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::{Comparison, Cond, Expr, Function, Piles, Range};

/// A bound, if one is known.
type End = Option<BigInt>;

/// A longer bound is forgotten, which keeps the arithmetic cheap.
const MOST_BITS: u64 = 4096;

impl Piles {
    /// For each pile, a number that it passes in no existing position, if one is found. It need
    /// not be the least such number.
    pub fn bounds(&self) -> Vec<Option<BigInt>> {
        let mut caps = vec![None; self.names.len()];
        for _ in 0..=self.names.len() {
            let before = caps.clone();
            narrow(&self.exists, true, &mut caps);
            if caps == before {
                break;
            }
        }
        caps
    }
}

fn both(a: &End, b: &End, join: impl Fn(&BigInt, &BigInt) -> BigInt) -> End {
    Some(join(a.as_ref()?, b.as_ref()?)).filter(|end| end.bits() <= MOST_BITS)
}

fn greater(a: &End, b: &End) -> End {
    both(a, b, |a, b| a.max(b).clone())
}

/// Bounds below and above on `expr`, if it is sure to be an integer.
fn interval(expr: &Expr, caps: &[End]) -> Option<(End, End)> {
    let pair = |x, y| Some((interval(x, caps)?, interval(y, caps)?));
    let natural = |low: &End| low.as_ref().is_some_and(|low| !low.is_negative());
    Some(match expr {
        Expr::Int(n) if n.bits() > MOST_BITS => (None, None),
        Expr::Int(n) => (Some(n.clone()), Some(n.clone())),
        Expr::Var(pile) => (Some(BigInt::ZERO), caps.get(*pile)?.clone()),
        Expr::Add(x, y) => {
            let (x, y) = pair(x, y)?;
            (both(&x.0, &y.0, |a, b| a + b), both(&x.1, &y.1, |a, b| a + b))
        }
        Expr::Sub(x, y) => {
            let (x, y) = pair(x, y)?;
            (both(&x.0, &y.1, |a, b| a - b), both(&x.1, &y.0, |a, b| a - b))
        }
        Expr::Mul(x, y) => match pair(x, y)? {
            (x, y) if natural(&x.0) && natural(&y.0) => {
                (both(&x.0, &y.0, |a, b| a * b), both(&x.1, &y.1, |a, b| a * b))
            }
            _ => (None, None),
        },
        Expr::Pow(x, exponent) => {
            let (x, exponent) = (interval(x, caps)?, small_exponent(exponent)?);
            let power = |end: &End| both(end, end, |end, _| end.pow(exponent));
            if natural(&x.0) { (power(&x.0), power(&x.1)) } else { (None, None) }
        }
        Expr::Call(function @ (Function::Min | Function::Max), all) => {
            let all: Vec<_> = all.iter().map(|x| interval(x, caps)).collect::<Option<_>>()?;
            let (lows, highs): (Vec<End>, Vec<End>) = all.into_iter().unzip();
            if *function == Function::Min {
                (lows.into_iter().min()?, highs.into_iter().flatten().min())
            } else {
                (lows.into_iter().max()?, highs.into_iter().reduce(|a, b| greater(&a, &b))?)
            }
        }
        _ => return None,
    })
}

fn small_exponent(expr: &Expr) -> Option<u32> {
    let Expr::Int(exponent) = expr else { return None };
    exponent.to_u32().filter(|exponent| (1..=16).contains(exponent))
}

/// Lowers the caps, given that `expr`, which is sure to be an integer, is at most `limit`.
fn cap(expr: &Expr, limit: End, caps: &mut [End]) -> Option<()> {
    let most = limit.as_ref()?;
    match expr {
        Expr::Var(pile) => {
            let most = most.clone().max(BigInt::ZERO);
            caps[*pile] = caps[*pile].take().into_iter().chain([most]).min();
        }
        Expr::Add(x, y) => {
            for (x, y) in [(x, y), (y, x)] {
                cap(x, both(&limit, &interval(y, caps)?.0, |a, b| a - b), caps);
            }
        }
        Expr::Sub(x, y) => cap(x, both(&limit, &interval(y, caps)?.1, |a, b| a + b), caps)?,
        Expr::Mul(x, y) => {
            for (x, y) in [(x, y), (y, x)] {
                // If x is positive, x * least <= x * y <= limit; if not, it is within any cap.
                let least = interval(y, caps)?.0.filter(Signed::is_positive);
                cap(x, both(&limit, &least, |a, b| a.div_floor(b).max(BigInt::ZERO)), caps);
            }
        }
        Expr::Pow(x, exponent) if !most.is_negative() && most.bits() <= MOST_BITS => {
            cap(x, Some(most.nth_root(small_exponent(exponent)?)), caps)?;
        }
        Expr::Call(Function::Max, all) => {
            for x in all {
                cap(x, limit.clone(), caps);
            }
        }
        _ => {}
    }
    Some(())
}

/// Lowers the caps, given that `x + gap <= y`.
fn at_most(x: &Expr, gap: u8, y: &Expr, caps: &mut [End]) -> Option<()> {
    let ((low, _), (_, high)) = (interval(x, caps)?, interval(y, caps)?);
    cap(x, high.map(|high| high - gap), caps);
    // As in `a <= 9 - b`.
    let Expr::Sub(whole, taken) = y else { return None };
    cap(taken, both(&interval(whole, caps)?.1, &low, |whole, low| whole - low - gap), caps)
}

/// Lowers the caps, given that one of the `cases` holds.
fn either<T>(cases: &[T], caps: &mut [End], assume: impl Fn(&T, &mut [End])) {
    let mut widest = vec![Some(BigInt::ZERO); caps.len()];
    for case in cases {
        let mut own = caps.to_vec();
        assume(case, &mut own);
        widest = widest.iter().zip(&own).map(|(a, b)| greater(a, b)).collect();
    }
    for (cap, widest) in caps.iter_mut().zip(widest) {
        *cap = widest.or(cap.take());
    }
}

/// Lowers the caps, given that `cond` has the value `truth`.
fn narrow(cond: &Cond, truth: bool, caps: &mut [End]) {
    use Comparison::{Eq, Ge, Gt, Le, Lt, Ne};
    match (cond, truth) {
        (Cond::Bool(value), _) if *value != truth => caps.fill(Some(BigInt::ZERO)),
        (Cond::Not(inner), _) => narrow(inner, !truth, caps),
        (Cond::And(all), true) | (Cond::Or(all), false) => {
            all.iter().for_each(|part| narrow(part, truth, caps));
        }
        (Cond::Or(all), true) | (Cond::And(all), false) => {
            either(all, caps, |part, caps| narrow(part, truth, caps));
        }
        (Cond::Compare(comparison, x, y), _) => {
            match (comparison, truth) {
                (Le, true) | (Gt, false) => at_most(x, 0, y, caps),
                (Lt, true) | (Ge, false) => at_most(x, 1, y, caps),
                (Ge, true) | (Lt, false) => at_most(y, 0, x, caps),
                (Gt, true) | (Le, false) => at_most(y, 1, x, caps),
                (Eq, true) | (Ne, false) => at_most(x, 0, y, caps).or(at_most(y, 0, x, caps)),
                (Ne, true) | (Eq, false) => None,
            };
        }
        (Cond::In(x, Range::Interval(low, high)), true) => {
            at_most(x, 0, high, caps);
            at_most(low, 0, x, caps);
        }
        (Cond::In(x, Range::Set(members)), true) => either(members, caps, |member, caps| {
            at_most(x, 0, member, caps);
        }),
        _ => {}
    }
}
