//! The Grundy values of the heaps 0, 1, 2, ... of an impartial game in normal play.
//!
//! Each move goes to the cheapest source that its form allows, and the value of a heap is the
//! first number that every source misses. The moves that fit no other are compiled.

mod breaks;
mod kernels;
mod sets;
mod sparse;
mod splits;
mod takes;

use std::ops::Range;

use lastmove_rules::{Budget, Error, Move, Outcome};
use lastmove_theorem::heaps::Terms;

use self::breaks::Breaks;
use self::sets::{Values, Windows};
use self::splits::Splits;
use self::takes::{Amounts, Interval, Stretch};
use crate::Options;
use crate::code::{Code, MOST_HEAPS, UNEQUAL};
use crate::interpret::Interpreter;
use crate::rules::Rules;
use crate::search::Sequence;

/// From this many consecutive amounts on, a sliding window beats looking each up.
const LONG_RUN: usize = 12;

/// The values so far, and the sources of the next heap's options.
pub(crate) struct Grundy {
    values: Vec<u32>,
    work: u64,
    code: Code,
    /// The code's amounts that leave one heap, ascending, but for the long runs.
    amounts: Vec<u32>,
    /// The long runs of amounts, each with the heaps that it left last.
    runs: Vec<(Range<usize>, Range<usize>)>,
    intervals: Vec<(Interval, Range<usize>, Move)>,
    windows: Windows,
    listed: Vec<(Amounts, Vec<u32>, Move)>,
    stretches: Vec<(Stretch, Move)>,
    splits: Option<Splits>,
    /// The amounts and counts of the moves that leave more than two heaps.
    wide: Vec<(usize, usize)>,
    breaks: Breaks,
    /// For each residue of the heap modulo the code's cycle, what the repeating digits yield.
    repeated: Vec<Values>,
    interpreter: Interpreter,
    /// `marks[v]` is `n` if `v` is an option of heap `n`. Its length is a power of two.
    marks: Vec<u32>,
}

impl Grundy {
    /// Sorts the moves by their form.
    pub(crate) fn new(rules: &Rules<'_>, options: &Options, budget: &Budget) -> Self {
        let (code, others) = rules.sorted_moves(options.recognition);
        let digits = || code.digits.iter().copied().enumerate();
        let (mut amounts, mut runs, mut start) = (Vec::new(), Vec::new(), 0);
        for run in code.digits.chunk_by(|a, b| a & 2 == b & 2) {
            let takes = start..start + run.len();
            start = takes.end;
            if run[0] & 2 != 0 && run.len() >= LONG_RUN {
                runs.push((takes, 0..0));
            } else if run[0] & 2 != 0 {
                amounts.extend(takes.map(|take| take as u32));
            }
        }
        let splits = digits().filter(|(_, digit)| digit & (4 | UNEQUAL) != 0);
        let splits: Vec<_> = splits.map(|(take, digit)| (take, digit & 4 == 0)).collect();
        let wide: Vec<_> = digits()
            .flat_map(|(take, digit)| counts(digit, 3).map(move |heaps| (take, heaps)))
            .collect();
        let repeating = code.repeat.iter().flat_map(|&digit| counts(digit, 2));
        let most = wide.iter().map(|&(_, heaps)| heaps).chain(repeating).max();

        let (mut intervals, mut listed, mut stretches) = (Vec::new(), Vec::new(), Vec::new());
        let mut interpreter = Interpreter::idle(rules.heaps, options);
        for rule in others {
            if let Some(interval) = Interval::of(&rule).filter(|_| options.recognition) {
                intervals.push((interval, 0..0, rule));
            } else if let Some(amounts) = Amounts::of(&rule).filter(|_| options.recognition) {
                listed.push((amounts, Vec::new(), rule));
            } else if let Some(stretch) = Stretch::of(&rule).filter(|_| options.recognition) {
                stretches.push((stretch, rule));
            } else {
                interpreter.add(rule);
            }
        }
        Grundy {
            values: Vec::new(),
            work: 0,
            amounts,
            runs,
            intervals,
            windows: Windows::default(),
            listed,
            splits: (splits.len() + stretches.len() > 0)
                .then(|| Splits::new(splits, options, budget.threads())),
            stretches,
            wide,
            breaks: Breaks::new(most.unwrap_or(0)),
            repeated: vec![Values::default(); code.cycle()],
            code,
            interpreter,
            marks: vec![0],
        }
    }

    /// Whether some move has a fast source. Such a move reaches most smaller heaps.
    pub(crate) fn has_fast_moves(&self) -> bool {
        self.code != Code::new(Vec::new(), Vec::new())
            || !self.intervals.is_empty()
            || !self.listed.is_empty()
            || !self.stretches.is_empty()
    }

