//! Single heaps without Grundy values: their fates where no move splits, and canonical forms.

use lastmove_rules::{Budget, Error, Fate, Game, Meter, Outcome, Player, Stop};
use lastmove_tables::{Cell, Table};
use lastmove_theorem::heaps::Terms;
use lastmove_values::{Forms, Value};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::rules::Rules;
use crate::search::Sequence;

/// From this heap on, a table of piles is quicker than the interpreter.
const FIRST_TABULATED: u64 = 256;

/// The fate of `mover` in a number that has bit `player` set if that player wins by starting.
pub(crate) fn fate(wins: u32, mover: Player) -> Fate {
    if wins >> mover as u32 & 1 == 1 { Fate::Win } else { Fate::Loss }
}

/// The outcome in such a number.
pub(crate) fn outcome(wins: u32) -> Outcome {
    Outcome::of(fate(wins, Player::Left), fate(wins, Player::Right))
}

/// Who wins a single heap, in either kind of play, where no move leaves two heaps.
pub(crate) struct Fates<'a> {
    rules: &'a Rules<'a>,
    wins: Vec<u32>,
    work: u64,
    /// The heap as a pile, while its rules show no fault, and a table of that.
    pile: Option<Game>,
    table: Option<Table>,
}

impl<'a> Fates<'a> {
    /// Starts at heap 0.
    pub(crate) fn new(rules: &'a Rules<'a>) -> Self {
        Fates { rules, wins: Vec::new(), work: 0, pile: rules.game.single_heap(), table: None }
    }

    /// The fates of heap `n` from the table, which is made twice as long when it ends.
    fn tabulated(&mut self, n: u64, budget: &Budget) -> Result<Option<u32>, Error> {
        let Some(pile) = self.pile.as_ref().filter(|_| n >= FIRST_TABULATED) else {
            return Ok(None);
        };
        if self.table.as_ref().is_none_or(|table| table.max()[0] < n) {
            // Under a cap, the work is the same in every run.
            let repeatable = lastmove_tables::Options::default().with_work(u64::MAX / 2);
            self.table = match Table::compute(pile, &[2 * n], &repeatable, budget) {
                Err(Error::Input(_)) => self.pile.take().and(None),
                table => Some(table?),
            };
            self.work += self.table.as_ref().map_or(0, Table::work);
        }
        let wins =
            |table: &Table, mover| u32::from(table.cell(&[n], mover) == Cell::Settled(Fate::Win));
        Ok(self
            .table
            .as_ref()
            .map(|table| wins(table, Player::Left) | wins(table, Player::Right) << 1))
    }
}

impl Sequence for Fates<'_> {
    fn step(&mut self, budget: &Budget) -> Result<(), Error> {
        if let Some(both) = self.tabulated(self.wins.len() as u64, budget)? {
            self.wins.push(both);
            self.work += 20;
            return Ok(());
        }
        let mut both = 0;
        for &mover in self.rules.movers() {
            let (mut stuck, mut wins) = (true, false);
            let n = self.wins.len();
            self.work += 20
                + self.rules.interpreter.each_small(n, mover, budget, |heaps| {
                    stuck = false;
                    wins |=
                        fate(self.wins[heaps.iter().sum::<usize>()], mover.other()) == Fate::Loss;
                })?;
            both |= u32::from(wins || stuck && self.rules.game.misere) << mover as u32;
        }
        self.wins.push(if self.rules.game.partizan { both } else { 3 * both });
        Ok(())
    }

    fn values(&self) -> &[u32] {
        &self.wins
    }

    fn outcome(&self, value: u32) -> Outcome {
        outcome(value)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> u128 {
        4 * self.wins.len() as u128
    }
}

/// Canonical forms, written out for a certificate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Written {
    /// Left's and Right's options of each form, which are the places of earlier forms.
    pub(crate) options: Vec<[Vec<u32>; 2]>,
    /// The place of the form that has each number.
    pub(crate) places: Vec<u32>,
}

/// The canonical forms of heaps in normal play, numbered in the order that they turn up.
pub(crate) struct Canonical<'a> {
    rules: &'a Rules<'a>,
    pub(crate) forms: Forms,
    meter: Meter<'static>,
    numbers: Vec<u32>,
    distinct: Vec<(Value, Outcome)>,
    index: FxHashMap<Value, u32>,
    work: u64,
}

