//! The endings and the moves of a game of lists, as machine code.
//!
//! It shows the same targets in the same order as the machine on words, or else stops, and that
//! machine takes the position. Rules that pick any part of a bag are not compiled.

use std::ptr;

use lastmove_jit::{Code, Emitter, Label, ROOM, Span, Value, Variable, Width, Word};
use lastmove_rules::Comparison::{Eq, Gt, Lt, Ne};
use lastmove_rules::{
    Arrow, Collection, Cond, ListMove, Lists, Loop, MOST_MOVES, Pattern, Pick, Player, Verdict,
};
use num_traits::ToPrimitive;

use crate::layout::{LARGE, Part, spans};

/// The numbers of a position that the code takes are smaller than this.
const SMALL: i64 = 1 << 31;

/// What the code gives, unless it is the number of an ending.
const OPEN: i64 = -1;
const EXACT: i64 = -2;

type Visit<'a> = &'a mut dyn FnMut(&[i64]) -> bool;

/// The code for one player.
#[derive(Debug)]
pub(crate) struct Compiled {
    code: Code,
    parts: Box<[Part]>,
    verdicts: Vec<Verdict>,
}

impl Compiled {
    /// Nothing if the rules have a form that is not compiled.
    pub fn new(rules: &Lists, parts: &[Part], mover: Player) -> Option<Compiled> {
        let (mut emitter, parts): (_, Box<[Part]>) = (Emitter::default(), parts.into());
        let [from, visit] = [0, 1].map(|i| emitter.load(emitter.argument(), i, Width::Full));
        emitter.set(emitter.fuel, MOST_MOVES as i64);
        enter(&mut emitter, &parts, from, SMALL);
        for (index, ending) in (0..).zip(&rules.endings) {
            let goes_on = emitter.label();
            emitter.scope(|emitter| emitter.require(&ending.when, goes_on));
            emitter.leave(index);
            emitter.place(goes_on);
        }
        let (to, enough) = (emitter.scratch(ROOM as u32), emitter.label());
        for rule in rules.moves.iter().filter(|rule| rule.is_for(mover)) {
            let writer = Writer { rule, exists: &rules.exists, parts: &parts, visit, to, enough };
            emitter.scope(|emitter| writer.arrows(emitter, &[]));
        }
        emitter.place(enough);
        let fuel = emitter.get(emitter.fuel);
        emitter.store(emitter.argument(), 2, Width::Full, fuel);
        emitter.leave(OPEN);
        emitter.place(emitter.exact);
        emitter.leave(EXACT);
        let verdicts = rules.endings.iter().map(|ending| ending.verdict).collect();
        emitter.is_whole().then_some(())?;
        Some(Compiled { code: emitter.finish()?, parts, verdicts })
    }

    /// The verdict, if the game is over. If it is not, `visit` sees targets until it gives true.
    /// It gives the work too, or nothing if the code cannot tell.
    #[allow(unsafe_code)]
    pub fn expand(&self, words: &[i64], mut visit: Visit) -> Option<(Option<Verdict>, usize)> {
        let fits = |(part, span): (&Part, std::ops::Range<usize>)| {
            let (low, high) = part.bounds(SMALL);
            words[span].iter().all(|word| (low..=high).contains(word))
        };
        (words.len() <= ROOM as usize / 2 && spans(&self.parts, words).all(fits)).then_some(())?;
        let given = [
            words.as_ptr().expose_provenance(),
            ptr::from_mut(&mut visit).expose_provenance(),
            MOST_MOVES,
        ];
        let given = &mut given.map(|own| own as i64);
        // SAFETY: the words are a position with these parts, within the bounds that the code assumes.
        match unsafe { self.code.run(given) } {
            EXACT => None,
            result => Some((
                self.verdicts.get(result as usize).copied(),
                (MOST_MOVES as i64 - given[2]) as usize + 16,
            )),
        }
    }
}

/// Shows a target to the visitor.
///
/// # Safety
///
/// The arguments are the address of a [`Visit`], and the address and the number of some words.
#[allow(unsafe_code)]
unsafe extern "C" fn show(visit: i64, to: i64, length: i64, _: i64) -> i64 {
    // SAFETY: as the caller promises.
    unsafe {
        let words =
            std::slice::from_raw_parts(ptr::with_exposed_provenance(to as usize), length as usize);
        (*ptr::with_exposed_provenance_mut::<Visit>(visit as usize))(words).into()
    }
}