    fn slide_windows(&mut self, n: usize, budget: &Budget) {
        for (takes, window) in &mut self.runs {
            let to = (n + 1).saturating_sub(takes.end).max(1)..(n + 1).saturating_sub(takes.start);
            self.work += self.windows.slide(window, to.start.min(to.end)..to.end, &self.values);
        }
        self.intervals.retain_mut(|(interval, window, rule)| {
            let to = interval.heaps(n, budget);
            self.work += 50 + self.windows.slide(window, to.clone().unwrap_or(0..0), &self.values);
            if to.is_none() {
                self.interpreter.add(rule.clone());
            }
            to.is_some()
        });
        let Some(splits) = &mut self.splits else { return };
        splits.stretches.clear();
        self.stretches.retain(|(stretch, rule)| {
            let parts = stretch.parts(n, budget);
            self.work += 50;
            splits.stretches.push(parts.clone().unwrap_or((0, 0..0)));
            if parts.is_none() {
                self.interpreter.add(rule.clone());
            }
            parts.is_some()
        });
    }

    fn add_repeated(&mut self, n: usize) {
        let set = &mut self.repeated[n % self.code.cycle()];
        for (take, &digit) in (self.code.digits.len()..=n).zip(&self.code.repeat) {
            if digit & if take == n { 1 } else { 2 } != 0 {
                set.insert(self.values[n - take] as usize);
            }
            for heaps in counts(digit, 2) {
                let words = self.breaks.set(heaps, n - take);
                words.iter().enumerate().for_each(|(i, &word)| set.add_word(i, word));
                self.work += words.len() as u64;
            }
            self.work += 2;
        }
    }

    fn mark(&mut self, n: usize, budget: &Budget) -> Result<(), Error> {
        let (values, marks, stamp) = (&self.values[..], &mut self.marks[..], n as u32);
        let mut mark_all = |amounts: &[u32]| {
            amounts.iter().for_each(|&take| marks[values[n - take as usize] as usize] = stamp);
            amounts.len() as u64
        };
        self.work += mark_all(&self.amounts[..self.amounts.partition_point(|&take| take < stamp)]);
        self.listed.retain_mut(|(reader, amounts, rule)| {
            let grown = reader.grow(n, amounts, budget).map(|()| 50 + mark_all(amounts));
            self.work += grown.unwrap_or(0);
            if grown.is_none() {
                self.interpreter.add(rule.clone());
            }
            grown.is_some()
        });
        if self.code.digits.get(n).is_some_and(|digit| digit & 1 == 1) {
            marks[0] = stamp;
        }
        for &(take, heaps) in self.wide.iter().filter(|&&(take, _)| take < n) {
            for (i, mut word) in self.breaks.set(heaps, n - take).iter().copied().enumerate() {
                self.work += u64::from(word.count_ones());
                while word != 0 {
                    marks[64 * i + word.trailing_zeros() as usize] = stamp;
                    word &= word - 1;
                }
            }
        }
        self.work += self.interpreter.mark(values, marks, budget)?;
        Ok(())
    }

    fn mex(&mut self, n: usize, budget: &Budget) -> Result<u32, Error> {
        let repeated = &self.repeated[n % self.repeated.len()];
        let mut value = 0;
        loop {
            self.work += 4;
            let mut next = repeated.next_missing(self.windows.members.next_missing(value));
            while self.marks.get(next) == Some(&(n as u32)) {
                next += 1;
            }
            if let Some(splits) = self.splits.as_mut().filter(|_| next == value) {
                next = splits.skip(&self.values, value, budget)?;
            }
            if next == value {
                return Ok(u32::try_from(value).map_err(|_| lastmove_rules::Stop::Memory)?);
            }
            value = next;
        }
    }
}

/// The numbers of heaps, from `least` on, that a digit allows.
fn counts(digit: u8, least: usize) -> impl Iterator<Item = usize> {
    (least..=MOST_HEAPS).filter(move |heaps| digit >> heaps & 1 == 1)
}

impl Sequence for Grundy {
    fn step(&mut self, budget: &Budget) -> Result<(), Error> {
        let n = self.values.len();
        self.work += 20 + self.breaks.extend(&self.values);
        let mut value = 0;
        if n > 0 {
            self.slide_windows(n, budget);
            self.add_repeated(n);
            self.mark(n, budget)?;
            self.splits.iter_mut().for_each(Splits::begin);
            value = self.mex(n, budget)?;
        }
        if value as usize >= self.marks.len() {
            self.marks.resize((value as usize + 1).next_power_of_two(), 0);
        }
        self.splits.iter_mut().for_each(|splits| splits.push(value));
        self.values.push(value);
        Ok(())
    }

    fn values(&self) -> &[u32] {
        &self.values
    }

    fn outcome(&self, value: u32) -> Outcome {
        if value == 0 { Outcome::P } else { Outcome::N }
    }

    fn work(&self) -> u64 {
        self.work + self.splits.as_ref().map_or(0, |splits| splits.work)
    }

    fn bytes(&self) -> u128 {
        let splits = self.splits.as_ref().map_or(0, |splits| splits.bytes(self.values.len()));
        let listed: usize = self.listed.iter().map(|(_, amounts, _)| 4 * amounts.capacity()).sum();
        let sets = self.marks.len() * (32 + self.repeated.len() / 4);
        splits + self.breaks.bytes + (sets + listed) as u128
    }

    fn terms(&self) -> Terms {
        Terms::GrundyValues
    }
}