impl<'a> Canonical<'a> {
    /// Starts with no heap.
    pub(crate) fn new(rules: &'a Rules<'a>, budget: &Budget) -> Self {
        let meter = Meter::owning(budget.clone());
        let (numbers, distinct, index) = Default::default();
        Canonical { rules, forms: Forms::new(), meter, numbers, distinct, index, work: 0 }
    }

    /// The sum of `start` and the values with these numbers.
    pub(crate) fn sum(
        &mut self,
        start: Value,
        numbers: impl IntoIterator<Item = u32>,
    ) -> Result<Value, Stop> {
        let add =
            |sum, number: u32| self.forms.add(sum, self.distinct[number as usize].0, &self.meter);
        numbers.into_iter().try_fold(start, add)
    }

    /// What `value` holds for `mover`.
    pub(crate) fn fate(&mut self, value: Value, mover: Player) -> Result<Fate, Stop> {
        self.forms.fate(value, mover, &self.meter)
    }

    /// Adds heap `n`. `place` tells how many heaps were added before a smaller one.
    pub(crate) fn add(
        &mut self,
        n: &BigInt,
        place: impl Fn(&BigInt) -> usize,
        budget: &Budget,
    ) -> Result<(), Error> {
        let mut options = [Vec::new(), Vec::new()];
        let rules = self.rules;
        for mover in Player::BOTH {
            let mut seen = rustc_hash::FxHashSet::default();
            self.work += rules.interpreter.each(n, mover, budget, |heaps| {
                let numbers: Vec<_> = heaps.iter().map(|heap| self.numbers[place(heap)]).collect();
                let sum = self.sum(Value::ZERO, numbers)?;
                options[mover as usize].extend(seen.insert(sum).then_some(sum));
                Ok(true)
            })?;
        }
        let value = self.forms.from_options(&options[0], &options[1], &self.meter)?;
        let number = *self.index.entry(value).or_insert(self.distinct.len() as u32);
        if number as usize == self.distinct.len() {
            self.distinct.push((value, self.forms.outcome(value, &self.meter)?));
        }
        self.numbers.push(number);
        Ok(())
    }
}

impl Sequence for Canonical<'_> {
    fn step(&mut self, budget: &Budget) -> Result<(), Error> {
        let place = |heap: &BigInt| heap.try_into().unwrap_or(0);
        self.add(&self.numbers.len().into(), place, budget)
    }

    fn values(&self) -> &[u32] {
        &self.numbers
    }

    fn outcome(&self, value: u32) -> Outcome {
        self.distinct[value as usize].1
    }

    fn work(&self) -> u64 {
        // Sums and comparisons are remembered, so the arena's size tells what they cost.
        self.work + 64 * self.forms.bytes()
    }

    fn bytes(&self) -> u128 {
        u128::from(self.forms.bytes()) + 48 * self.distinct.len() as u128
    }

    fn terms(&self) -> Terms {
        Terms::CanonicalForms
    }

    fn write(&mut self) -> Result<Written, Stop> {
        let (mut written, mut places) = (Written::default(), FxHashMap::default());
        let mut open: Vec<Value> = self.distinct.iter().rev().map(|form| form.0).collect();
        while let Some(&form) = open.last() {
            let [left, right] =
                Player::BOTH.map(|side| self.forms.options(form, side, &self.meter));
            let (sides, before) = ([left?, right?], open.len());
            open.extend(sides.iter().flatten().filter(|&option| !places.contains_key(option)));
            if open.len() == before && open.pop().is_some() && !places.contains_key(&form) {
                places.insert(form, written.options.len() as u32);
                written.options.push(sides.map(|side| side.iter().map(|o| places[o]).collect()));
            }
        }
        written.places = self.distinct.iter().map(|form| places[&form.0]).collect();
        Ok(written)
    }

    fn read(&mut self, written: &Written) -> Result<(), Stop> {
        let mut forms: Vec<Value> = Vec::new();
        for sides in &written.options {
            let [left, right]: [Vec<Value>; 2] =
                sides.each_ref().map(|side| side.iter().map(|&o| forms[o as usize]).collect());
            forms.push(self.forms.from_options(&left, &right, &self.meter)?);
        }
        for form in written.places.iter().map(|&place| forms[place as usize]) {
            self.distinct.push((form, self.forms.outcome(form, &self.meter)?));
        }
        Ok(())
    }
}
