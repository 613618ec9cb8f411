//! The compiled code that decides states: a run of cells of a row, or one state with what it waits for.
//!
//! Every target is held against the sides of the frame before its entry is read.

use std::sync::Arc;

use lastmove_jit::{Code as Compiled, Emitter, Label, Variable, Width, Word};
use lastmove_rules::Comparison::{Eq, Ge, Lt, Ne};
use lastmove_rules::{Expr, Fate, Piles, Player};

use super::frame::{Frame, Row};
use super::planes::Planes;
use super::{Entry, VALUES};
use crate::cuboid::PILES;
use crate::graph::Code;
use crate::word::Nest;

/// The places of a call's words: the addresses of the entries and of the caller's lists, the fuel,
/// a count of cells or of states, the number of the last state, the piles, and how far beyond the
/// frame they would go.
const ENTRIES: usize = 0;
const SEEN: usize = 1;
const TARGETS: usize = 2;
const STATES: usize = 3;
const ENDS: usize = 4;
const FUEL: usize = 5;
const COUNT: usize = 6;
const STAMP: usize = 7;
const CELL: usize = 8;
const NEEDED: usize = CELL + PILES;

/// The most states of one scan.
pub(super) const BATCH: usize = 256;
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
    /// The undecided targets of the states of a scan, and where those of each end.
    targets: Vec<u64>,
    ends: [u64; BATCH + 1],
}

impl Caller {
    pub fn new<E: Entry>() -> Caller {
        let seen = vec![0; if E::IS_GRUNDY { MOST_VALUES + 1 } else { 0 }];
        Caller {
            words: [0; NEEDED + PILES],
            seen,
            targets: vec![0; MOST_TARGETS],
            ends: [0; BATCH + 1],
        }
    }

    /// The undecided targets of a state of the last scan, by its place there.
    #[inline]
    pub fn targets(&self, place: usize) -> &[u64] {
        &self.targets[self.ends[place] as usize..self.ends[place + 1] as usize]
    }

    /// The largest piles of their open targets outside the frame.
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
    /// A style that might suit its rules better.
    pub rival: Option<Style>,
}

/// In which order moves are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Upwards,
    /// With the loops reversed.
    Downwards,
    /// All of them, which takes no branch that depends on the entries.
    Flat,
}

/// What is compiled, and how.
pub(super) struct Source<'a, E> {
    pub frame: &'a Frame<E>,
    pub planes: &'a Planes,
    pub piles: &'a Piles,
    pub stuck: Fate,
    pub style: Style,
}

impl Kernel {
    /// The kernel for [`Kernel::run`].
    pub fn of_rows<E: Entry>(source: &Source<E>) -> Option<Kernel> {
        let (mut emitter, mut writer) = Writer::new(source, false);
        let pile = |(pile, &max)| writer.load(&mut emitter, CELL + pile).within(0, max);
        writer.piles = source.frame.max.iter().enumerate().map(pile).collect();
        let (along, count) = (source.frame.along(), writer.load(&mut emitter, COUNT));
        let first = std::mem::replace(&mut writer.piles[along.pile], 0.into());
        let past = emitter.add_product(first, count.within(1, 1 << 32), along.step);
        let last = emitter.subtract(past, along.step).within(0, source.frame.max[along.pile]);
        let (at, stop) = (emitter.variable(first), emitter.exact);
        let terms = writer.piles.iter().zip(&source.frame.strides);
        let origin = terms.fold(writer.entries, |sum, (&pile, stride)| {
            emitter.add_product(sum, pile, stride * E::WIDTH as i64)
        });
        let ends = if along.step > 0 { (first, last) } else { (last, first) };
        emitter.repeat(ends, along.step, |emitter, pile, _| {
            writer.piles[along.pile] = pile;
            let cell = emitter.address(origin, pile, E::WIDTH);
            (0..source.planes.all.len()).for_each(|plane| writer.state(emitter, plane, cell, stop));
            let next = emitter.add(pile, along.step);
            emitter.set(at, next);
        });
        emitter.place(stop);
        writer.finish(emitter, at)
    }

