//! The compiled code that decides states: a run of cells of a row, or one state with what it waits for.
//!
//! Every target is held against the sides of the frame before its entry is read.

use lastmove_jit::{Code as Compiled, Emitter, Label, Variable, Width, Word};
use lastmove_rules::Comparison::{Eq, Ge, Lt, Ne};
use lastmove_rules::{Expr, Fate, Piles, Player};

use super::frame::{Frame, Row};
use super::planes::Planes;
use super::{Entry, VALUES};
use crate::cuboid::PILES;
use crate::graph::Code;
use crate::word::Nest;

/// The places of a call's words: the addresses of the entries and of the scratch space, the fuel,
/// a count of cells or of targets, the number of the last state, the piles, and how far beyond the
/// frame they would go.
const ENTRIES: usize = 0;
const SEEN: usize = 1;
const TARGETS: usize = 2;
const FUEL: usize = 3;
const COUNT: usize = 4;
const STAMP: usize = 5;
const CELL: usize = 6;
const NEEDED: usize = CELL + PILES;

/// The passes through loops that one call may make.
const FULL: i64 = 1 << 24;
/// The most undecided targets that are listed.
const MOST_TARGETS: usize = 1 << 16;
/// Grundy values from here on are left to the interpreter.
pub(super) const MOST_VALUES: usize = 1 << 22;

/// What a thread needs to call kernels.
pub(super) struct Caller {
    words: [i64; NEEDED + PILES],
    /// For each entry of Grundy values, the last state that had it among its targets.
    seen: Vec<i64>,
    targets: Vec<i64>,
}

impl Caller {
    pub fn new<E: Entry>() -> Caller {
        let seen = vec![0; if E::IS_GRUNDY { MOST_VALUES + 1 } else { 0 }];
        Caller { words: [0; NEEDED + PILES], seen, targets: vec![0; MOST_TARGETS] }
    }

    /// The undecided targets of the last state.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        self.targets[..self.words[COUNT] as usize].iter().map(|&state| state as usize)
    }

    /// The largest piles of its open targets outside the frame.
    pub fn needed(&self) -> &[i64] {
        &self.words[NEEDED..]
    }

    /// Whether the last call ended for want of fuel.
    pub fn is_tired(&self) -> bool {
        self.words[FUEL] < 0
    }
}

pub(super) struct Kernel {
    code: Compiled,
    /// The frame that it was compiled for.
    max: Vec<i64>,
    /// The work for a cell, without its loops.
    cost: u64,
    /// Whether it has a loop that could run either way.
    pub is_reversible: bool,
}

/// What is compiled, and how.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, E> {
    pub frame: &'a Frame<E>,
    pub planes: &'a Planes,
    pub piles: &'a Piles,
    pub stuck: Fate,
    pub downwards: bool,
}

impl Kernel {
    /// The kernel for [`Kernel::run`].
    pub fn of_rows<E: Entry>(source: &Source<E>) -> Option<Kernel> {
        let (mut emitter, mut writer) = Writer::new(source, false);
        let (along, emitter) = (source.frame.along(), &mut emitter);
        let (first, count) = (writer.piles[along.pile], writer.load(emitter, COUNT).within(1, 1 << 32));
        let past = emitter.add_product(first, count, along.step);
        let last = emitter.subtract(past, along.step).within(0, source.frame.max[along.pile]);
        let (at, ends) = (emitter.variable(first), if along.step > 0 { (first, last) } else { (last, first) });
        writer.piles[along.pile] = 0.into();
        let origin = writer.address(emitter);
        let stop = emitter.exact;
        emitter.repeat(ends, along.step, |emitter, pile, _| {
            writer.piles[along.pile] = pile;
            let cell = emitter.address(origin, pile, E::WIDTH);
            for plane in 0..source.planes.all.len() {
                let code = writer.state(emitter, plane, cell, stop);
                emitter.store(cell, (plane * source.frame.cells) as i64, E::WIDTH, code);
            }
            let next = emitter.add(pile, along.step);
            emitter.set(at, next);
        });
        emitter.place(stop);
        let at = emitter.get(at);
        writer.finish(std::mem::take(emitter), at)
    }

