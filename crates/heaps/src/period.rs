//! Eventually periodic sequences, and the search for a period.
//!
//! The Z-function of the reversed sequence gives, for every `p` at once, how far back the
//! sequence agrees with itself moved by `p`, in linear time.

use lastmove_rules::{Budget, Stop};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

/// A sequence with `G(n + period) = G(n) + saltus` for all `n >= preperiod`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The first `n` from which the rule holds.
    pub preperiod: usize,
    /// The length of the period.
    pub period: usize,
    /// How much the values rise in each period.
    pub saltus: u32,
    /// The values of the preperiod and of one period.
    pub values: Vec<u32>,
}

impl Period {
    /// The value at a natural number of any size.
    pub fn value(&self, n: &BigInt) -> BigInt {
        let past = n - self.preperiod;
        if past.is_negative() {
            return n.to_usize().map_or(0, |n| self.values[n]).into();
        }
        let (turns, place) = past.div_rem(&self.period.into());
        turns * self.saltus + self.values[self.preperiod + place.to_usize().unwrap_or(0)]
    }

    /// The value at `n`, which must be small enough for it to fit.
    pub(crate) fn at(&self, n: u64) -> u64 {
        let (start, period) = (self.preperiod as u64, self.period as u64);
        if n < start + period {
            return self.values[n as usize].into();
        }
        let base = self.values[(start + (n - start) % period) as usize];
        u64::from(base) + (n - start) / period * u64::from(self.saltus)
    }

    /// The sequence `image(G(n))` with its own least period. The saltus must be 0.
    pub(crate) fn map(&self, image: impl Fn(u32) -> u32) -> Period {
        let mut values: Vec<u32> = self.values.iter().map(|&value| image(value)).collect();
        let cycle = &values[self.preperiod..];
        let period = (1..self.period)
            .find(|&q| self.period.is_multiple_of(q) && cycle[q..] == cycle[..self.period - q])
            .unwrap_or(self.period);
        let differs = |&n: &usize| values[n] != values[n + period];
        let preperiod = (0..self.preperiod).rfind(differs).map_or(0, |n| n + 1);
        values.truncate(preperiod + period);
        Period { preperiod, period, saltus: 0, values }
    }

    /// Whether the first `known` terms, which fit this period, are enough for a conjecture.
    pub(crate) fn is_convincing(&self, known: usize) -> bool {
        let share = match known {
            ..100 => 2,
            100..1000 => 3,
            _ => 16,
        };
        known >= 16 && self.preperiod <= known / share && 4 * self.period <= known - self.preperiod
    }
}

/// The period that `values` show at least twice, with the least sum of preperiod and period.
pub(crate) fn plain(values: &[u32], budget: &Budget) -> Result<Option<Period>, Stop> {
    let found = shortest(values.len(), |n| values[n], budget)?;
    Ok(found.map(|(preperiod, period)| cut(values, preperiod, period, 0)))
}

/// The same for a period with a positive saltus, which is a period of the differences.
pub(crate) fn arithmetic(values: &[u32], budget: &Budget) -> Result<Option<Period>, Stop> {
    let step = |n: usize| i64::from(values[n + 1]) - i64::from(values[n]);
    let found = shortest(values.len().saturating_sub(1), step, budget)?;
    Ok(found.and_then(|(preperiod, period)| {
        let saltus = values[preperiod + period].checked_sub(values[preperiod])?;
        (saltus > 0).then(|| cut(values, preperiod, period, saltus))
    }))
}

fn cut(values: &[u32], preperiod: usize, period: usize, saltus: u32) -> Period {
    Period { preperiod, period, saltus, values: values[..preperiod + period].to_vec() }
}

fn shortest<T: PartialEq>(
    length: usize,
    term: impl Fn(usize) -> T,
    budget: &Budget,
) -> Result<Option<(usize, usize)>, Stop> {
    let back = |i: usize| term(length - 1 - i);
    let mut z = vec![0u32; length / 2 + 1];
    let (mut left, mut right) = (0, 0);
    let mut best: Option<(usize, usize)> = None;
    for p in 1..=length / 2 {
        if best.is_some_and(|(start, period)| start + period <= p) {
            break;
        }
        if p % 65_536 == 0 {
            budget.check()?;
        }
        let mut run = if p < right { (right - p).min(z[p - left] as usize) } else { 0 };
        while p + run < length && back(run) == back(p + run) {
            run += 1;
        }
        z[p] = run as u32;
        if p + run > right {
            (left, right) = (p, p + run);
        }
        if run >= p && best.is_none_or(|(start, period)| length - run < start + period) {
            best = Some((length - run - p, p));
        }
    }
    Ok(best)
}
