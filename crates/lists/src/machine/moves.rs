//! The moves from a position. Each step says whether the visitor has had enough.

use lastmove_rules::{
    Arrow, Collection, Cond, ListMove, Lists, Loop, MOST_ELEMENTS, MOST_MOVES, Pattern, Pick,
    Player,
};
use num_traits::ToPrimitive;

use super::{Machine, Value, compare};
use crate::layout::{LARGE, Part, spans};

const EMPTY: Value = Value::List(0, 0);

fn list(span: std::ops::Range<usize>) -> Value {
    Value::List(span.start as u32, span.end as u32)
}

/// The uses of one rule at one position.
struct Uses<'a, V> {
    rule: &'a ListMove,
    exists: &'a Cond,
    parts: &'a [Part],
    from: &'a [i64],
    /// For each arrow that has matched, what stands before and after the elements that it picked.
    rests: Vec<[Value; 2]>,
    to: Vec<i64>,
    tried: usize,
    visit: V,
}

impl Machine {
    /// Shows `visit` where each move leads from `from`, which has been entered, until it gives true.
    pub fn each_move(
        &mut self,
        (rules, parts): (&Lists, &[Part]),
        from: &[i64],
        mover: Player,
        visit: impl FnMut(&[i64]) -> bool,
    ) -> Option<()> {
        let Some(rule) = rules.moves.first() else { return Some(()) };
        let (exists, to) = (&rules.exists, Vec::with_capacity(from.len() + 8));
        let mut uses = Uses { rule, exists, parts, from, rests: Vec::new(), to, tried: 0, visit };
        for rule in rules.moves.iter().filter(|rule| rule.is_for(mover)) {
            uses.rule = rule;
            if uses.arrows(self)? {
                break;
            }
        }
        Some(())
    }

    fn fit(&mut self, pattern: &Pattern, value: Value) -> Option<bool> {
        match pattern {
            Pattern::New(var) => self.set(*var, value),
            Pattern::Same(var) => {
                return Some(compare(&self.heap, self.vars[*var], value)?.is_eq());
            }
            Pattern::Int(n) => return Some(n.to_i64() == Some(value.int()?)),
            Pattern::Tuple(members) => {
                for (member, place) in members.iter().zip(value.span()?) {
                    if !self.fit(member, self.heap[place])? {
                        return Some(false);
                    }
                }
            }
        }
        Some(true)
    }

    fn push_all(&mut self, list: Value) -> Option<()> {
        self.stack.extend_from_slice(&self.heap[list.span()?]);
        Some(())
    }

    /// Moves a part's new value from the stack to `to`, and says whether the part may hold it.
    fn admit(&mut self, part: &Part, mark: usize, merges: bool, to: &mut Vec<i64>) -> Option<bool> {
        to.extend(part.collection.map(|_| 0));
        let from = to.len();
        for &element in &self.stack[mark..] {
            match element {
                Value::Int(0) if part.is_heaps && part.collection.is_some() => {}
                Value::Int(n) if !part.is_tuple => to.push(n),
                _ => {
                    let span =
                        element.span().filter(|span| part.is_tuple && span.len() == part.width)?;
                    self.heap[span].iter().try_for_each(|own| own.int().map(|n| to.push(n)))?;
                }
            }
        }
        self.stack.truncate(mark);
        self.spend(to.len() - from)?;
        if to.len() - from > MOST_ELEMENTS || to[from..].iter().any(|&n| n <= -LARGE || n >= LARGE)
        {
            return None;
        }
        if !to[from..].iter().all(|&n| part.allows(n)) {
            return Some(false);
        }
        if part.arrange(&mut to[from..]) {
            if !merges {
                return Some(false);
            }
            let kept = part.merge(&mut to[from..]);
            to.truncate(from + kept);
        }
        if part.collection.is_some() {
            to[from - 1] = ((to.len() - from) / part.width) as i64;
        }
        Some(true)
    }
}

