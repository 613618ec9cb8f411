//! Which parts of the rules can never be an error.
//!
//! An engine may skip or reorder only those. The test is an abstract interpretation that keeps,
//! for each number, whether it is an integer and a lower bound. It errs towards "may fail".

use lastmove_rules::{Binder, Comparison, Cond, Expr, Function, Predicate, Range};
use num_traits::ToPrimitive;

use super::nest::divisibility;

/// What is known of a number that is sure to have a value.
#[derive(Clone, Copy)]
struct Known {
    integer: bool,
    least: Option<i64>,
}

impl Known {
    fn at_least(self, bound: i64) -> bool {
        self.least.is_some_and(|least| least >= bound)
    }
}

/// What is known of the variables in scope.
#[derive(Clone)]
pub(crate) struct Safety {
    least: Vec<Option<i64>>,
    /// Divisors, each with a number that it divides.
    divisors: Vec<(Expr, Expr)>,
    /// Lower bounds on numbers that are no variables.
    bounds: Vec<(Expr, i64)>,
}

impl Safety {
    /// A scope that holds the piles.
    pub fn new(piles: usize) -> Safety {
        Safety { least: vec![Some(0); piles], divisors: Vec::new(), bounds: Vec::new() }
    }

    /// Brings a variable into scope, and tells whether its range is safe.
    pub fn bind(&mut self, binder: &Binder) -> bool {
        let least = match &binder.range {
            Range::Interval(low, high) => self.number(high).and(self.number(low)).map(|k| k.least),
            Range::From(_) => None,
            Range::Set(members) => members.iter().try_fold(Some(i64::MAX), |least, member| {
                Some(least.min(self.number(member).filter(|known| known.integer)?.least))
            }),
        };
        self.least.resize(binder.var, None);
        self.least.push(least.flatten());
        least.is_some()
    }

    /// Whether `cond` always has a value. From here on it is taken to hold.
    pub fn assume(&mut self, cond: &Cond) -> bool {
        let is_safe = self.cond(cond);
        match (cond, divisibility(cond)) {
            (_, Some((divisor, whole))) => self.divisors.push((divisor.clone(), whole.clone())),
            (Cond::Test(Predicate::Even, given), _) => {
                self.divisors.push((2.into(), given[0].clone()))
            }
            (Cond::Compare(how, x, y), _) => {
                self.raise(x, *how, y);
                self.raise(y, how.mirrored(), x);
            }
            _ => {}
        }
        is_safe
    }

    /// Raises the bound of an integer `x`, given that it stands so to `y`.
    fn raise(&mut self, x: &Expr, how: Comparison, y: &Expr) -> Option<()> {
        let (own, bound) = (self.number(x).filter(|own| own.integer)?, self.number(y)?.least?);
        let gap = match how {
            Comparison::Eq | Comparison::Ge => 0,
            Comparison::Gt => 1,
            Comparison::Ne if matches!(y, Expr::Int(_)) && own.least == Some(bound) => 1,
            _ => return None,
        };
        let least = bound.checked_add(gap).filter(|&least| !own.at_least(least))?;
        match x {
            Expr::Var(var) => self.least[*var] = Some(least),
            _ if self.bounds.len() < 32 => self.bounds.push((x.clone(), least)),
            _ => {}
        }
        Some(())
    }

    /// Whether a safe condition is sure to fail.
    pub fn refutes(&mut self, cond: &Cond) -> bool {
        let Cond::Compare(Comparison::Ge, x, y) = cond else { return false };
        y.linear().plus(-1, x.linear()).is_some_and(|gap| self.at_least(&gap.to_expr(), 1))
    }

    /// Whether `expr` always is an integer.
    pub fn integer(&mut self, expr: &Expr) -> bool {
        self.number(expr).is_some_and(|known| known.integer)
    }

    /// Whether `expr` always has a value, of at least `bound`.
    pub fn at_least(&mut self, expr: &Expr, bound: i64) -> bool {
        self.number(expr).is_some_and(|known| known.at_least(bound))
    }

