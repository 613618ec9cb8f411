//! What one use of a move is called.

use std::ops::ControlFlow;
use std::slice;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::eval::Machine;
use crate::meter::{Fault, Meter};
use crate::syntax::lex::{continues_name, run};
use crate::{Cond, Expr, HeapMoves, Heaps, Move, Number, Player, Var, limits};

const ORDINALS: [&str; limits::PILES] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "11th", "12th", "13th", "14th", "15th", "16th",
];

/// Whether an `a` that `rest` follows is the article: a singular noun or an adjective comes next.
fn is_article(rest: &str) -> bool {
    const AFTER_A_NUMBER: [&str; 22] = [
        "from", "and", "or", "to", "of", "off", "on", "onto", "in", "into", "out", "at", "by",
        "for", "with", "away", "across", "each", "more", "squared", "if", "is",
    ];
    let Some(rest) = rest.strip_prefix(' ') else { return false };
    let next = &rest[..run(rest, char::is_alphanumeric)];
    let plural = next.ends_with('s') && !next.ends_with("ss") && !next.ends_with("us");
    !next.is_empty() && !plural && !AFTER_A_NUMBER.contains(&next)
}

/// Each word of a label, with what stands before it since the last word, and all that follows it.
fn words(label: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut rest = label;
    std::iter::from_fn(move || {
        let (gap, from_word) = rest.split_at(run(rest, |c| !continues_name(c)));
        let word;
        (word, rest) = from_word.split_at(run(from_word, continues_name));
        (!gap.is_empty() || !word.is_empty()).then_some((gap, word, rest))
    })
}

/// The digits and the name of a word such as `k` or `2k`, unless it is plain English.
fn as_term<'a>((gap, word, after): (&str, &'a str, &str)) -> Option<(&'a str, &'a str)> {
    let is_english = matches!(word, "a" | "A") && is_article(after) || matches!(gap, "'" | "’");
    (!is_english).then(|| word.split_at(run(word, |c| c.is_ascii_digit()).min(18)))
}

/// The label, with each word such as `k` or `2k` replaced by what `value` gives for its name and
/// its factor.
pub fn fill(label: &str, value: impl Fn(&str, u64) -> Option<String>) -> String {
    let filled = words(label).map(|(gap, word, after)| {
        let term = as_term((gap, word, after));
        let value = term.and_then(|(factor, name)| value(name, factor.parse().unwrap_or(1)));
        gap.to_owned() + value.as_deref().unwrap_or(word)
    });
    filled.collect()
}

fn in_order(label: &str, order: &[usize]) -> String {
    let order: Vec<String> = order.iter().map(|pile| (pile + 1).to_string()).collect();
    format!("{label} (with the piles in the order {})", order.join(", "))
}

impl Move {
    /// The label, with the name of each `for` variable replaced by its value: "take 3 from the
    /// first pile". A move without a label is described by what it does.
    pub fn label_for(&self, values: &[BigInt]) -> String {
        if let Some(label) = &self.label {
            return self.fill(label, values);
        }
        self.describe(values).unwrap_or_else(|| {
            let pairs = self.binders.iter().zip(values).map(|(b, v)| format!("{} = {v}", b.name));
            let label = match pairs.collect::<Vec<_>>().join(", ") {
                pairs if pairs.is_empty() => "move".to_owned(),
                pairs => format!("move with {pairs}"),
            };
            self.order.as_ref().map_or(label.clone(), |order| in_order(&label, order))
        })
    }

    fn fill(&self, label: &str, values: &[BigInt]) -> String {
        fill(label, |name, factor| {
            let (_, value) = self.binders.iter().zip(values).find(|(b, _)| b.name == name)?;
            Some((value * factor).to_string())
        })
    }

    /// The label of a copy made by `symmetric`, which still has the label as written. The piles'
    /// names and "the first pile" follow the piles. If the label may point at a pile in another
    /// way, it stays as it is, and the order is added.
    pub(crate) fn reordered_label(&self, names: &[String]) -> Option<String> {
        const PLACES: [&str; 16] = [
            "left",
            "right",
            "leftmost",
            "rightmost",
            "top",
            "bottom",
            "upper",
            "lower",
            "middle",
            "last",
            "former",
            "latter",
            "1st",
            "2nd",
            "3rd",
            "4th",
        ];
        const PILES: [&str; 7] = ["pile", "heap", "stack", "row", "box", "number", "coordinate"];
        const AFTER_A_PILE: [&str; 9] =
            ["", "piles", "heaps", "one", "and", "or", "to", "into", "by"];
        let (label, order) = (self.label.as_ref()?, self.order.as_ref()?);
        let is_bound = |name: &str| self.binders.iter().any(|binder| binder.name == name);
        let (mut reordered, mut previous) = (String::new(), String::new());
        for (gap, word, after) in words(label) {
            let lower = word.to_lowercase();
            let next = words(after).next().filter(|next| next.0 == " ").map_or("", |next| next.1);
            let term = as_term((gap, word, after)).filter(|(_, name)| !is_bound(name));
            let named = term.and_then(|(factor, name)| {
                Some((factor, &names[order[names.iter().position(|own| own == name)?]]))
            });
            let ordinal = ORDINALS[..names.len()].iter().position(|&ordinal| ordinal == lower);
            reordered += gap;
            match (named, ordinal) {
                (Some((factor, name)), _) if !is_bound(name) => {
                    reordered += &format!("{factor}{name}")
                }
                (None, Some(pile))
                    if PILES.contains(&next)
                        || previous == "the" && AFTER_A_PILE.contains(&next) =>
                {
                    reordered += ORDINALS[order[pile]];
                }
                (None, None)
                    if !(PLACES.contains(&&lower[..])
                        || PILES.contains(&&previous[..])
                            && gap == " "
                            && word.len() == 1
                            && word != "a"
                            && !is_bound(word)) =>
                {
                    reordered += word;
                }
                _ => return Some(in_order(label, order)),
            }
            previous = lower;
        }
        Some(reordered)
    }

