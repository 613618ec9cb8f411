//! The values of the single heaps that a position can reach.
//!
//! Most games fill a table from heap 0 up. Where every move is interpreted, only the heaps that
//! play can reach are computed, which lets moves that halve or divide start from huge heaps.

use std::collections::BTreeSet;

use lastmove_rules::{Budget, Error, Player};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use crate::ask::{Found, MOST_MOVES, interpreted};
use crate::code::Code;
use crate::find;
use crate::partizan::Canonical;
use crate::period::Period;
use crate::proof::Proof;
use crate::rules::Rules;
use crate::search::Sequence;

/// With a saltus, the options of a heap are all tried if there are about this few.
const FEW_OPTIONS: u64 = 1 << 22;

/// A number for each heap.
pub(crate) struct Singles {
    values: Vec<u32>,
    /// The heaps that `values` belong to, ascending, unless they are 0, 1, 2, ...
    heaps: Option<Vec<BigInt>>,
    proved: Option<(Period, Proof)>,
}

impl Singles {
    /// The heaps from 0 on.
    pub(crate) fn table(values: Vec<u32>, proved: Option<(Period, Proof)>) -> Self {
        Singles { values, heaps: None, proved }
    }

    /// The Grundy values of the heaps that play from `start` reaches.
    pub(crate) fn reachable_grundy_values(
        rules: &Rules<'_>,
        start: &[BigInt],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let heaps = reachable(rules, start, budget)?;
        let mut values: Vec<u32> = Vec::new();
        for n in &heaps {
            let mut options = FxHashSet::default();
            rules.interpreter.each(n, Player::Left, budget, |_, parts| {
                options.insert(parts.iter().fold(0, |sum, part| sum ^ values[place(&heaps, part)]));
                Ok(true)
            })?;
            values.extend((0..).find(|value| !options.contains(value)));
        }
        Ok(Singles { values, heaps: Some(heaps), proved: None })
    }

    /// The numbers that `canonical` gives the forms of the heaps that play from `start` reaches.
    pub(crate) fn reachable_forms(
        rules: &Rules<'_>,
        canonical: &mut Canonical<'_>,
        start: &[BigInt],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let heaps = reachable(rules, start, budget)?;
        heaps.iter().try_for_each(|n| canonical.add(n, |part| place(&heaps, part), budget))?;
        Ok(Singles { values: canonical.values().to_vec(), heaps: Some(heaps), proved: None })
    }

    /// The number of heap `n`.
    pub(crate) fn value(&self, n: &BigInt) -> BigInt {
        match &self.proved {
            Some((period, _)) => period.value(n),
            None => self.computed(n).into(),
        }
    }

    fn computed(&self, n: &BigInt) -> u32 {
        self.values[self.heaps.as_ref().map_or(n.to_usize().unwrap_or(0), |all| place(all, n))]
    }

    /// The code and the period, if it has a saltus and heap `n` has too many options to try.
    pub(crate) fn rising<'a>(
        &'a self,
        rules: &'a Rules<'_>,
        n: &BigInt,
    ) -> Option<(&'a Code, &'a Period)> {
        let ((period, proof), [code, _]) = self.proved.as_ref().zip(rules.codes.as_ref())?;
        let choices = proof.h as u32 - u32::from(code.repeat.is_empty());
        let options = n.to_u64().and_then(|n| n.checked_pow(choices.max(1)));
        let is_far = *n >= self.values.len().into() && options.is_none_or(|all| all > FEW_OPTIONS);
        (period.saltus > 0 && is_far).then_some((code, period))
    }

    /// The different options of heap `n` whose heaps' numbers pass `test`, up to one more than
    /// [`MOST_MOVES`].
    pub(crate) fn moves<'a>(
        &self,
        rules: &'a Rules<'a>,
        n: &BigInt,
        mover: Player,
        budget: &Budget,
        mut test: impl FnMut(&[u64]) -> Result<bool, Error>,
    ) -> Result<Vec<Found<'a>>, Error> {
        let mut numbers = Vec::new();
        let Some(codes) = &rules.codes else {
            return interpreted(rules, n, mover, budget, |parts| {
                numbers.clear();
                numbers.extend(parts.iter().map(|part| u64::from(self.computed(part))));
                test(&numbers)
            });
        };
        let number = |&part: &u64| match &self.proved {
            Some((period, _)) => period.at(part),
            None => self.values[part as usize].into(),
        };
        let proof = self.proved.as_ref().map(|(_, proof)| proof).filter(|proof| proof.saltus == 0);
        let code = &codes[mover as usize];
        let found = find::passing(code, proof, n, MOST_MOVES + 1, budget, &mut |parts| {
            numbers.clear();
            numbers.extend(parts.iter().map(number));
            test(&numbers)
        })?;
        Ok(labelled(rules, n, mover, found))
    }
}

/// Sorts each of these options of heap `n` that the code gave, drops repeats, and adds the labels.
pub(crate) fn labelled<'a>(
    rules: &Rules<'a>,
    n: &BigInt,
    mover: Player,
    mut options: Vec<Vec<BigInt>>,
) -> Vec<Found<'a>> {
    options.iter_mut().for_each(|parts| parts.sort());
    let mut seen = BTreeSet::new();
    options.retain(|parts| seen.insert(parts.clone()));
    let label = |parts: &[BigInt]| rules.label(mover, &(n - parts.iter().sum::<BigInt>()), parts);
    options.into_iter().map(|parts| (label(&parts), parts)).collect()
}

fn place(heaps: &[BigInt], heap: &BigInt) -> usize {
    heaps.partition_point(|other| other < heap)
}

/// The heaps that play from `start` reaches, ascending.
fn reachable(rules: &Rules<'_>, start: &[BigInt], budget: &Budget) -> Result<Vec<BigInt>, Error> {
    let mut open: BTreeSet<BigInt> = start.iter().cloned().collect();
    let (mut heaps, mut bytes) = (Vec::new(), 0);
    // Moves make heaps smaller, so the largest open heap will not be reached again.
    while let Some(n) = open.pop_last() {
        budget.check()?;
        for &mover in rules.movers() {
            rules.interpreter.each(&n, mover, budget, |_, parts| {
                for part in parts.iter().filter(|&part| open.insert(part.clone())) {
                    bytes += 128 + u128::from(part.bits()) / 8;
                }
                Ok(budget.fits(bytes).map(|()| true)?)
            })?;
        }
        heaps.push(n);
    }
    heaps.reverse();
    Ok(heaps)
}