impl<'a, V: FnMut(&[i64]) -> bool> Uses<'a, V> {
    fn arrows(&mut self, machine: &mut Machine) -> Option<bool> {
        let rule = self.rule;
        let Some(arrow) = rule.arrows.get(self.rests.len()) else {
            return self.loops(machine, &rule.loops);
        };
        let all = machine.vars[arrow.part].span()?;
        let is_ring = match self.parts[arrow.part].collection? {
            Collection::Bag | Collection::Set => return self.take(machine, arrow, 0, all),
            collection => collection == Collection::Ring,
        };
        let twice = machine.heap.len();
        if is_ring {
            (0..2).for_each(|_| machine.heap.extend_from_within(all.clone()));
        }
        let starts = if is_ring {
            all.len().max(1)
        } else if arrow.is_whole {
            1
        } else {
            all.len() + 1
        };
        for start in 0..starts {
            let (before, row) = match is_ring {
                true => (EMPTY, twice + start..twice + start + all.len()),
                false => (list(all.start..all.start + start), all.start + start..all.end),
            };
            arrow.at.into_iter().for_each(|var| machine.set(var, Value::Int(start as i64 + 1)));
            if self.read(machine, (&arrow.left, arrow.is_whole), before, row)? {
                return Some(true);
            }
        }
        machine.heap.truncate(twice);
        Some(false)
    }

    fn matched(&mut self, machine: &mut Machine, rest: [Value; 2]) -> Option<bool> {
        self.rests.push(rest);
        let is_enough = self.arrows(machine);
        self.rests.pop();
        is_enough
    }