    /// The kernel for [`Kernel::scan`].
    pub fn of_states<E: Entry>(source: &Source<E>) -> Option<Kernel> {
        let (mut emitter, mut writer) = Writer::new(source, true);
        let (frame, done, listed) = (source.frame, emitter.variable(0), writer.listed?);
        let count = writer.load(&mut emitter, COUNT).within(1, BATCH as i64);
        let (last, cells) = (emitter.subtract(count, 1), frame.cells as i64);
        emitter.repeat((0.into(), last), 1, |emitter, place, _| {
            let (states, before) = (writer.load(emitter, STATES), emitter.get(listed));
            let state =
                emitter.load(states, place, Width::Full).within(0, frame.entries.len() as i64 - 1);
            let (index, waits, next) =
                (emitter.remainder(state, cells.into()), emitter.label(), emitter.label());
            let pile = |(&stride, &max): (&i64, &i64)| {
                let rest = emitter.quotient(index, stride.into());
                emitter.remainder(rest, (max + 1).into())
            };
            writer.piles = frame.strides.iter().zip(&frame.max).map(pile).collect();
            let cell = emitter.address(writer.entries, index, E::WIDTH);
            for plane in 0..source.planes.all.len() {
                let later = emitter.label();
                emitter.branch(state, Ge, (plane as i64 + 1) * cells, later);
                writer.state(emitter, plane, cell, waits);
                emitter.set(listed, before);
                emitter.jump(next);
                emitter.place(later);
            }
            emitter.place(waits);
            emitter.store(writer.entries, state, E::WIDTH, Code::WAITING.word());
            emitter.place(next);
            let (ends, end, place) =
                (writer.load(emitter, ENDS), emitter.get(listed), emitter.add(place, 1));
            emitter.store(ends, place, Width::Full, end);
            emitter.set(done, place);
        });
        emitter.place(emitter.exact);
        writer.finish(emitter, done)
    }

    /// Gives the result of the code, and the work of its loops.
    #[allow(unsafe_code)]
    #[inline]
    fn call<E: Entry>(&self, frame: &Frame<E>, count: i64, caller: &mut Caller) -> (i64, u64) {
        debug_assert_eq!(self.max, frame.max);
        let words = &mut caller.words;
        words[ENTRIES] = frame.entries.as_ptr().expose_provenance() as i64;
        words[SEEN] = caller.seen.as_mut_ptr().expose_provenance() as i64;
        words[TARGETS] = caller.targets.as_mut_ptr().expose_provenance() as i64;
        words[ENDS] = caller.ends.as_mut_ptr().expose_provenance() as i64;
        (words[FUEL], words[COUNT]) = (FULL, count);
        // SAFETY: the code is for this frame, and the cells lie in it. It reads and writes entries
        // whole, as atomics allow. Each entry of Grundy values is below `MOST_VALUES`.
        let result = unsafe { self.code.run(words) };
        (result, 10 + 2 * (FULL - words[FUEL]) as u64)
    }

    /// Decides up to `count` cells of a row. Gives how many it did, and the work.
    #[inline]
    pub fn run<E: Entry>(
        &self,
        frame: &Frame<E>,
        cell: &Row,
        count: i64,
        caller: &mut Caller,
    ) -> (i64, u64) {
        caller.words[CELL..NEEDED].copy_from_slice(cell);
        let (at, work) = self.call(frame, count, caller);
        let done = (at - cell[frame.along().pile]).abs();
        (done, work + self.cost * done as u64)
    }

    /// Gives the first of some states their codes, or else `WAITING`. Gives how many, and the work.
    #[inline]
    pub fn scan<E: Entry>(
        &self,
        frame: &Frame<E>,
        states: &[u64],
        caller: &mut Caller,
    ) -> (usize, u64) {
        caller.words[NEEDED..].fill(0);
        caller.words[STATES] = states.as_ptr().expose_provenance() as i64;
        let (done, work) = self.call(frame, states.len().min(BATCH) as i64, caller);
        (done as usize, work + (4 + self.cost / frame.planes as u64) * done as u64)
    }
}

struct Writer<'a, E> {
    source: &'a Source<'a, E>,
    /// The addresses of the entries, and of what has been seen.
    entries: Word,
    seen: Word,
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
    /// Where to go at a lost one, and else the variable for the bits that any has.
    won: Result<Label, Variable>,
}

impl<'a, E: Entry> Writer<'a, E> {
    fn new(source: &'a Source<'a, E>, lists: bool) -> (Emitter, Self) {
        let mut emitter = Emitter::default();
        emitter.sieved = emitter.sieved.max(2 * source.frame.cells as i64);
        let [entries, seen, fuel, stamp] = [ENTRIES, SEEN, FUEL, STAMP]
            .map(|place| emitter.load(emitter.argument(), place as i64, Width::Full));
        emitter.set(emitter.fuel, fuel);
        emitter.prepays = E::IS_GRUNDY;
        let (listed, stamp) = (lists.then(|| emitter.variable(0)), emitter.variable(stamp));
        (
            emitter,
            Writer {
                source,
                entries,
                seen,
                piles: Vec::new(),
                listed,
                stamp,
                is_reversible: false,
            },
        )
    }