    /// The kernel for [`Kernel::scan`].
    pub fn of_plane<E: Entry>(source: &Source<E>, plane: usize) -> Option<Kernel> {
        let (mut emitter, mut writer) = Writer::new(source, true);
        let (cell, result) = (writer.address(&mut emitter), emitter.variable(-1));
        let waits = emitter.label();
        let code = writer.state(&mut emitter, plane, cell, waits);
        emitter.set(result, code);
        emitter.jump(emitter.exact);
        emitter.place(waits);
        emitter.set(result, Code::WAITING.word());
        emitter.place(emitter.exact);
        let result = emitter.get(result);
        writer.finish(emitter, result)
    }

    /// Gives the result of the code, and its work.
    #[allow(unsafe_code)]
    #[inline]
    fn call<E: Entry>(&self, frame: &Frame<E>, cell: &Row, count: i64, caller: &mut Caller) -> (i64, u64) {
        debug_assert_eq!(self.max, frame.max);
        let words = &mut caller.words;
        words[ENTRIES] = frame.entries.as_ptr().expose_provenance() as i64;
        words[SEEN] = caller.seen.as_mut_ptr().expose_provenance() as i64;
        words[TARGETS] = caller.targets.as_mut_ptr().expose_provenance() as i64;
        (words[FUEL], words[COUNT]) = (FULL, count);
        words[CELL..NEEDED].copy_from_slice(cell);
        // SAFETY: the code is for this frame, and the cells lie in it. It reads and writes entries
        // whole, as atomics allow. No entry of Grundy values is above `MOST_VALUES`.
        let result = unsafe { self.code.run(words) };
        (result, 2 * (FULL - words[FUEL]) as u64)
    }

    /// Decides up to `count` cells of a row. Gives how many it did, and the work.
    #[inline]
    pub fn run<E: Entry>(&self, frame: &Frame<E>, cell: &Row, count: i64, caller: &mut Caller) -> (i64, u64) {
        let (at, work) = self.call(frame, cell, count, caller);
        let done = (at - cell[frame.along().pile]).abs();
        (done, 10 + work + self.cost * done as u64)
    }

    /// The code of a state, or else `WAITING`; nothing if only the interpreter can tell.
    #[inline]
    pub fn scan<E: Entry>(&self, frame: &Frame<E>, cell: &Row, caller: &mut Caller) -> (Option<u32>, u64) {
        caller.words[NEEDED..].fill(0);
        let (code, work) = self.call(frame, cell, 0, caller);
        (code.try_into().ok(), 15 + work + self.cost)
    }
}

struct Writer<'a, E> {
    source: &'a Source<'a, E>,
    piles: Vec<Word>,
    /// How many undecided targets are listed, if they are.
    listed: Option<Variable>,
    stamp: Variable,
    is_reversible: bool,
}

/// What is known of the targets of the state that is being written.
#[derive(Clone, Copy)]
struct Options {
    cell: Word,
    /// The bits that all their codes have.
    common: Variable,
    /// Where to go at a lost one, and else the variable that is set there.
    won: Result<Label, Variable>,
}

impl<'a, E: Entry> Writer<'a, E> {
    fn new(source: &'a Source<'a, E>, lists: bool) -> (Emitter, Self) {
        let mut emitter = Emitter::default();
        emitter.sieved = emitter.sieved.max(2 * source.frame.cells as i64);
        let (listed, stamp) = (lists.then(|| emitter.variable(0)), emitter.variable(0));
        let mut writer = Writer { source, piles: Vec::new(), listed, stamp, is_reversible: false };
        for (place, variable) in [(FUEL, emitter.fuel), (STAMP, stamp)] {
            let value = writer.load(&mut emitter, place);
            emitter.set(variable, value);
        }
        let pile = |(pile, &max)| writer.load(&mut emitter, CELL + pile).within(0, max);
        writer.piles = source.frame.max.iter().enumerate().map(pile).collect();
        (emitter, writer)
    }

    fn load(&self, emitter: &mut Emitter, place: usize) -> Word {
        emitter.load(emitter.argument(), place as i64, Width::Full)
    }