    /// Matches picks with the beginning of `row`.
    fn read(
        &mut self,
        machine: &mut Machine,
        (picks, is_whole): (&[Pick], bool),
        before: Value,
        row: std::ops::Range<usize>,
    ) -> Option<bool> {
        machine.spend(1)?;
        let (pattern, others, lengths) = match picks {
            [] if is_whole && !row.is_empty() => return Some(false),
            [] => return self.matched(machine, [before, list(row)]),
            [Pick::One(pattern), others @ ..] => (pattern, others, 1..row.len().min(1) + 1),
            [Pick::Many(pattern), others @ ..] => (pattern, others, 0..row.len() + 1),
        };
        for end in lengths.map(|length| row.start + length) {
            let is_one = matches!(picks[0], Pick::One(_));
            let picked = if is_one { machine.heap[row.start] } else { list(row.start..end) };
            if machine.fit(pattern, picked)?
                && self.read(machine, (others, is_whole), before, end..row.end)?
            {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Matches picks in a bag. The steps go through them twice: for single elements, then for lists.
    fn take(
        &mut self,
        machine: &mut Machine,
        arrow: &'a Arrow,
        from_step: usize,
        bag: std::ops::Range<usize>,
    ) -> Option<bool> {
        let count = arrow.left.len();
        let is_due =
            |&step: &usize| matches!(arrow.left[step % count], Pick::One(_)) == (step < count);
        let Some(step) = (from_step..2 * count).find(is_due) else {
            let is_short = arrow.is_whole && !bag.is_empty();
            return if is_short { Some(false) } else { self.matched(machine, [EMPTY, list(bag)]) };
        };
        let is_new = |heap: &[Value], place: usize| {
            Some(place == bag.start || compare(heap, heap[place - 1], heap[place])?.is_ne())
        };
        let (Pick::One(pattern) | Pick::Many(pattern)) = &arrow.left[step % count];
        let top = machine.heap.len();
        if step < count {
            for place in bag.clone() {
                if is_new(&machine.heap, place)? && machine.fit(pattern, machine.heap[place])? {
                    machine.spend(bag.len())?;
                    machine.heap.extend_from_within(bag.start..place);
                    machine.heap.extend_from_within(place + 1..bag.end);
                    if self.take(machine, arrow, step + 1, top..machine.heap.len())? {
                        return Some(true);
                    }
                    machine.heap.truncate(top);
                }
            }
            return Some(false);
        }
        if arrow.is_whole && !(step + 1..2 * count).any(|step| is_due(&step)) {
            return Some(machine.fit(pattern, list(bag))? && self.matched(machine, [EMPTY; 2])?);
        }
        let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
        for place in bag.clone() {
            match runs.last_mut() {
                Some(run) if !is_new(&machine.heap, place)? => run.end += 1,
                _ => runs.push(place..place + 1),
            }
        }
        let total = runs.iter().try_fold(1usize, |total, run| total.checked_mul(run.len() + 1));
        for mut number in 0..total.filter(|&total| total <= MOST_MOVES)? {
            let mark = machine.stack.len();
            for run in &runs {
                let cut = run.start + number % (run.len() + 1);
                number /= run.len() + 1;
                machine.push_all(list(run.start..cut))?;
                machine.heap.extend_from_within(cut..run.end);
            }
            let (rest, taken) = (top..machine.heap.len(), machine.close(mark)?);
            if machine.fit(pattern, taken)? && self.take(machine, arrow, step + 1, rest)? {
                return Some(true);
            }
            machine.heap.truncate(top);
        }
        Some(false)
    }

    fn loops(&mut self, machine: &mut Machine, loops: &[Loop]) -> Option<bool> {
        let top = machine.heap.len();
        let is_enough = match loops {
            [first, inner @ ..] => machine.any(first, |machine| self.loops(machine, inner))?,
            [] => {
                self.tried = Some(self.tried + 1).filter(|&tried| tried <= MOST_MOVES)?;
                machine.holds(&self.rule.guard)?
                    && self.reach(machine)?
                    && self.is_there(machine)?
                    && (self.visit)(&self.to)
            }
        };
        machine.heap.truncate(top);
        Some(is_enough)
    }

    /// Builds the target, and says whether each part may hold its value.
    fn reach(&mut self, machine: &mut Machine) -> Option<bool> {
        self.to.clear();
        let mut is_allowed = true;
        for (index, (part, span)) in spans(self.parts, self.from).enumerate() {
            let mark = machine.stack.len();
            let update = self.rule.updates.iter().find(|own| own.part == index);
            if let Some(arrow) = self.rule.arrows.iter().position(|own| own.part == index) {
                machine.push_all(self.rests[arrow][0])?;
                machine.emit(&self.rule.arrows[arrow].right)?;
                machine.push_all(self.rests[arrow][1])?;
            } else if let Some(update) = update {
                if let Some(place) = &update.place {
                    let (value, place) = (machine.value(&update.value)?, machine.int(place)?);
                    machine.push_all(machine.vars[index])?;
                    let place = usize::try_from(place).ok()?.checked_sub(1)?;
                    *machine.stack[mark..].get_mut(place)? = value;
                } else if part.collection.is_some() {
                    machine.emit(&update.value)?;
                } else {
                    let value = machine.value(&update.value)?;
                    machine.stack.push(value);
                }
            } else {
                let from = span.start - usize::from(part.collection.is_some());
                self.to.extend_from_slice(&self.from[from..span.end]);
                continue;
            }
            is_allowed &= machine.admit(part, mark, update.is_some(), &mut self.to)?;
        }
        Some(is_allowed)
    }

    /// Whether the target passes `where`.
    fn is_there(&mut self, machine: &mut Machine) -> Option<bool> {
        if matches!(self.exists, Cond::Bool(true)) {
            return Some(true);
        }
        let (mark, count) = (machine.stack.len(), machine.vars.len());
        machine.stack.extend_from_slice(&machine.vars);
        machine.load(self.parts, &self.to)?;
        let exists = machine.holds(self.exists)?;
        machine.vars[..count].copy_from_slice(&machine.stack[mark..]);
        machine.stack.truncate(mark);
        Some(exists)
    }
}
