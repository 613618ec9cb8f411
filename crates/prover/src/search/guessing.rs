//! The guesses that are made from a table, and the cheap tests before the prover sees them.

use lastmove_automata::{Automaton, Numeration};
use lastmove_formulas::{Effort, Vocabulary};
use lastmove_rules::{Error, Stop};
use lastmove_tables::{Options, Table};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Guess, LEAST_ALLOWANCE, Search};
use crate::boxes::cells;
use crate::guess::{Labelled, Part, Sample, candidates, learn, repeating, repeats, spread};
use crate::obstacle::{Attempt, Obstacle, optional};
use crate::prove::greatest;
use crate::theorem::Theorem;

/// The largest box in which a race is solved whole.
const RACE_CELLS: u64 = 1 << 23;

impl Search<'_> {
    /// Tries each kind of guess on one table.
    pub(super) fn guess_from(
        &mut self,
        table: &Table,
        side: u64,
        round: u32,
    ) -> Result<Option<Theorem>, Error> {
        let parts = Part::all(self.game, table);
        let allowance = (LEAST_ALLOWANCE << round.min(4)) + table.work() / 16;

        if let Some(sets) = self.periodic(&parts, side)?
            && self.bears_out(&parts, &sets)?
            && let Some(theorem) = self.attempt(&Guess::Learned(sets), 4 * allowance)?
        {
            return Ok(Some(theorem));
        }

        for (guess, had) in std::mem::take(&mut self.pending) {
            let sets = self.limits.within(had, || self.sets(&guess));
            if let Some(sets) = optional(sets, self.budget)?
                && self.bears_out(&parts, &sets)?
                && let Some(theorem) = self.attempt(&guess, allowance.max(6 * had))?
            {
                return Ok(Some(theorem));
            }
        }

        // The first table is too small to tell numerations apart.
        let numerations = if self.forced || round == 0 {
            vec![self.home]
        } else {
            candidates(&self.hints, &parts[0], side)
        };
        for numeration in numerations {
            let length = numeration.places().take_while(|place| *place <= side.into()).count() - 1;
            if length >= 2.min(side.ilog2() as usize)
                && self.learned.insert((numeration, length))
                && let Some(sets) = self.learn_all(numeration, length, &parts)?
                && self.bears_out(&parts, &sets)?
                && let Some(theorem) = self.attempt(&Guess::Learned(sets), allowance)?
            {
                return Ok(Some(theorem));
            }
        }
        self.budget.report("guessing a formula", side, 0);
        self.write_all(&parts, round, allowance)
    }

    /// The box that holds every position that has not ended, if there is one.
    fn open_box(&mut self) -> Attempt<Option<Vec<u64>>> {
        let arena = self.arena(self.home)?;
        let max =
            |pile| Ok(greatest(&arena, &arena.open, &[pile])?.and_then(|most| most.0.to_u64()));
        (0..self.piles.names.len()).map(max).collect()
    }

    /// In a race to a target, play stays in one box, and every smaller table costs as much as
    /// that one. So this guesses from the whole of it.
    pub(super) fn race(&mut self) -> Result<Option<Theorem>, Error> {
        let (limits, home) = (self.limits, self.home);
        if self.piles.endings.is_empty() || home.as_base().is_none() {
            return Ok(None);
        }
        let max = optional(limits.within(LEAST_ALLOWANCE, || self.open_box()), self.budget)?;
        let Some(max) = max.flatten().filter(|max| cells(max) <= RACE_CELLS) else {
            return Ok(None);
        };
        let table = match Table::compute(self.game, &max, &Options::default(), self.budget) {
            Err(Error::Stopped(Stop::Memory)) => return Ok(None),
            table => table?,
        };
        // With twice the digits, every prefix is compared on all that can follow it.
        let digits = max.iter().map(|&max| home.digits(&max.into()).len()).max().unwrap_or(0);
        let Some(sets) = self.learn_all(home, 2 * digits + 2, &Part::all(self.game, &table))?
        else {
            return Ok(None);
        };
        let whole = self.arena(home).and_then(|arena| {
            let ended = arena.ended.iter().flat_map(|ended| [&ended.loses, &ended.draws]);
            sets.iter().zip(ended).map(|(set, ended)| Ok(set.or(ended, limits)?)).collect()
        });
        let Some(sets) = optional(whole, self.budget)? else { return Ok(None) };
        self.table = Some(table);
        self.attempt(&Guess::Learned(sets), u64::MAX)
    }

    /// The sets that go on as the table does, if it repeats along every pile.
    fn periodic(&self, parts: &[Part<'_>], side: u64) -> Result<Option<Vec<Automaton>>, Error> {
        let Some(repeats) = self.home.as_base().and_then(|_| repeats(parts, side)) else {
            return Ok(None);
        };
        let sets = parts.iter().map(|part| repeating(part, &repeats, self.home, self.limits));
        optional(sets.collect(), self.budget)
    }

    fn learn_all(
        &self,
        numeration: Numeration,
        length: usize,
        parts: &[Part<'_>],
    ) -> Result<Option<Vec<Automaton>>, Error> {
        let mut sets = Vec::new();
        for part in parts {
            let sample = Sample {
                max: part.table.max(),
                members: &|visit| {
                    if part.count > 0 {
                        part.each(visit)
                    }
                },
                count: part.count,
                contains: &|position| part.member(position) == Some(true),
            };
            match optional(learn(numeration, length, &sample, self.limits), self.budget)?.flatten()
            {
                Some(set) => sets.push(set),
                None => return Ok(None),
            }
        }
        Ok(Some(sets))
    }

    /// Whether the sets agree with the witnesses, and with the count and a spread of the
    /// members in the table.
    fn bears_out(&self, parts: &[Part<'_>], sets: &[Automaton]) -> Result<bool, Error> {
        let contains = sets[0].tester();
        if self.witnesses.iter().any(|(position, lost)| contains(position) != *lost) {
            return Ok(false);
        }
        for (part, set) in parts.iter().zip(sets) {
            let high: Vec<BigUint> = part.table.max().iter().map(|&max| max.into()).collect();
            let tally = set.tally(&vec![BigUint::ZERO; high.len()], &high, None, self.limits);
            if optional(tally.map_err(Obstacle::from), self.budget)?
                .is_none_or(|tally| tally.count != part.count.into())
            {
                return Ok(false);
            }
            let contains = set.tester();
            if !spread(&|visit| part.each(visit), part.count).iter().all(|member| contains(member))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Guesses formulas, again and again while the prover answers with new counterexamples.
    fn write_all(
        &mut self,
        parts: &[Part<'_>],
        round: u32,
        allowance: u64,
    ) -> Result<Option<Theorem>, Error> {
        let effort = match round {
            0..2 => Effort::Quick,
            _ if parts[0].table.work() < 100_000_000 => Effort::Normal,
            _ => Effort::Thorough,
        };
        for _ in 0..6 {
            let mut texts = Vec::new();
            for (index, part) in parts.iter().enumerate() {
                if part.count == 0 && (index > 0 || self.witnesses.is_empty()) {
                    texts.push("false".to_owned());
                    continue;
                }
                let labelled = Labelled {
                    names: &self.piles.names,
                    constants: &self.hints.constants,
                    max: part.table.max(),
                    member: &|position| part.member(position),
                    members: spread(&|visit| part.each(visit), part.count),
                };
                let witnesses = if index == 0 { &self.witnesses[..] } else { &[] };
                match labelled.guess(witnesses, Vocabulary::Provable, effort, self.budget)? {
                    Some(guess) if guess.convincing => texts.push(guess.text),
                    _ => return Ok(None),
                }
            }
            let known = self.witnesses.len();
            let found = self.attempt(&Guess::Written(texts), allowance)?;
            if found.is_some() || self.witnesses.len() == known {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
