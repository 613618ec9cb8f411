//! One `move` statement, as nested loops that are narrowed by its condition and its target.
//!
//! Each conjunct is tested as soon as its variables are set. One that is linear in its last variable
//! becomes a bound on it, one that can only get harder ends the loop, a congruence is a stride,
//! `k == 2 or k == 7` a list, and `d divides n` the list of the divisors of `n`. Nothing that may fail
//! is skipped or reordered, so errors are not lost.

use lastmove_rules::{Comparison, Cond, Expr, Function, Move, Predicate, Range, Var};
use num_traits::{Signed, Zero};

use super::term::{SLOTS, Values};
use super::{Safety, Term, Test, Trend, conjuncts, trend};
use crate::Options;

/// The loop of one variable.
pub(crate) struct Level {
    pub var: Var,
    /// The range as it is written, and all that is tested in this loop.
    pub range: Range,
    pub conditions: Vec<Cond>,
    /// The other fields give the same values with less work, but for some whose target is negative.
    pub narrowed: Range,
    /// `(m, r)`: the variable is `r` modulo `m`.
    pub stride: (i64, i64),
    /// If set, the variable is one of these, which ascend.
    pub list: Option<Vec<i64>>,
    /// The variable divides all of these.
    pub multiples: Vec<Expr>,
    /// Once one of these fails, it fails for all larger values.
    pub stops: Vec<Cond>,
    pub tests: Vec<Cond>,
}

/// The loops of one statement.
pub(crate) struct Nest {
    /// What is tested before any loop.
    pub conditions: Vec<Cond>,
    pub levels: Vec<Level>,
    pub target: Vec<Expr>,
    /// Whether the outermost range cannot fail.
    pub safe_start: bool,
    /// Whether nothing after the outermost range can fail.
    pub safe_rest: bool,
}

impl Nest {
    /// The loops of a rule whose variables follow those of so many piles.
    pub fn new(piles: usize, rule: &Move, options: &Options) -> Nest {
        let mut safety = Safety::new(piles);
        let safe_ranges: Vec<bool> = rule.binders.iter().map(|b| safety.bind(b)).collect();
        let parts = conjuncts(&rule.guard);
        let mut before = safety.clone();
        let safe_parts = parts.iter().take_while(|part| safety.assume(part)).count();
        let safe_body = safe_parts == parts.len() && rule.target.iter().all(|x| safety.integer(x));
        let mut nest = Nest {
            conditions: Vec::new(),
            levels: rule.binders.iter().map(|own| Level::new(own.var, &own.range)).collect(),
            target: rule.target.clone(),
            safe_start: safe_ranges.first().is_none_or(|&safe| safe),
            safe_rest: safe_body && safe_ranges.iter().skip(1).all(|&safe| safe),
        };
        let depth = nest.levels.len();
        let narrows = options.narrowing && piles + depth <= SLOTS;
        let earliest = safe_ranges.iter().rposition(|safe| !safe).map_or(0, |level| level + 1);
        let depth_of =
            |cond: &Cond| (1..=depth).rfind(|own| cond.uses(piles + own - 1)).unwrap_or(0);
        for (i, &part) in parts.iter().enumerate() {
            let is_free = narrows && i < safe_parts;
            let own = if is_free { depth_of(part).max(earliest) } else { depth };
            let Some(level) = own.checked_sub(1).map(|own| &mut nest.levels[own]) else {
                nest.conditions.push(part.clone());
                before.assume(part);
                continue;
            };
            level.conditions.push(part.clone());
            // A loop may rely on what is tested before all loops or built into one.
            if is_free && level.absorb(part, &mut before, options) {
                before.assume(part);
            } else {
                level.tests.push(part.clone());
            }
        }
        for pile in rule.target.iter().filter(|_| narrows && safe_body) {
            let is_natural = pile.clone().is(Comparison::Ge, 0);
            let last = depth_of(&is_natural);
            if last >= earliest.max(1) && !before.at_least(pile, 0) {
                nest.levels[last - 1].absorb(&is_natural, &mut before, options);
            }
        }
        nest
    }