    /// The change to each pile in words, if each is by an amount that the variables decide.
    fn describe(&self, values: &[BigInt]) -> Option<String> {
        let piles = self.target.len();
        // With several heaps left, the slots after the first are not piles.
        if piles == 0 || self.binders.first().is_some_and(|binder| binder.var != piles) {
            return None;
        }
        let vars: Vec<BigInt> =
            vec![BigInt::ZERO; piles].into_iter().chain(values.to_vec()).collect();
        let mut machine = Machine::new(&vars, Meter::allowing(limits::CONSTANT_WORK));
        let mut changes = Vec::new();
        for (pile, target) in self.target.iter().enumerate() {
            target.linear().shift_of(pile, piles)?;
            let change = machine.number(target).ok()?.to_integer()?;
            let (verb, way) = if change.is_negative() { ("take", "from") } else { ("add", "to") };
            if !change.is_zero() {
                let place = format!(" {way} the {} pile", ORDINALS.get(pile)?);
                changes.push(format!(
                    "{verb} {}{}",
                    change.abs(),
                    if piles > 1 { &place } else { "" }
                ));
            }
        }
        Some(match changes.split_last() {
            None => "pass".to_owned(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
        })
    }
}

impl Heaps {
    /// The label, filled in, of a move by which `mover` can turn `heap` into `parts`.
    ///
    /// The values of its variables are sought within a fixed number of steps: first by solving
    /// linear targets, so that the heap may be of any size, and then one by one.
    pub fn label(&self, heap: &BigInt, mover: Player, parts: &[BigInt]) -> Option<String> {
        let HeapMoves::Written(moves) = &self.moves else { return None };
        let mut parts = parts.to_vec();
        parts.sort();
        let own = || {
            moves.iter().filter(|rule| {
                rule.label.is_some() && rule.is_for(mover) && rule.target.len() >= parts.len()
            })
        };
        let (rule, values) = [Some(FEW_VALUES), None].into_iter().find_map(|most| {
            own().find_map(|rule| {
                let machine = Machine::new(slice::from_ref(heap), Meter::allowing(SEARCH_WORK));
                let mut search = ValueSearch { rule, parts: &parts, most, machine, values: vec![] };
                search.extend().ok()?.then_some((rule, search.values))
            })
        })?;
        Some(rule.fill(rule.label.as_ref()?, &values))
    }
}

/// How many values of each range are tried in the first pass.
const FEW_VALUES: usize = 8;
/// The interpreter's steps for one move in one pass.
const SEARCH_WORK: u64 = 1_000_000;

/// A search for the values of a heap move's variables with which it leaves `parts`.
struct ValueSearch<'a> {
    rule: &'a Move,
    /// Ascending, and without zeros.
    parts: &'a [BigInt],
    /// How many values of each range are tried besides the solutions of linear targets.
    most: Option<usize>,
    machine: Machine<'static>,
    values: Vec<BigInt>,
}

impl ValueSearch<'_> {
    /// Whether the values so far can be completed, which they then are.
    fn extend(&mut self) -> Result<bool, Fault> {
        let rule = self.rule;
        let Some(binder) = rule.binders.get(self.values.len()) else {
            if !self.machine.holds(&rule.guard)? {
                return Ok(false);
            }
            let left = self.machine.numbers(&rule.target)?;
            let mut left: Vec<_> = left.iter().map(Number::to_integer).collect();
            left.retain(|heap| !heap.as_ref().is_some_and(Zero::is_zero));
            left.sort();
            return Ok(left.iter().map(Option::as_ref).eq(self.parts.iter().map(Some)));
        };
        let mut candidates = self.solutions(binder.var);
        let most = candidates.len() + self.most.unwrap_or(1 << 16);
        let _ = self.machine.each(&binder.range, &mut |_, value| {
            candidates.extend(value.to_integer());
            Ok(if candidates.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        let is_inside = Cond::In(Expr::Var(binder.var), binder.range.clone());
        for value in candidates {
            self.machine.set(binder.var, Number::from(&value));
            self.values.push(value);
            if self.machine.holds(&is_inside)? && self.extend()? {
                return Ok(true);
            }
            self.values.pop();
        }
        Ok(false)
    }

    /// The values of `var` with which one target would be a part or 0, or all would have the sum
    /// of the parts, if they were linear in it and the later variables were 0.
    fn solutions(&mut self, var: Var) -> Vec<BigInt> {
        let mut at = |value: i64| -> Option<Vec<BigInt>> {
            self.machine.set(var, Number::from(value));
            for later in &self.rule.binders[self.values.len() + 1..] {
                self.machine.set(later.var, Number::from(0));
            }
            let left = self.machine.numbers(&self.rule.target).ok()?;
            left.iter().map(Number::to_integer).collect()
        };
        let (Some(zero), Some(one)) = (at(0), at(1)) else { return Vec::new() };
        let sum = |all: &[BigInt]| all.iter().sum::<BigInt>();
        let solve =
            |zero: &BigInt, one: &BigInt, goal: &BigInt| (goal - zero).checked_div(&(one - zero));
        let mut found = Vec::from_iter(solve(&sum(&zero), &sum(&one), &sum(self.parts)));
        for (zero, one) in zero.iter().zip(&one) {
            found.extend(
                self.parts.iter().chain([&BigInt::ZERO]).filter_map(|goal| solve(zero, one, goal)),
            );
        }
        found
    }
}