/// Puts a list in the order in which it is read. Gives its words, or -1 if it is a set with a repeat.
///
/// # Safety
///
/// The arguments are the address of a [`Part`], and the address and the number of its words.
#[allow(unsafe_code)]
unsafe extern "C" fn arrange(part: i64, list: i64, length: i64, merges: i64) -> i64 {
    // SAFETY: as the caller promises.
    let (part, words): (&Part, _) = unsafe {
        let first = ptr::with_exposed_provenance_mut(list as usize);
        (
            &*ptr::with_exposed_provenance(part as usize),
            std::slice::from_raw_parts_mut(first, length as usize),
        )
    };
    match part.arrange(words) {
        false => length,
        true if merges == 0 => -1,
        true => part.merge(words) as i64,
    }
}

/// Binds the parts to the position at an address, whose numbers are smaller than `limit`.
fn enter(emitter: &mut Emitter, parts: &[Part], mut address: Word, limit: i64) {
    for (var, part) in parts.iter().enumerate() {
        let (arity, bounds) = (part.arity(), part.bounds(limit));
        let mut span = Span { address, length: 1.into(), arity, bounds };
        if part.collection.is_some() {
            span.length = emitter.load(address, 0, Width::Full).within(0, ROOM);
            span.address = emitter.address(address, 1, Width::Full);
        }
        address = emitter.add_product(span.address, span.length, 8 * span.width());
        let value = if part.collection.is_some() {
            Value::List(span)
        } else {
            emitter.element(span, 0.into())
        };
        emitter.bind(var, value);
    }
}

/// Goes to `otherwise` unless a value fits a pattern.
fn fit(emitter: &mut Emitter, pattern: &Pattern, value: Value, otherwise: Label) {
    let wanted = match pattern {
        Pattern::New(var) => return emitter.bind(*var, value),
        Pattern::Same(var) => emitter.slots[*var].clone(),
        Pattern::Int(n) => n.to_i64().map_or_else(|| emitter.give_up(), Word::from).into(),
        Pattern::Tuple(members) => {
            let words = emitter.words(value, Some(members.len()));
            return members
                .iter()
                .zip(words)
                .for_each(|(own, word)| fit(emitter, own, word.into(), otherwise));
        }
    };
    let (x, y) = emitter.first_difference(&wanted, &value);
    emitter.branch(x, Ne, y, otherwise);
}

/// The elements of a list but for those at some places, `times` times over, as a new list.
fn copy(emitter: &mut Emitter, list: Span, without: &[Word], times: i64) -> Span {
    let (address, used, last) =
        (emitter.scratch(ROOM as u32), emitter.variable(0), emitter.subtract(list.length, 1));
    for _ in 0..times {
        emitter.repeat((0.into(), last), 1, |emitter, place, pass| {
            without.iter().for_each(|&taken| emitter.branch(place, Eq, taken, pass.next));
            let element = emitter.element(list, place);
            let words = emitter.words(element, list.arity);
            emitter.append((address, ROOM), used, &words);
        });
    }
    let length = emitter.add_product((-(without.len() as i64)).into(), list.length, times);
    Span { address, length: length.within(0, ROOM), ..list }
}

/// What an arrow leaves before its right side, and after it.
type Rest = [Span; 2];

/// Writes the uses of one rule.
struct Writer<'a> {
    rule: &'a ListMove,
    exists: &'a Cond,
    parts: &'a [Part],
    /// The addresses of the visitor and of the target.
    visit: Word,
    to: Word,
    enough: Label,
}

