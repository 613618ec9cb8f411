//! Moves that take the same amounts from every position, though their rules are not linear:
//! squares, primes, powers, or a long list.
//!
//! The amounts are found by running the rule at the empty position. That is sound if each pile
//! enters its own target once, by addition, and if each condition that reads a pile only becomes
//! easier as piles grow: it is then enough to try it at the least position that has the amount.

use lastmove_rules::{Comparison, Cond, Expr, Meter, Move, Range, Stop};

use crate::word::{Env, Safety, Term, Test, Trend, conjuncts, trend};

/// A move of one variable whose amounts do not depend on the position.
pub(crate) struct Steps {
    /// The values of the variable, or the two ends of their interval.
    values: Vec<Term>,
    interval: bool,
    /// The conditions that read no pile, and those that do.
    own: Vec<Test>,
    room: Vec<Test>,
    target: Vec<Term>,
    /// The piles whose amount never falls as the variable grows, if nothing can be an error.
    growing: Vec<usize>,
}

impl Steps {
    pub fn new(rule: &Move) -> Option<Steps> {
        let [binder] = &rule.binders[..] else { return None };
        let (count, mut safety) = (rule.target.len(), Safety::new(rule.target.len()));
        let piles = (1u32 << count) - 1;
        safety.bind(binder).then_some(())?;
        let free = |expr: &Expr| Some(Term::new(expr)).filter(|term| term.reads() & piles == 0);
        let values = match &binder.range {
            Range::Interval(low, high) if trend(high, piles, &mut safety).never_falls() => {
                vec![free(low)?, Term::new(high)]
            }
            Range::Set(members) => members.iter().map(free).collect::<Option<_>>()?,
            _ => return None,
        };
        let (mut own, mut room) = (Vec::new(), Vec::new());
        for part in conjuncts(&rule.guard) {
            let test = Test::new(part);
            if test.reads() & piles == 0 {
                own.push(test);
                continue;
            }
            let (Cond::Compare(Comparison::Le | Comparison::Lt, x, y)
            | Cond::Compare(Comparison::Ge | Comparison::Gt, y, x)) = part
            else {
                return None;
            };
            let slack = trend(y, piles, &mut safety).and(trend(x, piles, &mut safety).reversed());
            (slack.never_falls() && safety.cond(part)).then_some(())?;
            room.push(test);
        }
        let mut targets = rule.target.iter().enumerate();
        targets.all(|(pile, expr)| expr.linear().shift_of(pile, count).is_some()).then_some(())?;
        let interval = matches!(binder.range, Range::Interval(..));
        let safe = safety.cond(&rule.guard) && rule.target.iter().all(|x| safety.integer(x));
        let grows = |&i: &usize| trend(&rule.target[i], 1 << count, &mut safety) == Trend::Down;
        let growing = (0..count).filter(|_| safe && interval).filter(grows).collect();
        let target = rule.target.iter().map(Term::new).collect();
        Some(Steps { values, interval, own, room, target, growing })
    }

    /// Visits the amounts that fit under `corner`, none of them negative or all 0. Gives nothing
    /// if the move turns out to be of another kind.
    pub fn each(
        &self,
        corner: &[i64],
        meter: &Meter,
        visit: &mut dyn FnMut(&[i64]) -> Result<(), Stop>,
    ) -> Result<Option<()>, Stop> {
        let far = &mut Env::at(corner);
        let ends = self.values.iter().enumerate().map(|(i, term)| term.round(i == 0, far));
        let Some(ends) = ends.collect::<Option<Vec<i64>>>() else { return Ok(None) };
        let values: Box<dyn Iterator<Item = i64>> =
            if self.interval { Box::new(ends[0]..=ends[1]) } else { Box::new(ends.into_iter()) };
        let (mut env, mut amounts) = (Env::at(&[]), vec![0; corner.len()]);
        for value in values {
            meter.spend(30 + std::mem::take(&mut env.work))?;
            env.vars[corner.len()] = value;
            match self.amounts(&mut env, &mut amounts) {
                None => return Ok(None),
                Some(false) => continue,
                Some(true) => {}
            }
            if self.growing.iter().any(|&pile| amounts[pile] > corner[pile]) {
                break;
            }
            if amounts.iter().zip(corner).any(|(amount, side)| amount > side) {
                continue;
            }
            if self.is_always_allowed(value, &amounts) != Some(true) {
                return Ok(None);
            }
            visit(&amounts)?;
        }
        Ok(Some(()))
    }

    /// Works out the amounts, if the conditions on the variable alone hold.
    fn amounts(&self, env: &mut Env, amounts: &mut [i64]) -> Option<bool> {
        for test in &self.own {
            if !test.holds(env)? {
                return Some(false);
            }
        }
        for (amount, term) in amounts.iter_mut().zip(&self.target) {
            *amount = term.int(env)?.checked_neg()?;
        }
        Some(true)
    }

    fn is_always_allowed(&self, value: i64, amounts: &[i64]) -> Option<bool> {
        let env = &mut Env::at(amounts);
        env.vars[amounts.len()] = value;
        Some(
            amounts.iter().all(|&amount| amount >= 0)
                && amounts.iter().any(|&amount| amount > 0)
                && (!self.interval || value <= self.values[1].round(false, env)?)
                && self.room.iter().all(|test| test.holds(env) == Some(true)),
        )
    }
}