    fn finish(self, mut emitter: Emitter, result: Word) -> Option<Kernel> {
        let stamp = E::IS_GRUNDY.then_some((STAMP, self.stamp));
        let listed = self.listed.map(|count| (COUNT, count));
        for (place, variable) in [(FUEL, emitter.fuel)].into_iter().chain(stamp).chain(listed) {
            let value = emitter.get(variable);
            emitter.store(emitter.argument(), place as i64, Width::Full, value);
        }
        emitter.leave(result);
        let (max, cost) = (self.source.frame.max.clone(), emitter.size() as u64 / 40);
        Some(Kernel { code: emitter.finish()?, max, cost, is_reversible: self.is_reversible })
    }

    /// The address of the cell's entry in the first plane.
    fn address(&self, emitter: &mut Emitter) -> Word {
        let first = self.load(emitter, ENTRIES);
        let terms = self.piles.iter().zip(&self.source.frame.strides);
        terms.fold(first, |sum, (&pile, stride)| emitter.add_product(sum, pile, stride * E::WIDTH as i64))
    }

    /// Sets `code` and goes to `known`, if the position in the slots does not exist or has ended.
    fn standing(&self, emitter: &mut Emitter, mover: Player, code: Variable, known: Label) {
        let settle = |emitter: &mut Emitter, own: u32| {
            emitter.set(code, i64::from(own));
            emitter.jump(known);
        };
        let (absent, there) = (emitter.label(), emitter.label());
        emitter.require(&self.source.piles.exists, absent);
        emitter.jump(there);
        emitter.place(absent);
        settle(emitter, Code::ABSENT.number());
        emitter.place(there);
        for ending in &self.source.piles.endings {
            let (goes_on, ended) = (emitter.label(), emitter.label());
            emitter.require(&!ending.when.clone(), ended);
            emitter.jump(goes_on);
            emitter.place(ended);
            settle(emitter, E::ended(ending.verdict.fate(mover)));
            emitter.place(goes_on);
        }
    }

    /// Writes the code for a state of the cell at an address. It goes to `waits` if that is undecided.
    fn state(&mut self, emitter: &mut Emitter, plane: usize, cell: Word, waits: Label) -> Word {
        let own = &self.source.planes.all[plane];
        let (code, known, won) = (emitter.variable(0), emitter.label(), emitter.label());
        emitter.slots = self.piles.iter().map(|&pile| pile.into()).collect();
        own.mover.into_iter().for_each(|mover| self.standing(emitter, mover, code, known));
        let is_normal = own.mover.is_some() && self.source.stuck == Fate::Loss;
        let common = emitter.variable(if is_normal { Code::WIN } else { Code::ABSENT }.word());
        let (flag, options) = (emitter.variable(0), Options { cell, common, won: Ok(won) });
        emitter.increase(self.stamp, i64::from(E::IS_GRUNDY));
        // A rule that may be an error is never left early, and so those come first.
        let (early, late): (Vec<_>, Vec<_>) = own.moves.iter().partition(|(nest, plane)| {
            let trial = |emitter: &mut Emitter| self.rule(emitter, nest, *plane, options);
            !(E::IS_GRUNDY || nest.is_safe() || emitter.is_total(trial))
        });
        for (nest, plane) in &early {
            self.rule(emitter, nest, *plane, Options { won: Err(flag), ..options });
        }
        let flag = emitter.get(flag).within(0, early.len() as i64);
        emitter.branch(flag, Ne, 0, won);
        late.iter().for_each(|(nest, plane)| self.rule(emitter, nest, *plane, options));
        if E::IS_GRUNDY {
            self.mex(emitter, code, waits);
        } else {
            let common = emitter.get(common);
            emitter.branch(common, Lt, Code::DRAW.word(), waits);
            let mut settle = |case: Code, result: Code| {
                emitter.set(code, result.word());
                emitter.branch(common, Eq, case.word(), known);
            };
            if own.mover.is_some() {
                settle(Code::WIN, Code::LOSS);
                settle(Code::ABSENT, Code::of(self.source.stuck));
            }
            emitter.set(code, common);
            emitter.jump(known);
            emitter.place(won);
            emitter.set(code, if own.mover.is_some() { Code::WIN } else { Code::LOSS }.word());
        }
        emitter.place(known);
        emitter.get(code)
    }

