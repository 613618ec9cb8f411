//! Computes the single heaps in order, and stops once a period is proved.

use lastmove_rules::{Budget, Error, Outcome, Stop};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::code::Code;
use crate::grundy::Grundy;
use crate::misere::Misere;
use crate::partizan::{Canonical, Fates};
use crate::period::{self, Period};
use crate::proof::{self, Attempt, Proof};
use crate::rules::Rules;
use crate::{Basis, Options};

/// Heaps are numbered in 32 bits.
const MOST_HEAPS: usize = u32::MAX as usize / 2;
/// The memory of a heap's value, of the table's growth and of the search for a period.
const HEAP_BYTES: u128 = 14;

/// Something that is known of each single heap, as a number.
pub(crate) trait Sequence {
    /// Computes the next heap. After an error it is not called again.
    fn step(&mut self, budget: &Budget) -> Result<(), Error>;
    /// The numbers so far.
    fn values(&self) -> &[u32];
    /// The outcome of a single heap with this number.
    fn outcome(&self, value: u32) -> Outcome;
    /// The work so far, in steps of about a machine cycle. It does not depend on the machine.
    fn work(&self) -> u64;
    /// The memory held besides the numbers.
    fn bytes(&self) -> u128;
    /// Whether the numbers are Grundy values, which may have a saltus.
    fn are_grundy_values(&self) -> bool {
        false
    }
}

/// The cheapest sequence that gives the outcomes of single heaps.
pub(crate) fn sequence_for<'a>(
    rules: &'a Rules<'a>,
    options: &Options,
    budget: &Budget,
) -> Box<dyn Sequence + 'a> {
    if rules.has_grundy_values() {
        Box::new(Grundy::new(rules, options, budget))
    } else if !rules.may_split() {
        Box::new(Fates::new(rules))
    } else if rules.game.misere {
        Box::new(Misere::new(rules))
    } else {
        Box::new(Canonical::new(rules))
    }
}

/// The state of the search for a proved period.
pub(crate) struct Search<'a> {
    /// The codes, as long as a proof may yet be found.
    pub(crate) codes: Option<&'a [Code; 2]>,
    /// The period and its proof.
    pub(crate) proved: Option<(Period, Proof)>,
    /// The last period that fitted the table and was shown to fail beyond it.
    pub(crate) refuted: Option<Period>,
    next_look: usize,
}

impl<'a> Search<'a> {
    /// A search that looks for a period if `options` and the rules allow.
    pub(crate) fn new(rules: &'a Rules<'a>, options: &Options) -> Self {
        let codes = rules.provable().filter(|_| options.periods);
        Search { codes, proved: None, refuted: None, next_look: 16 }
    }

    /// Computes heaps until a period is proved or `is_enough`.
    pub(crate) fn run(
        &mut self,
        sequence: &mut dyn Sequence,
        budget: &Budget,
        is_enough: impl Fn(&Self, &dyn Sequence) -> bool,
    ) -> Result<(), Error> {
        let mut next_poll = 0;
        while self.proved.is_none() && !is_enough(self, sequence) {
            let known = sequence.values().len();
            if sequence.work() >= next_poll {
                next_poll = sequence.work() + 100_000;
                budget.check()?;
                budget.fits(HEAP_BYTES * known as u128 + sequence.bytes())?;
                budget.report("computing heaps", known as u64, 0);
            }
            if known == MOST_HEAPS {
                return Err(Stop::Memory.into());
            }
            sequence.step(budget)?;
            if known >= self.next_look {
                self.next_look = known + known / 4;
                self.look(sequence, budget)?;
            }
        }
        Ok(())
    }

    /// Computes until heap `largest` is known, from the table or from a proved period.
    pub(crate) fn reach(
        &mut self,
        sequence: &mut dyn Sequence,
        largest: &BigInt,
        budget: &Budget,
    ) -> Result<Basis, Error> {
        let largest = largest.to_usize().unwrap_or(usize::MAX);
        if self.codes.is_none() {
            budget.fits(HEAP_BYTES * largest as u128)?;
        }
        self.run(sequence, budget, |_, sequence| sequence.values().len() > largest)?;
        Ok(if sequence.values().len() > largest { Basis::Computed } else { Basis::Proved })
    }

    /// The number of a heap that [`Search::reach`] has covered.
    pub(crate) fn at(&self, values: &[u32], n: u64) -> u64 {
        match &self.proved {
            Some((period, _)) if n >= values.len() as u64 => period.at(n),
            _ => values[n as usize].into(),
        }
    }

    fn look(&mut self, sequence: &dyn Sequence, budget: &Budget) -> Result<(), Stop> {
        let Some(codes @ [code, _]) = self.codes else { return Ok(()) };
        let values = sequence.values();
        let mut periods = vec![period::plain(values, budget)?];
        // A finite code that leaves at most two heaps cannot have a saltus.
        if sequence.are_grundy_values() && (!code.repeat.is_empty() || code.most_heaps() > 2) {
            periods.push(period::arithmetic(values, budget)?);
        }
        for period in periods.into_iter().flatten() {
            if self.proved.is_none() && self.refuted.as_ref() != Some(&period) {
                match proof::prove(codes, &period, values, budget)? {
                    Attempt::Proved(proof) => self.proved = Some((period, proof)),
                    Attempt::Refuted => self.refuted = Some(period),
                    Attempt::TooLarge => self.codes = None,
                    Attempt::Early => {}
                }
            }
        }
        Ok(())
    }
}