    /// Whether no part of it can fail.
    pub fn is_safe(&self) -> bool {
        self.safe_start && self.safe_rest
    }
}

impl Level {
    fn new(var: Var, range: &Range) -> Level {
        let (conditions, multiples, stops, tests) = Default::default();
        let (range, narrowed) = (range.clone(), range.clone());
        Level {
            var,
            range,
            conditions,
            narrowed,
            stride: (1, 0),
            list: None,
            multiples,
            stops,
            tests,
        }
    }

    /// Builds `cond` into the loop, if it has a form that allows it.
    fn absorb(&mut self, cond: &Cond, safety: &mut Safety, options: &Options) -> bool {
        let (var, test) = (self.var, Test::new(cond));
        let Range::Interval(low, high) = &mut self.narrowed else { return false };
        if !cond.uses(var) || !safety.cond(cond) {
            return false;
        }
        if let Some(bounds) = bounds(var, cond, safety) {
            for (function, bound) in bounds {
                tighten(if function == Function::Max { low } else { high }, function, bound);
            }
        } else if only_hardens(var, cond, safety) {
            self.stops.push(cond.clone());
        } else if let Some(stride) = stride(var, &test).filter(|_| self.stride.0 == 1) {
            self.stride = stride;
        } else if self.list.is_some() {
            return false;
        } else if let Some(multiple) = multiple(var, cond).filter(|_| options.divisors) {
            self.multiples.push(multiple.clone());
        } else if let Some(mut list) = list(var, &test).filter(|_| self.multiples.is_empty()) {
            list.sort_unstable();
            list.dedup();
            self.list = Some(list);
        } else {
            return false;
        }
        true
    }
}

/// Makes `end` the least or the largest of itself and `bound`.
fn tighten(end: &mut Expr, function: Function, bound: Expr) {
    let mut all = match &*end {
        Expr::Call(own, all) if *own == function => all.clone(),
        _ => vec![end.clone()],
    };
    if !all.contains(&bound) {
        all.push(bound);
        *end = Expr::Call(function, all);
    }
}

/// What a comparison that is linear in `var` says of it: lower bounds with `Max`, and upper ones
/// with `Min`. The variable's factor may vary, if its sign does not.
fn bounds(var: Var, cond: &Cond, safety: &mut Safety) -> Option<Vec<(Function, Expr)>> {
    let Cond::Compare(how, x, y) = cond else { return None };
    let form = x.linear().plus(-1, y.linear())?;
    let (mut factors, mut rest) = (Vec::new(), Expr::Int(-form.constant()));
    for (atom, c) in form.terms() {
        match atom {
            _ if !atom.uses(var) => rest = rest - Expr::Int(c.clone()) * atom.clone(),
            Expr::Var(_) => factors.push((c, Expr::from(1))),
            Expr::Mul(x, y) => {
                let other = [(x, y), (y, x)].into_iter().find(|own| **own.0 == Expr::Var(var))?.1;
                factors.push((c, Some((**other).clone()).filter(|other| !other.uses(var))?));
            }
            _ => return None,
        }
    }
    // Now `factor * var` stands in the comparison to `rest`.
    let is_negative = factors.first()?.0.is_negative();
    factors.iter().all(|own| own.0.is_negative() == is_negative).then_some(())?;
    let parts = factors.into_iter().map(|(c, other)| Expr::Int(c.abs()) * other);
    let factor = parts.reduce(|sum, part| sum + part)?.linear().to_expr();
    let (how, rest) =
        if is_negative { (how.mirrored(), Expr::from(0) - rest) } else { (*how, rest) };
    (safety.at_least(&factor, 1) && safety.integer(&factor)).then_some(())?;
    let sides: &[(Function, i64)] = match how {
        Comparison::Eq => &[(Function::Min, 0), (Function::Max, 0)],
        Comparison::Le => &[(Function::Min, 0)],
        Comparison::Ge => &[(Function::Max, 0)],
        Comparison::Lt if safety.integer(&rest) => &[(Function::Min, -1)],
        Comparison::Gt if safety.integer(&rest) => &[(Function::Max, 1)],
        _ => return None,
    };
    let top = |gap: i64| (rest.clone() + gap).linear().to_expr();
    let bound = |gap: i64| if factor == 1.into() { top(gap) } else { top(gap) / factor.clone() };
    Some(sides.iter().map(|&(function, gap)| (function, bound(gap))).collect())
}