    fn mex(&self, emitter: &mut Emitter, code: Variable, waits: Label) {
        let (seen, stamp, found) = (self.load(emitter, SEEN), emitter.get(self.stamp), emitter.label());
        for open in [Code::FRESH, Code::WAITING] {
            let last = emitter.load(seen, open.word(), Width::Full);
            emitter.branch(last, Eq, stamp, waits);
        }
        let ends = (i64::from(VALUES).into(), (MOST_VALUES as i64).into());
        emitter.repeat(ends, 1, |emitter, value, _| {
            emitter.set(code, value);
            let last = emitter.load(seen, value, Width::Full);
            emitter.branch(last, Ne, stamp, found);
        });
        emitter.jump(emitter.exact);
        emitter.place(found);
    }

    fn rule(&mut self, emitter: &mut Emitter, nest: &Nest, plane: usize, options: Options) {
        let is_reversible = nest.write(emitter, self.source.downwards, &mut |emitter, skip| {
            let code = self.target(emitter, nest, plane, options.cell, skip);
            if E::IS_GRUNDY {
                let (seen, stamp) = (self.load(emitter, SEEN), emitter.get(self.stamp));
                return emitter.store(seen, code, Width::Full, stamp);
            }
            match options.won {
                Ok(won) => emitter.branch(code, Eq, Code::LOSS.word(), won),
                Err(flag) => {
                    let (is_lost, before) = (emitter.compare(code, Eq, Code::LOSS.word()), emitter.get(flag));
                    let either = emitter.or(before, is_lost);
                    emitter.set(flag, either);
                }
            }
            let before = emitter.get(options.common);
            let common = emitter.and(before, code);
            emitter.set(options.common, common);
        });
        self.is_reversible |= is_reversible && !E::IS_GRUNDY;
    }

    /// The code of a move's target. It goes to `skip` if a pile would be negative.
    fn target(&self, emitter: &mut Emitter, nest: &Nest, plane: usize, cell: Word, skip: Label) -> Word {
        let frame = self.source.frame;
        let (mut piles, mut changes) = (Vec::new(), Vec::new());
        for (pile, expr) in nest.target.iter().enumerate() {
            // As a change, a step is a constant offset.
            let (own, before) = (Expr::Var(pile), emitter.int(&Expr::Var(pile)));
            let change = expr.linear().plus(-1, own.linear()).filter(|_| nest.safe_rest);
            let change = change.filter(|change| change.terms().all(|term| *term.0 != own));
            let change = emitter.int(&change.map_or_else(|| expr.clone() - own.clone(), |own| own.to_expr()));
            piles.push(emitter.add(before, change));
            changes.push(change);
        }
        let (outside, read, code) = (emitter.label(), emitter.label(), emitter.variable(0));
        let mut address = emitter.address(cell, (plane * frame.cells) as i64, E::WIDTH);
        for (i, (&pile, &change)) in piles.iter().zip(&changes).enumerate() {
            let may_rise = pile.high() > frame.max[i];
            emitter.confine(pile, (0, frame.max[i]), if may_rise { outside } else { skip });
            address = emitter.add_product(address, change, frame.strides[i] * E::WIDTH as i64);
        }
        let entry = emitter.load(address, 0, E::WIDTH);
        emitter.set(code, entry);
        if let Some(count) = self.listed {
            emitter.branch(entry, Ge, Code::DRAW.word(), read);
            let (first, list) = (self.load(emitter, ENTRIES), self.load(emitter, TARGETS));
            let offset = emitter.add_product(address, first, -1);
            let state = emitter.shift(offset, -((E::WIDTH as u32).ilog2() as i32));
            emitter.append((list, MOST_TARGETS as i64), count, &[state]);
        }
        emitter.jump(read);
        emitter.place_cold(outside);
        let piles: Vec<Word> = piles.iter().map(|&pile| emitter.confine(pile, (0, i64::MAX), skip)).collect();
        if let Some(mover) = self.source.planes.all[plane].mover {
            emitter.scope(|emitter| {
                emitter.slots = piles.iter().map(|&pile| pile.into()).collect();
                self.standing(emitter, mover, code, read);
            });
        }
        for (i, &pile) in piles.iter().enumerate().filter(|_| self.listed.is_some()) {
            let before = self.load(emitter, NEEDED + i);
            let most = emitter.max(before, pile);
            emitter.store(emitter.argument(), (NEEDED + i) as i64, Width::Full, most);
        }
        emitter.set(code, Code::FRESH.word());
        emitter.place(read);
        emitter.get(code).within(0, MOST_VALUES as i64)
    }
}
