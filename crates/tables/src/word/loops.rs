//! Writes the loops of a [`Nest`] as machine code.
//!
//! A short loop is written out, so that its variable is a constant in each copy. The values that
//! pass a condition on the variable alone, such as the primes, are listed once.

use std::sync::Arc;

use lastmove_jit::{Emitter, Label, Span, Width, Word};
use lastmove_rules::Comparison::{Gt, Lt, Ne};
use lastmove_rules::{Cond, Range};

use super::Nest;
use super::nest::Level;

/// The most copies of a rule's body that writing its loops out may make.
const COPIES: i128 = 24;
/// To try so many values is quicker than to find divisors, or to keep a list.
const FEW: i128 = 32;

/// Writes what is done for a move. It goes to the label if there is no such move.
pub(crate) type Body<'a> = &'a mut dyn FnMut(&mut Emitter, Label);

struct Writer<'a> {
    nest: &'a Nest,
    body: Body<'a>,
    /// 1 or -1: the direction of the loops that may take either.
    step: i64,
    /// Whether some loop may.
    is_reversible: bool,
}

impl Nest {
    /// Writes `body` for each use of the rule, and for some that leave a pile negative. Tells
    /// whether `downwards` made a difference.
    pub fn write(&self, emitter: &mut Emitter, downwards: bool, body: Body) -> bool {
        let step = if downwards { -1 } else { 1 };
        let mut writer = Writer { nest: self, body, step, is_reversible: false };
        writer.enter(emitter, &self.conditions, 0, COPIES);
        writer.is_reversible
    }
}

/// How many values a loop between these ends may have, less one.
fn span((low, high): (Word, Word)) -> i128 {
    i128::from(high.high()) - i128::from(low.low())
}

fn ends(emitter: &mut Emitter, range: &Range) -> (Word, Word) {
    match range {
        Range::Interval(low, high) => (emitter.round(low, true), emitter.round(high, false)),
        _ => (emitter.give_up(), 0.into()),
    }
}