impl Writer<'_> {
    fn arrows(&self, emitter: &mut Emitter, rests: &[Rest]) {
        let Some(arrow) = self.rule.arrows.get(rests.len()) else {
            return self.loops(emitter, &self.rule.loops, rests);
        };
        let Value::List(all) = emitter.slots[arrow.part] else {
            emitter.give_up();
            return;
        };
        let (collection, mut last) = (self.parts[arrow.part].collection, all.length);
        if !collection.is_some_and(Collection::is_ordered) {
            return self.take(emitter, arrow, all, &[], rests);
        }
        let twice = (collection == Some(Collection::Ring)).then(|| copy(emitter, all, &[], 2));
        if twice.is_some() {
            let before = emitter.subtract(all.length, 1);
            last = emitter.max(before, 0.into());
        } else if arrow.is_whole {
            last = 0.into();
        }
        emitter.repeat((0.into(), last), 1, |emitter, start, pass| {
            let (place, end) = (emitter.add(start, 1), emitter.add(start, all.length));
            arrow.at.into_iter().for_each(|var| emitter.bind(var, place));
            let rest = match twice {
                Some(twice) => [Span { length: 0.into(), ..all }, emitter.slice(twice, start, end)],
                None => [Span { length: start, ..all }, emitter.slice(all, start, all.length)],
            };
            self.read(emitter, (&arrow.left, arrow.is_whole), rest, rests, pass.next);
        });
    }

    /// Matches picks with the beginning of `row`, or else goes to `next`.
    fn read(
        &self,
        emitter: &mut Emitter,
        (picks, is_whole): (&[Pick], bool),
        [before, row]: Rest,
        rests: &[Rest],
        next: Label,
    ) {
        let go_on = |emitter: &mut Emitter, taken: Word, next: Label| {
            let after = emitter.slice(row, taken, row.length);
            self.read(emitter, (&picks[1..], is_whole), [before, after], rests, next);
        };
        match picks.first() {
            None => {
                if is_whole {
                    emitter.branch(row.length, Ne, 0, next);
                }
                self.arrows(emitter, &[rests, &[[before, row]]].concat());
            }
            Some(Pick::One(pattern)) => {
                emitter.branch(row.length, Lt, 1, next);
                let element = emitter.element(row, 0.into());
                fit(emitter, pattern, element, next);
                go_on(emitter, 1.into(), next);
            }
            Some(Pick::Many(pattern)) => {
                emitter.repeat((0.into(), row.length), 1, |emitter, length, pass| {
                    fit(emitter, pattern, Value::List(Span { length, ..row }), pass.next);
                    go_on(emitter, length, pass.next);
                })
            }
        }
    }

    /// Matches the picks in a bag that are still to be, given the places that are taken.
    fn take(
        &self,
        emitter: &mut Emitter,
        arrow: &Arrow,
        bag: Span,
        taken: &[Word],
        rests: &[Rest],
    ) {
        let (singles, lists): (Vec<&Pick>, Vec<&Pick>) =
            arrow.left.iter().partition(|pick| matches!(pick, Pick::One(_)));
        let Some(Pick::One(pattern)) = singles.get(taken.len()) else {
            let (mut rest, next) = (copy(emitter, bag, taken, 1), emitter.label());
            match (&lists[..], arrow.is_whole) {
                ([], false) => {}
                ([], true) => emitter.branch(rest.length, Ne, 0, next),
                ([Pick::Many(pattern)], true) => {
                    fit(emitter, pattern, Value::List(rest), next);
                    rest.length = 0.into();
                }
                _ => drop(emitter.give_up()),
            }
            self.arrows(emitter, &[rests, &[[Span { length: 0.into(), ..bag }, rest]]].concat());
            return emitter.place(next);
        };
        let last = emitter.subtract(bag.length, 1);
        emitter.repeat((0.into(), last), 1, |emitter, place, pass| {
            // Of equal elements, only the first that is free is picked.
            let (element, previous, is_first) =
                (emitter.element(bag, place), emitter.subtract(place, 1), emitter.label());
            taken.iter().for_each(|&own| emitter.branch(place, Eq, own, pass.next));
            taken
                .iter()
                .chain([&Word::from(-1)])
                .for_each(|&own| emitter.branch(previous, Eq, own, is_first));
            let neighbour = emitter.element(bag, previous);
            let (x, y) = emitter.first_difference(&neighbour, &element);
            emitter.branch(x, Eq, y, pass.next);
            emitter.place(is_first);
            fit(emitter, pattern, element, pass.next);
            self.take(emitter, arrow, bag, &[taken, &[place]].concat(), rests);
        });
    }

    fn loops(&self, emitter: &mut Emitter, loops: &[Loop], rests: &[Rest]) {
        if let [first, inner @ ..] = loops {
            return emitter.each_settled(&first.list, &mut |emitter, value| {
                emitter.bind(first.var, value);
                self.loops(emitter, inner, rests);
            });
        }
        let (skip, used, faults) = (emitter.label(), emitter.variable(0), emitter.variable(0));
        emitter.scope(|emitter| {
            emitter.spend(1);
            emitter.require(&self.rule.guard, skip);
            (0..self.parts.len()).for_each(|part| self.part(emitter, part, rests, (used, faults)));
            let (length, faults) = (emitter.get(used), emitter.get(faults));
            emitter.branch(faults, Ne, 0, skip);
            enter(emitter, self.parts, self.to, LARGE);
            emitter.require(self.exists, skip);
            let is_enough = emitter.call(show, &[self.visit, self.to, length]);
            emitter.branch(is_enough, Ne, 0, self.enough);
        });
        emitter.place(skip);
    }

    /// Adds a part to the target. `faults` counts the reasons why it may not hold its value.
    fn part(
        &self,
        emitter: &mut Emitter,
        index: usize,
        rests: &[Rest],
        (used, faults): (Variable, Variable),
    ) {
        let (part, head, old) =
            (&self.parts[index], emitter.get(used), emitter.slots[index].clone());
        if part.collection.is_some() {
            emitter.append((self.to, ROOM), used, &[0.into()]);
        }
        let add = &mut |emitter: &mut Emitter, element: Value| {
            let (words, next) = (emitter.words(element, part.arity()), emitter.label());
            if part.is_heaps && part.collection.is_some() && !part.is_tuple {
                emitter.branch(words[0], Eq, 0, next);
            }
            words.iter().for_each(|&word| check(emitter, part, word, faults));
            emitter.append((self.to, ROOM), used, &words);
            emitter.place(next);
        };
        let keep = |emitter: &mut Emitter, list: Span| {
            emitter.each_element(list, 1, |emitter, element| {
                let words = emitter.words(element, part.arity());
                emitter.append((self.to, ROOM), used, &words);
            });
        };
        let update = self.rule.updates.iter().find(|own| own.part == index);
        match (self.rule.arrows.iter().position(|own| own.part == index), update, old) {
            (Some(arrow), ..) => {
                keep(emitter, rests[arrow][0]);
                emitter.each(&self.rule.arrows[arrow].right, add);
                keep(emitter, rests[arrow][1]);
            }
            (_, None, Value::List(list)) => keep(emitter, list),
            (_, None, element) => add(emitter, element),
            (_, Some(update), old) => match (&update.place, old) {
                (None, Value::List(_)) => emitter.each(&update.value, add),
                (None, _) => {
                    let value = emitter.value(&update.value);
                    add(emitter, value);
                }
                (Some(place), Value::List(list)) => {
                    let (value, place) = (emitter.value(&update.value), emitter.int(place));
                    let before = emitter.subtract(place, 1);
                    let length = emitter.index(list, before);
                    keep(emitter, Span { length, ..list });
                    add(emitter, value);
                    let after = emitter.slice(list, place, list.length);
                    keep(emitter, after);
                }
                _ => drop(emitter.give_up()),
            },
        }
        if let Some(collection) = part.collection {
            let is_arranged = collection == Collection::Row || !self.rule.changes(index);
            self.close(
                emitter,
                part,
                head,
                (!is_arranged).then_some(update.is_some()),
                (used, faults),
            );
        }
    }

    /// Writes a list's length at `head`. If `merges` is given, the list is arranged first.
    fn close(
        &self,
        emitter: &mut Emitter,
        part: &Part,
        head: Word,
        merges: Option<bool>,
        (used, faults): (Variable, Variable),
    ) {
        let (first, end) =
            (emitter.add(head.within(0, ROOM), 1), emitter.get(used).within(0, ROOM));
        let mut words = emitter.subtract(end, first).within(0, ROOM);
        if let Some(merges) = merges {
            let list = emitter.address(self.to, first, Width::Full);
            let part = ptr::from_ref(part).expose_provenance() as i64;
            let kept = emitter.call(arrange, &[part.into(), list, words, i64::from(merges).into()]);
            let has_repeat = emitter.compare(kept, Lt, 0.into());
            emitter.increase(faults, has_repeat);
            words = emitter.max(kept, 0.into()).within(0, ROOM);
            let end = emitter.add(first, words);
            emitter.set(used, end);
        }
        let length = emitter.quotient(words, (part.width as i64).into());
        emitter.store(self.to, head, Width::Full, length);
    }
}

/// Counts a fault if a number is not in a part's range.
fn check(emitter: &mut Emitter, part: &Part, word: Word, faults: Variable) {
    let (word, (low, high)) =
        (emitter.confine(word, (1 - LARGE, LARGE - 1), emitter.exact), part.bounds(LARGE));
    for (how, end) in [(Lt, low), (Gt, high)] {
        let is_outside = emitter.compare(word, how, end.into());
        emitter.increase(faults, is_outside);
    }
    if let Some(members) = &part.members {
        let allowed = emitter.label();
        members.iter().for_each(|&member| emitter.branch(word, Eq, member, allowed));
        emitter.increase(faults, 1);
        emitter.place(allowed);
    }
}