/// Whether a comparison that fails for one value of `var` fails for all larger ones.
fn only_hardens(var: Var, cond: &Cond, safety: &mut Safety) -> bool {
    let (Cond::Compare(Comparison::Le | Comparison::Lt, x, y)
    | Cond::Compare(Comparison::Ge | Comparison::Gt, y, x)) = cond
    else {
        return false;
    };
    trend(&(y.clone() - x.clone()), 1 << var, safety) == Trend::Down
}

/// The `n` of a condition that says `var divides n`.
fn multiple(var: Var, cond: &Cond) -> Option<&Expr> {
    let (divisor, whole) = divisibility(cond)?;
    (*divisor == Expr::Var(var) && !whole.uses(var)).then_some(whole)
}

/// The `d` and the `n` of a condition that says `d divides n`.
pub(super) fn divisibility(cond: &Cond) -> Option<(&Expr, &Expr)> {
    match cond {
        Cond::Test(Predicate::Divides, given) => Some((&given[0], &given[1])),
        Cond::Compare(Comparison::Eq, Expr::Mod(whole, divisor), Expr::Int(zero))
        | Cond::Compare(Comparison::Eq, Expr::Int(zero), Expr::Mod(whole, divisor))
            if zero.is_zero() =>
        {
            Some((divisor, whole))
        }
        _ => None,
    }
}

/// The `c` of a term that is `var + c`.
fn offset(var: Var, term: &Term) -> Option<i64> {
    if let Term::Sum(sum) = term { (sum.terms == [(var, 1)]).then_some(sum.constant) } else { None }
}

fn constant(term: &Term) -> Option<i64> {
    if let Term::Sum(sum) = term { sum.terms.is_empty().then_some(sum.constant) } else { None }
}

/// The `x`, `m` and `r` of a test that says `x % m == r`. With `r` of 0, `m` may be 0.
fn congruence(test: &Test) -> Option<(&Term, &Term, i64)> {
    match test {
        Test::Is(Predicate::Divides, args) => Some((&args[1], &args[0], 0)),
        Test::Sign(Comparison::Eq, Term::Mod(args)) => Some((&args[0], &args[1], 0)),
        Test::Sign(Comparison::Eq, Term::Add(sides)) => match &sides[0] {
            Term::Mod(args) => Some((&args[0], &args[1], constant(&sides[1])?.checked_neg()?)),
            _ => None,
        },
        _ => None,
    }
}

fn stride(var: Var, test: &Test) -> Option<(i64, i64)> {
    let (x, modulus, residue) = match test {
        Test::Is(Predicate::Even, args) => (&args[0], 2, 0),
        Test::Is(Predicate::Odd, args) => (&args[0], 2, 1),
        _ => congruence(test).and_then(|(x, m, r)| Some((x, constant(m)?, r)))?,
    };
    let shifted = residue.checked_sub(offset(var, x)?)?;
    (0..modulus).contains(&residue).then(|| (modulus, shifted.rem_euclid(modulus)))
}

/// The values of `var` that pass a test such as `k == 2 or k in {5, 7}`.
fn list(var: Var, test: &Test) -> Option<Vec<i64>> {
    match test {
        Test::Sign(Comparison::Eq, term) => Some(vec![offset(var, term)?.checked_neg()?]),
        Test::In(term, Values::Set(members)) if offset(var, term)? == 0 => {
            members.iter().map(constant).collect()
        }
        Test::Any(tests) => {
            Some(tests.iter().map(|test| list(var, test)).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}