    fn load(&self, emitter: &mut Emitter, place: usize) -> Word {
        emitter.load(emitter.argument(), place as i64, Width::Full)
    }

    fn finish(self, mut emitter: Emitter, result: Variable) -> Option<Kernel> {
        let stamp = E::IS_GRUNDY.then_some((STAMP, self.stamp));
        for (place, variable) in [(FUEL, emitter.fuel)].into_iter().chain(stamp) {
            let value = emitter.get(variable);
            emitter.store(emitter.argument(), place as i64, Width::Full, value);
        }
        let result = emitter.get(result);
        emitter.leave(result);
        let (max, cost) = (self.source.frame.max.clone(), emitter.size() as u64 / 40);
        let rival = (!E::IS_GRUNDY).then_some(if self.is_reversible {
            Style::Downwards
        } else {
            Style::Flat
        });
        Some(Kernel { code: emitter.finish()?, max, cost, rival })
    }

    /// Writes `settle`, which must jump away, for where the position in the slots does not exist or
    /// has ended.
    fn standing(&self, emitter: &mut Emitter, mover: Player, settle: &dyn Fn(&mut Emitter, Word)) {
        let settle = |emitter: &mut Emitter, code: u32| settle(emitter, i64::from(code).into());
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

    /// Writes the code that decides a state of the cell at an address, or else goes to `waits`.
    fn state(&mut self, emitter: &mut Emitter, plane: usize, cell: Word, waits: Label) {
        let (own, offset) =
            (&self.source.planes.all[plane], (plane * self.source.frame.cells) as i64);
        let (known, won, rare) = (emitter.label(), emitter.label(), emitter.label());
        let settle = |emitter: &mut Emitter, code: Word| {
            emitter.store(cell, offset, E::WIDTH, code);
            emitter.jump(known);
        };
        emitter.slots = self.piles.iter().map(|&pile| pile.into()).collect();
        own.mover.into_iter().for_each(|mover| self.standing(emitter, mover, &settle));
        let is_normal = own.mover.is_some() && self.source.stuck == Fate::Loss;
        let common = emitter.variable(if is_normal { Code::WIN } else { Code::ABSENT }.word());
        let (flag, options) = (emitter.variable(0), Options { cell, common, won: Ok(won) });
        emitter.increase(self.stamp, i64::from(E::IS_GRUNDY));
        let is_flat = self.source.style == Style::Flat;
        // A rule that may be an error is never left early, and so those come first.
        let (early, late): (Vec<_>, Vec<_>) = own.moves.iter().partition(|(nest, plane)| {
            let trial = |emitter: &mut Emitter| self.rule(emitter, nest, *plane, options);
            is_flat || !(E::IS_GRUNDY || nest.is_safe() || emitter.is_total(trial))
        });
        for (nest, plane) in &early {
            self.rule(emitter, nest, *plane, Options { won: Err(flag), ..options });
        }
        let any = if early.is_empty() { 0.into() } else { emitter.get(flag) };
        let lost = emitter.and(any, Code::LOSS.word());
        if !late.is_empty() {
            emitter.branch(lost, Ne, 0, won);
        }
        late.iter().for_each(|(nest, plane)| self.rule(emitter, nest, *plane, options));
        if E::IS_GRUNDY {
            self.mex(emitter, waits, settle);
            return emitter.place(known);
        }
        // A cone is what the best of its cells is, and a side the opposite.
        let [all_won, none, some_lost] = match own.mover {
            Some(_) => [Code::LOSS, Code::of(self.source.stuck), Code::WIN],
            None => [Code::WIN, Code::ABSENT, Code::LOSS],
        };
        let result = |bits: u8| match Code(bits) {
            Code::WIN => all_won.0,
            Code::ABSENT => none.0,
            _ if bits >= Code::LOSS.0 => some_lost.0,
            _ => bits,
        };
        let (common, results) =
            (emitter.get(common), emitter.keep(Arc::new((0..32).map(result).collect())));
        if late.is_empty() || own.mover.is_none() {
            emitter.jump(rare);
        }
        emitter.branch(common, Ne, Code::WIN.word(), rare);
        settle(emitter, all_won.word());
        if late.is_empty() || own.mover.is_none() {
            emitter.place(rare)
        } else {
            emitter.place_cold(rare)
        }
        let bits = emitter.or(lost, common);
        emitter.branch(bits, Lt, Code::DRAW.word(), waits);
        let code = emitter.load(results, bits, Width::Byte);
        settle(emitter, code);
        emitter.place(won);
        settle(emitter, some_lost.word());
        emitter.place(known);
    }

    fn mex(&self, emitter: &mut Emitter, waits: Label, settle: impl Fn(&mut Emitter, Word)) {
        let stamp = emitter.get(self.stamp);
        for open in [Code::FRESH, Code::WAITING] {
            let last = emitter.load(self.seen, open.word(), Width::Full);
            emitter.branch(last, Eq, stamp, waits);
        }
        // The last place is never marked, so the search ends.
        let (code, head) = (emitter.variable(i64::from(VALUES) - 1), emitter.label());
        emitter.place(head);
        emitter.increase(code, 1);
        let value = emitter.get(code);
        let last = emitter.load(self.seen, value, Width::Full);
        emitter.branch(last, Eq, stamp, head);
        emitter.branch(value, Ge, MOST_VALUES as i64, emitter.exact);
        settle(emitter, value);
    }

    fn rule(&mut self, emitter: &mut Emitter, nest: &Nest, plane: usize, options: Options) {
        let is_reversible =
            nest.write(emitter, self.source.style == Style::Downwards, &mut |emitter, skip| {
                let code = self.target(emitter, nest, plane, options.cell, skip);
                if E::IS_GRUNDY {
                    let stamp = emitter.get(self.stamp);
                    return emitter.store(self.seen, code, Width::Full, stamp);
                }
                match options.won {
                    Ok(won) => emitter.branch(code, Eq, Code::LOSS.word(), won),
                    Err(flag) => {
                        let before = emitter.get(flag);
                        let either = emitter.or(before, code);
                        emitter.set(flag, either);
                    }
                }
                let before = emitter.get(options.common);
                let common = emitter.and(before, code);
                emitter.set(options.common, common);
            });
        self.is_reversible |= is_reversible;
    }

    /// The code of a move's target. It goes to `skip` if a pile would be negative.
    fn target(
        &self,
        emitter: &mut Emitter,
        nest: &Nest,
        plane: usize,
        cell: Word,
        skip: Label,
    ) -> Word {
        let frame = self.source.frame;
        let (mut piles, mut changes) = (Vec::new(), Vec::new());
        for (pile, expr) in nest.target.iter().enumerate() {
            // As a change, a step is a constant offset.
            let (own, before) = (Expr::Var(pile), emitter.int(&Expr::Var(pile)));
            let change = expr.linear().plus(-1, own.linear()).filter(|_| nest.safe_rest);
            let change = change.filter(|change| change.terms().all(|term| *term.0 != own));
            let change = emitter
                .int(&change.map_or_else(|| expr.clone() - own.clone(), |own| own.to_expr()));
            piles.push(emitter.add(before, change));
            changes.push(change);
        }
        let (outside, read, code) = (emitter.label(), emitter.label(), emitter.variable(0));
        let mut address = emitter.address(cell, (plane * frame.cells) as i64, E::WIDTH);
        for (i, (&pile, &change)) in piles.iter().zip(&changes).enumerate() {
            let may_rise = pile.high() > frame.max[i];
            if let Some(change) = change.constant().filter(|&change| change < 0 && !may_rise) {
                // So no register is needed for the pile.
                emitter.branch(self.piles[i], Lt, change.saturating_neg(), skip);
            } else {
                emitter.confine(pile, (0, frame.max[i]), if may_rise { outside } else { skip });
            }
            address = emitter.add_product(address, change, frame.strides[i] * E::WIDTH as i64);
        }
        let entry = emitter.load(address, 0, E::WIDTH);
        emitter.set(code, entry);
        if let Some(count) = self.listed {
            // Every target is written, and only an undecided one kept, which takes no branch.
            let (list, is_decided) =
                (self.load(emitter, TARGETS), emitter.compare(entry, Ge, Code::DRAW.word()));
            let offset = emitter.add_product(address, self.entries, -1);
            let state = emitter.shift(offset, -((E::WIDTH as u32).ilog2() as i32));
            emitter.append((list, MOST_TARGETS as i64), count, &[state]);
            let dropped = emitter.subtract(0.into(), is_decided);
            emitter.increase(count, dropped);
        }
        emitter.jump(read);
        emitter.place_cold(outside);
        let piles: Vec<Word> =
            piles.iter().map(|&pile| emitter.confine(pile, (0, i64::MAX), skip)).collect();
        if let Some(mover) = self.source.planes.all[plane].mover {
            emitter.scope(|emitter| {
                emitter.slots = piles.iter().map(|&pile| pile.into()).collect();
                self.standing(emitter, mover, &|emitter, own| {
                    emitter.set(code, own);
                    emitter.jump(read);
                });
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