impl Writer<'_> {
    /// Goes on from the point where `depth` variables are set, if `tests` hold.
    fn enter(&mut self, emitter: &mut Emitter, tests: &[Cond], depth: usize, copies: i128) {
        let skip = emitter.label();
        emitter.scope(|emitter| {
            tests.iter().for_each(|test| emitter.require(test, skip));
            match self.nest.levels.get(depth) {
                _ if !emitter.is_live() => {}
                Some(level) => self.level(emitter, level, depth + 1, copies),
                None => (self.body)(emitter, skip),
            }
        });
        emitter.place(skip);
    }

    fn level(&mut self, emitter: &mut Emitter, level: &Level, depth: usize, copies: i128) {
        if let Range::Set(members) = &level.range {
            let copies = copies / members.len().max(1) as i128;
            return emitter.each_value(&level.range, &mut |emitter, value| {
                emitter.bind(level.var, value);
                self.enter(emitter, &level.conditions, depth, copies);
            });
        }
        let written = ends(emitter, &level.range);
        let few = (span(written) < copies).then(|| (written.0.low()..=written.1.high()).collect());
        if let Some(values) = few.or_else(|| level.list.clone().filter(|list| list.len() <= 64)) {
            let values: Vec<i64> = values;
            for &value in &values {
                let next = emitter.label();
                emitter.branch(written.0, Gt, value, next);
                emitter.branch(written.1, Lt, value, next);
                emitter.bind(level.var, Word::from(value));
                self.enter(emitter, &level.conditions, depth, copies / values.len() as i128);
                emitter.place(next);
            }
            return;
        }
        let (narrowed, plain, end) =
            (ends(emitter, &level.narrowed), emitter.label(), emitter.label());
        if !level.multiples.is_empty() && span(narrowed) > FEW && narrowed.0.low() >= 0 {
            let all: Vec<Word> = level.multiples.iter().map(|own| emitter.int(own)).collect();
            let common = all.into_iter().fold(0.into(), |common, own| emitter.gcd(common, own));
            let common = emitter.confine(common, (1, u32::MAX.into()), plain);
            let divisors = emitter.divisors(common, false);
            self.listed(emitter, level, (divisors, false), narrowed, depth, copies);
            emitter.jump(end);
            emitter.place_cold(plain);
        }
        match sifted(emitter, level, narrowed).filter(|_| self.nest.safe_rest) {
            Some(list) => self.listed(emitter, level, (list, true), narrowed, depth, copies),
            None => self.counted(emitter, level, narrowed, depth, copies),
        }
        emitter.place(end);
    }

    /// A loop over the divisors or, if `is_sifted`, over the values that [`sifted`] lists.
    fn listed(
        &mut self,
        emitter: &mut Emitter,
        level: &Level,
        (list, is_sifted): (Span, bool),
        (low, high): (Word, Word),
        depth: usize,
        copies: i128,
    ) {
        let mut tests = level.tests.clone();
        tests.retain(|test| !(is_sifted && is_own(level, test)));
        let last = emitter.subtract(list.length, 1);
        let prepays = std::mem::take(&mut emitter.prepays);
        emitter.repeat((0.into(), last), 1, |emitter, index, pass| {
            emitter.prepays = prepays;
            let value =
                emitter.load(list.address, index, Width::Full).within(list.bounds.0, list.bounds.1);
            let beyond = if is_sifted { pass.end } else { pass.next };
            emitter.branch(value, Gt, high, beyond);
            emitter.branch(value, Lt, low, pass.next);
            let rest = emitter.remainder(value, level.stride.0.into());
            emitter.branch(rest, Ne, level.stride.1, pass.next);
            emitter.bind(level.var, value.within(low.low(), high.high()));
            level.stops.iter().for_each(|stop| emitter.require(stop, beyond));
            self.enter(emitter, &tests, depth, copies);
        });
    }

    fn counted(
        &mut self,
        emitter: &mut Emitter,
        level: &Level,
        (mut low, mut high): (Word, Word),
        depth: usize,
        copies: i128,
    ) {
        self.is_reversible |= level.stops.is_empty() && emitter.is_live();
        let ((stride, residue), step) =
            (level.stride, if level.stops.is_empty() { self.step } else { 1 });
        if stride > 1 {
            let gap = match step {
                1 => emitter.subtract(residue.into(), low),
                _ => emitter.subtract(high, residue),
            };
            let gap = emitter.remainder(gap, stride.into());
            match step {
                1 => low = emitter.add(low, gap),
                _ => high = emitter.subtract(high, gap),
            }
        }
        let is_rest = level.multiples.is_empty() && level.list.is_none();
        let prepays = emitter.prepays;
        emitter.prepays &= level.stops.is_empty() && stride == 1;
        emitter.repeat((low, high), step * stride, |emitter, value, pass| {
            emitter.prepays = prepays;
            emitter.bind(level.var, value);
            level.stops.iter().for_each(|stop| emitter.require(stop, pass.end));
            self.enter(
                emitter,
                if is_rest { &level.tests } else { &level.conditions },
                depth,
                copies,
            );
        });
    }
}

/// Whether a condition reads no variable but that of the loop.
fn is_own(level: &Level, test: &Cond) -> bool {
    (0..level.var).all(|var| !test.uses(var))
}

/// The values that pass the conditions on the variable alone, if that saves work.
#[allow(unsafe_code)]
fn sifted(emitter: &mut Emitter, level: &Level, ends: (Word, Word)) -> Option<Span> {
    let own: Vec<&Cond> = level.tests.iter().filter(|test| is_own(level, test)).collect();
    let (low, high) = (ends.0.constant()?, ends.1.high());
    let pays = (FEW..emitter.sieved.into()).contains(&span(ends)) && emitter.is_live();
    (pays && !own.is_empty() && level.multiples.is_empty() && level.list.is_none()).then_some(())?;
    let (mut sifter, room) = (Emitter::default(), (high - low) / 4 + 16);
    let (used, list) = (sifter.variable(0), sifter.argument());
    sifter.sieved = emitter.sieved;
    sifter.set(sifter.fuel, 64 * (high - low));
    sifter.repeat((low.into(), high.into()), 1, |sifter, value, pass| {
        sifter.bind(level.var, value);
        own.iter().for_each(|test| sifter.require(test, pass.next));
        sifter.append((list, room), used, &[value]);
    });
    let count = sifter.get(used);
    sifter.leave(count);
    sifter.place(sifter.exact);
    sifter.leave(-1);
    let mut values = vec![0; room as usize];
    // SAFETY: the code writes at most `room` words, and reads none.
    let length = unsafe { sifter.finish()?.run(&mut values) };
    values.truncate(length.try_into().ok()?);
    values.shrink_to_fit();
    let address = emitter.keep(Arc::new(values));
    Some(Span { address, length: length.into(), arity: None, bounds: (low, high) })
}
