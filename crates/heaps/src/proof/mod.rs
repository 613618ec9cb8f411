//! The theorems that turn an observed period into a proved one.

mod carries;

use lastmove_rules::{Budget, Stop};
use num_integer::Integer;

pub(crate) use self::carries::Automaton;
use crate::code::Code;
use crate::period::Period;

/// A reason why a period goes on for ever. `docs/heaps.md` states and proves each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theorem {
    /// The code is finite, and `G(n + p) = G(n)` for `n0 <= n < h(n0 + p) + t`.
    GuySmith,
    /// The same check, where the digits repeat from digit `t` on and their cycle divides `p`.
    RepeatingDigits,
    /// No move splits a heap, every amount from `t` on may be taken, `G(n + p) = G(n) + saltus`
    /// for `n0 <= n < n0 + t`, and the values before `n0 + p` are those below the saltus and
    /// those before `n0` raised by it.
    TakeAnyAmount,
    /// An automaton on binary digits checked the mex rule at every heap from `n0` on.
    Carries,
}

/// What a certificate needs to state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The theorem that applies.
    pub theorem: Theorem,
    /// The first heap of the theorem's period; at least 1, and at least the preperiod.
    pub n0: usize,
    /// The theorem's period: a multiple of the least one.
    pub p: usize,
    /// How much the values rise in `p` heaps.
    pub saltus: u64,
    /// The most that a move takes or, if the digits repeat, the first digit that repeats.
    pub t: usize,
    /// The most heaps that a move leaves, and at least 1.
    pub h: usize,
    /// The code that each player's moves were shown to equal.
    pub codes: [Code; 2],
}

/// What came of an attempt at a proof.
pub(crate) enum Attempt {
    /// The period holds for ever.
    Proved(Proof),
    /// The period fails somewhere.
    Refuted,
    /// More values may help.
    Early,
    /// More values will not help.
    TooLarge,
}

/// Tries to prove `period`, which fits all of `values`, for a game with these codes.
///
/// Without a saltus the values may be anything that a heap's options determine, whatever heaps
/// of equal values stand in them: Grundy values, canonical forms, or outcomes if nothing splits.
pub(crate) fn prove(
    codes: &[Code; 2],
    period: &Period,
    values: &[u32],
    budget: &Budget,
) -> Result<Attempt, Stop> {
    let [left, right] = codes;
    let finite = left.repeat.is_empty() && right.repeat.is_empty();
    let p = period.period.lcm(&left.cycle()).lcm(&right.cycle());
    let proof = Proof {
        theorem: if finite { Theorem::GuySmith } else { Theorem::RepeatingDigits },
        n0: period.preperiod.max(1),
        p,
        saltus: u64::from(period.saltus) * (p / period.period) as u64,
        t: left.digits.len().max(right.digits.len()) - usize::from(finite),
        h: left.most_heaps().max(right.most_heaps()),
        codes: codes.clone(),
    };
    let Proof { n0, t, h, .. } = proof;
    if period.saltus == 0 {
        let enough = values.len() >= h * (n0 + p) + t + p;
        return Ok(if enough { Attempt::Proved(proof) } else { Attempt::Early });
    }
    if h == 1 && matches!(left.repeat[..], [2 | 3]) {
        let mut starts = std::iter::successors(Some(n0), |n0| Some(2 * n0))
            .take_while(|n0| n0 + t + p <= values.len());
        let n0 = starts.find(|&n0| values_shift(values, n0, period, left.repeat == [3]));
        let theorem = Theorem::TakeAnyAmount;
        return Ok(n0.map_or(Attempt::Early, |n0| Attempt::Proved(Proof { theorem, n0, ..proof })));
    }
    if !period.is_convincing(values.len()) {
        return Ok(Attempt::Early);
    }
    let Some(automaton) = Automaton::new(left, period, budget)? else {
        return Ok(Attempt::TooLarge);
    };
    Ok(match automaton.obeys_mex(budget)? {
        Some(true) => Attempt::Proved(Proof { theorem: Theorem::Carries, ..proof }),
        Some(false) => Attempt::Refuted,
        None => Attempt::TooLarge,
    })
}

/// The last condition of [`Theorem::TakeAnyAmount`]. Heap 0 counts if a move may leave it.
fn values_shift(values: &[u32], n0: usize, period: &Period, with_zero: bool) -> bool {
    let set = |mut values: Vec<u32>| {
        values.sort_unstable();
        values.dedup();
        values
    };
    let first = usize::from(!with_zero);
    let raised = values[first..n0].iter().map(|value| value + period.saltus);
    set(values[first..n0 + period.period].to_vec())
        == set((0..period.saltus).chain(raised).collect())
}
