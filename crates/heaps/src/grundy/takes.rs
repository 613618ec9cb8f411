//! Moves that have one variable and are no code, read once and not once for every heap.

use lastmove_rules::{Budget, Comparison, Cond, Expr, Function, Move, Range};
use lastmove_tables::OfHeap;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::interpret::integer;

/// `n - k for k in A..B` or `k for k in A..B`, where `A` and `B` may depend on `n`.
pub(super) struct Interval {
    ends: Ends,
    subtracts: bool,
}

impl Interval {
    /// Recognises the move.
    pub(super) fn of(rule: &Move) -> Option<Self> {
        let (ends, [target]) = single(rule).filter(|_| rule.guard == Cond::Bool(true))? else {
            return None;
        };
        let subtracts = taken(target) == Some(Expr::Var(1));
        (subtracts || *target == Expr::Var(1)).then_some(Interval { ends, subtracts })
    }

    /// The heaps that the move leaves of heap `n`; `None` if the interpreter must judge.
    pub(super) fn heaps(&self, n: usize, budget: &Budget) -> Option<std::ops::Range<usize>> {
        let [low, high] = self.ends.at(n, budget)?;
        let (low, high) =
            if self.subtracts { (n as i64 - high, n as i64 - low) } else { (low, high) };
        if high < 0 || high < low {
            return Some(0..0);
        }
        Some(low.to_usize().unwrap_or(0)..high.to_usize().filter(|&high| high < n)? + 1)
    }
}

/// `(k, n - c - k) for k in A..B`, where `A` and `B` may depend on `n`.
pub(super) struct Stretch {
    ends: Ends,
    take: usize,
}

impl Stretch {
    /// Recognises the move.
    pub(super) fn of(rule: &Move) -> Option<Self> {
        let (ends, [x, y]) = single(rule).filter(|_| rule.guard == Cond::Bool(true))? else {
            return None;
        };
        let Expr::Int(take) = taken(&(x.clone() + y.clone()))? else { return None };
        [x, y].contains(&&Expr::Var(1)).then_some(Stretch { ends, take: take.to_usize()? })
    }

    /// What the move leaves of heap `n`, and the sizes that one part of it may have; `None` if the
    /// interpreter must judge.
    pub(super) fn parts(
        &self,
        n: usize,
        budget: &Budget,
    ) -> Option<(usize, std::ops::Range<usize>)> {
        let ([low, high], total) = (self.ends.at(n, budget)?, n as i64 - self.take as i64);
        let (low, high) = (low.max(0), high.min(total));
        if low > high {
            return Some((0, 0..0));
        }
        (self.take > 0 || low > 0 && high < total)
            .then_some((total as usize, low as usize..high as usize + 1))
    }
}

/// `n - F(k) for k in A..B if C(k)`, where only `B` depends on `n`.
pub(super) struct Amounts {
    ends: Ends,
    amount: Expr,
    guard: Cond,
    /// The last `k` that was read.
    read: Option<i64>,
    /// The amounts that some heap so far allowed, but was too small for.
    waiting: std::collections::BTreeSet<u32>,
}

impl Amounts {
    /// Recognises the move.
    pub(super) fn of(rule: &Move) -> Option<Self> {
        let (ends, [target]) = single(rule)? else { return None };
        let amount = taken(target)?;
        // A move never takes more than there is, so a condition that says so is idle.
        let is_idle = |cond: &Cond| match cond {
            Cond::Compare(Comparison::Le, a, n) | Cond::Compare(Comparison::Ge, n, a) => {
                *n == Expr::Var(0) && taken(&(n.clone() - a.clone())).as_ref() == Some(&amount)
            }
            _ => false,
        };
        let guard = match &rule.guard {
            guard if is_idle(guard) => Cond::Bool(true),
            Cond::And(all) => Cond::And(all.iter().filter(|c| !is_idle(c)).cloned().collect()),
            guard => guard.clone(),
        };
        (!ends.0[0].0.uses(0) && !guard.uses(0)).then(|| Amounts {
            ends,
            amount,
            guard,
            read: None,
            waiting: Default::default(),
        })
    }

    /// Adds the amounts that heap `n` is the first to allow; `None` if the interpreter must judge.
    pub(super) fn grow(&mut self, n: usize, amounts: &mut Vec<u32>, budget: &Budget) -> Option<()> {
        let [low, high] = self.ends.at(n, budget)?;
        let read = self.read.get_or_insert(low - 1);
        (*read <= high || *read < low).then_some(())?;
        while *read < high {
            budget.check().and(budget.fits(32 * self.waiting.len() as u128)).ok()?;
            *read += 1;
            let slots = [n.into(), (*read).into()];
            if self.guard.holds(&slots, budget).ok()? {
                let amount = integer(&self.amount, &slots, budget).filter(BigInt::is_positive)?;
                self.waiting.extend(amount.to_u32());
            }
        }
        while self.waiting.first().is_some_and(|&amount| amount as usize <= n) {
            amounts.extend(self.waiting.pop_first());
        }
        Some(())
    }
}

/// What a move to `target` takes, if that does not depend on the heap.
fn taken(target: &Expr) -> Option<Expr> {
    let difference = Expr::Var(0) - target.clone();
    let (multiple, rest) = difference.linear().split(0)?;
    // A term that has cancelled may still be undefined.
    let is_whole =
        rest.all_terms().all(|(atom, c)| *c != BigInt::ZERO || matches!(atom, Expr::Var(_)));
    (multiple == BigInt::ZERO && is_whole).then(|| rest.to_expr())
}

/// The rounded ends of a range.
struct Ends([(Expr, OfHeap); 2]);

impl Ends {
    /// Their values for heap `n`, unless one is far out.
    fn at(&self, n: usize, budget: &Budget) -> Option<[i64; 2]> {
        let [low, high] = self.0.each_ref().map(|(expr, on_words)| {
            let exact = || integer(expr, &[n.into()], budget)?.to_i64();
            on_words.at(n).or_else(exact).filter(|end| end.unsigned_abs() < 1 << 62)
        });
        Some([low?, high?])
    }
}

/// The ends of the range and the target, of a move with one variable.
fn single(rule: &Move) -> Option<(Ends, &[Expr])> {
    let [binder] = &rule.binders[..] else { return None };
    let Range::Interval(low, high) = &binder.range else { return None };
    let ends = [(Function::Ceil, low), (Function::Floor, high)].map(|(how, end)| {
        let rounded = Expr::Call(how, vec![end.clone()]);
        let on_words = OfHeap::new(&rounded);
        (rounded, on_words)
    });
    Some((Ends(ends), &rule.target))
}