    /// Whether `cond` always has a value.
    pub fn cond(&mut self, cond: &Cond) -> bool {
        match cond {
            Cond::Bool(_) => true,
            Cond::Not(cond) => self.cond(cond),
            Cond::And(conds) | Cond::Or(conds) => conds.iter().all(|cond| self.cond(cond)),
            Cond::Compare(_, x, y) => self.all([x, y]),
            Cond::In(x, Range::Interval(low, high)) => self.all([x, low, high]),
            Cond::In(x, Range::Set(members)) => self.all([x]) && self.all(members),
            Cond::Test(_, args) => self.all(args),
            Cond::If(cond, x, y) => self.cond(cond) && self.cond(x) && self.cond(y),
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                self.bind(binder) && self.cond(body)
            }
            Cond::In(_, Range::From(_)) | Cond::Occurs(_) | Cond::Holds(..) | Cond::Over(..) => {
                false
            }
        }
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> bool {
        exprs.into_iter().all(|expr| self.number(expr).is_some())
    }

    fn number(&mut self, expr: &Expr) -> Option<Known> {
        let known = self.by_form(expr)?;
        let assumed = self.bounds.iter().filter(|own| own.0 == *expr).map(|own| own.1).max();
        Some(Known { least: known.least.max(assumed), ..known })
    }

    fn by_form(&mut self, expr: &Expr) -> Option<Known> {
        let known = |integer, least| Some(Known { integer, least });
        match expr {
            // A long constant could take a product past the limit on digits.
            Expr::Int(value) if value.bits() <= 1024 => known(true, value.to_i64()),
            Expr::Int(_) | Expr::Phi | Expr::Apply(..) | Expr::Join(..) => None,
            Expr::Var(var) => known(true, *self.least.get(*var)?),
            Expr::Neg(x) => known(self.number(x)?.integer, None),
            Expr::If(cond, x, y) => {
                let (x, y) = (self.number(x)?, self.number(y)?);
                known(x.integer && y.integer, x.least.min(y.least)).filter(|_| self.cond(cond))
            }
            Expr::Add(x, y)
            | Expr::Sub(x, y)
            | Expr::Mul(x, y)
            | Expr::Div(x, y)
            | Expr::Mod(x, y)
            | Expr::Pow(x, y) => {
                let (a, b) = (self.number(x)?, self.number(y)?);
                let constant = if let Expr::Int(value) = &**y { value.to_i64() } else { None };
                let (integer, both) = (a.integer && b.integer, a.least.zip(b.least));
                let nonzero = b.at_least(1) || constant.is_some_and(|value| value != 0);
                let natural = a.at_least(0) && b.at_least(0);
                match expr {
                    Expr::Add(..) => known(integer, both.and_then(|(a, b)| a.checked_add(b))),
                    Expr::Sub(..) => {
                        known(integer, a.least.zip(constant).and_then(|(a, b)| a.checked_sub(b)))
                    }
                    Expr::Mul(..) => {
                        known(integer, both.filter(|_| natural).map(|(a, b)| a.saturating_mul(b)))
                    }
                    Expr::Div(..) if nonzero => {
                        let divides = self.divisors.iter().any(|own| own.0 == **y && own.1 == **x);
                        known(divides, natural.then_some(0))
                    }
                    Expr::Mod(..) if nonzero => known(integer, Some(0)),
                    Expr::Pow(..) if constant.is_some_and(|power| (0..=8).contains(&power)) => {
                        known(integer, a.least.filter(|_| natural).map(|least| least.min(1)))
                    }
                    // Only the limit on digits could stop it, and that is no fault of the rules.
                    Expr::Pow(..) if matches!(**x, Expr::Int(_)) && integer && natural => {
                        known(true, a.least.map(|least| least.min(1)))
                    }
                    _ => None,
                }
            }
            Expr::Call(function, args) => {
                let args: Option<Vec<Known>> = args.iter().map(|arg| self.number(arg)).collect();
                call(*function, &args?)
            }
        }
    }
}

fn call(function: Function, args: &[Known]) -> Option<Known> {
    let known = |integer, least| Some(Known { integer, least });
    let integer = args.iter().all(|arg| arg.integer);
    let natural = integer && args.iter().all(|arg| arg.at_least(0));
    let base = args.last()?.at_least(2);
    let bounds = args.iter().map(|arg| arg.least);
    match function {
        Function::Abs => known(integer, Some(0)),
        Function::Min => known(integer, bounds.min()?),
        Function::Max => known(integer, bounds.max()?),
        Function::Floor | Function::Ceil => known(true, args[0].least),
        Function::Sqrt if natural => known(false, Some(0)),
        Function::Gcd if integer => known(true, Some(0)),
        Function::Xor | Function::BitAnd | Function::BitOr | Function::Popcount if natural => {
            known(true, Some(0))
        }
        Function::DigitSum | Function::Digit if natural && base => known(true, Some(0)),
        Function::Valuation if integer && base => known(true, Some(0)),
        _ => None,
    }
}
