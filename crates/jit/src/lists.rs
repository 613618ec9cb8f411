//! Compiles lists of numbers and of tuples. Lists of other lists are left to the interpreter.
//!
//! A list that is only folded or copied is never stored: the code that makes each element goes on
//! with the code that uses it.

use std::sync::Arc;

use lastmove_rules::Comparison::{Eq, Ge, Gt, Ne};
use lastmove_rules::{Expr, Function, ListFunction as F};

use crate::{Emitter, Variable, Width, Word, runtime};

/// The most words of a list that compiled code stores.
pub const ROOM: i64 = 512;

/// A loop over at most so many words is written out.
const FEW: usize = 12;

/// A list in memory.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The address of its words.
    pub address: Word,
    /// How many elements it has.
    pub length: Word,
    /// The words of an element, if they are tuples.
    pub arity: Option<usize>,
    /// Bounds on all its words.
    pub bounds: (i64, i64),
}

impl Span {
    /// The words of an element.
    pub fn width(&self) -> i64 {
        self.arity.unwrap_or(1) as i64
    }
}

/// What a variable of the rules holds.
#[derive(Clone, Debug)]
pub enum Value {
    /// A number.
    Int(Word),
    /// A list of numbers whose length is known.
    Tuple(Vec<Word>),
    /// Any other list.
    List(Span),
}

impl From<Word> for Value {
    fn from(word: Word) -> Value {
        Value::Int(word)
    }
}

type Body<'a> = &'a mut dyn FnMut(&mut Emitter, Value);

impl Emitter {
    fn is_list(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Var(var) => !matches!(self.slots.get(*var), Some(Value::Int(_))),
            Expr::If(_, yes, no) => self.is_list(yes) || self.is_list(no),
            Expr::Apply(function, _) => !is_fold(*function) && *function != F::Element,
            _ => matches!(expr, Expr::Join(..)),
        }
    }

    /// The value of a number or a list.
    pub fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Var(var) => {
                self.slots.get(*var).cloned().unwrap_or_else(|| self.give_up().into())
            }
            Expr::Apply(F::Element, given) => {
                let (list, place) = (self.value(&given[0]), self.int(&given[1]));
                let index = self.subtract(place, 1);
                if let (Value::Tuple(all), Some(index)) = (&list, index.constant())
                    && let Some(&word) = all.get(index as usize)
                {
                    return word.into();
                }
                let span = self.span(list);
                let index = self.index(span, index);
                self.element(span, index)
            }
            Expr::Apply(F::Slice, given) => {
                let list = self.value(&given[0]);
                let (span, low) = (self.span(list), self.round(&given[1], true));
                let (high, before) = (self.round(&given[2], false), self.subtract(low, 1));
                let [from, to] = [before, high].map(|end| {
                    let end = self.max(end, 0.into());
                    self.min(end, span.length)
                });
                let to = self.max(from, to);
                Value::List(self.slice(span, from, to))
            }
            Expr::Apply(F::List, items) if !items.iter().any(|item| self.is_list(item)) => {
                let all: Vec<Value> = items.iter().map(|item| self.value(item)).collect();
                let word =
                    |own: &Value| if let Value::Int(word) = own { Some(*word) } else { None };
                match all.iter().map(word).collect() {
                    Some(words) => Value::Tuple(words),
                    None => Value::List(self.stored(expr)),
                }
            }
            Expr::Apply(F::Sorted, given) => {
                let span = self.stored(&given[0]);
                self.sort(span);
                Value::List(span)
            }
            Expr::Apply(F::Divisors, given) => {
                let number = self.int(&given[0]);
                Value::List(self.divisors(number, true))
            }
            Expr::Apply(function, given) if is_fold(*function) => {
                self.fold(*function, given).into()
            }
            _ if self.is_list(expr) => Value::List(self.stored(expr)),
            _ => self.int(expr).into(),
        }
    }

    /// A place of a list, counted from 0. Any other number goes to the interpreter.
    pub fn index(&mut self, span: Span, index: Word) -> Word {
        self.unless_below(index, span.length, self.exact);
        index.within(0, span.length.high)
    }

    /// The element at a place that exists, counted from 0.
    pub fn element(&mut self, span: Span, index: Word) -> Value {
        let first = self.add_product(0.into(), index, span.width());
        let first = self.address(span.address, first, Width::Full);
        let mut word =
            |i: usize| self.load(first, i as i64, Width::Full).within(span.bounds.0, span.bounds.1);
        match span.arity {
            Some(arity) => Value::Tuple((0..arity).map(word).collect()),
            None => word(0).into(),
        }
    }

    /// The elements from place `from` to before `to`, which are in order and within the list.
    pub fn slice(&mut self, span: Span, from: Word, to: Word) -> Span {
        let address = self.add_product(span.address, from, 8 * span.width());
        Span { address, length: self.subtract(to, from).within(0, span.length.high), ..span }
    }

    /// The words of a number, or of a tuple with so many members.
    pub fn words(&mut self, value: Value, arity: Option<usize>) -> Vec<Word> {
        match (value, arity) {
            (Value::Int(word), None) => vec![word],
            (Value::Tuple(words), Some(arity)) if words.len() == arity => words,
            (Value::List(span @ Span { arity: None, .. }), Some(arity)) => {
                self.branch(span.length, Ne, arity as i64, self.exact);
                let whole = self.element(Span { arity: Some(arity), ..span }, 0.into());
                self.words(whole, Some(arity))
            }
            _ => vec![self.give_up(); arity.unwrap_or(1)],
        }
    }

    fn span(&mut self, list: Value) -> Span {
        let words = match list {
            Value::List(span) => return span,
            Value::Tuple(words) => words,
            Value::Int(_) => vec![self.give_up()],
        };
        let address = match words.iter().map(|word| word.constant()).collect::<Option<Vec<i64>>>() {
            Some(numbers) => self.keep(Arc::new(numbers)),
            None => {
                let address = self.scratch(words.len() as u32);
                (0..).zip(&words).for_each(|(i, &word)| self.store(address, i, Width::Full, word));
                address
            }
        };
        let low = words.iter().map(|word| word.low).min().unwrap_or(0);
        let high = words.iter().map(|word| word.high).max().unwrap_or(0);
        Span { address, length: (words.len() as i64).into(), arity: None, bounds: (low, high) }
    }

    /// Adds words to an array of `room` words, of which `used` are in use.
    pub fn append(&mut self, (array, room): (Word, i64), used: Variable, words: &[Word]) {
        let at = self.get(used);
        self.branch(at, Gt, room - words.len() as i64, self.exact);
        let first = self.address(array, at, Width::Full);
        (0..).zip(words).for_each(|(i, &word)| self.store(first, i, Width::Full, word));
        self.increase(used, words.len() as i64);
    }

    /// A copy of a list.
    fn stored(&mut self, list: &Expr) -> Span {
        let (address, used) = (self.scratch(ROOM as u32), self.variable(0));
        let (mut arity, mut bounds) = (None, (0, 0));
        self.each(list, &mut |emitter, element| {
            let own =
                if let Value::Tuple(words) = &element { Some(words.len().max(1)) } else { None };
            let words = emitter.words(element, *arity.get_or_insert(own));
            bounds = words
                .iter()
                .fold(bounds, |(low, high), own| (low.min(own.low), high.max(own.high)));
            emitter.append((address, ROOM), used, &words);
        });
        let (arity, used) = (arity.flatten(), self.get(used).within(0, ROOM));
        let length = self.quotient(used, (arity.unwrap_or(1) as i64).into());
        Span { address, length, arity, bounds }
    }

    pub(crate) fn sort(&mut self, span: Span) {
        let width = if span.width() <= 3 { span.width().into() } else { self.give_up() };
        self.call(runtime::sort, &[span.address, span.length, width]);
    }

    pub(crate) fn each_word(&mut self, words: &[Word], body: &mut dyn FnMut(&mut Emitter, Word)) {
        if words.len() <= FEW {
            return words.iter().for_each(|&word| self.scope(|emitter| body(emitter, word)));
        }
        let span = self.span(Value::Tuple(words.to_vec()));
        self.each_element(span, 1, |emitter, element| {
            let word = emitter.words(element, None)[0];
            body(emitter, word);
        });
    }

    /// A loop over a list: forwards if `step` is 1, and backwards if it is -1.
    pub fn each_element(&mut self, span: Span, step: i64, body: impl FnOnce(&mut Emitter, Value)) {
        let last = self.subtract(span.length, 1);
        self.repeat((0.into(), last), step, |emitter, index, _| {
            let element = emitter.element(span, index);
            body(emitter, element);
        });
    }

    /// Writes `body` for the elements of a list, which has been worked out first. So the body may
    /// leave the loop, and no error is lost.
    pub fn each_settled(&mut self, list: &Expr, body: Body) {
        if let Expr::Apply(F::Interval, ends) = list {
            let ends = (self.round(&ends[0], true), self.round(&ends[1], false));
            let gap = self.subtract(ends.1, ends.0);
            self.branch(gap, Ge, lastmove_rules::MOST_ELEMENTS as i64, self.exact);
            return self.repeat(ends, 1, |emitter, value, _| body(emitter, value.into()));
        }
        match self.value(list) {
            Value::Tuple(words) => {
                self.each_word(&words, &mut |emitter, word| body(emitter, word.into()))
            }
            list => {
                let span = self.span(list);
                self.each_element(span, 1, body);
            }
        }
    }

    /// Writes `body` for each element of a list, as it is made.
    pub fn each(&mut self, list: &Expr, body: Body) {
        if !self.is_live() {
            return;
        }
        // The body sees the variables that are in scope here, and none of the list's own.
        let slots = self.slots.clone();
        let body: Body = &mut |emitter, element| {
            emitter.scope(|emitter| {
                emitter.slots.clone_from(&slots);
                body(emitter, element);
            });
        };
        match list {
            Expr::Apply(F::List, items) => items.iter().for_each(|item| {
                let element = self.value(item);
                body(self, element);
            }),
            Expr::Apply(F::Concat, lists) => lists.iter().for_each(|list| self.each(list, body)),
            Expr::If(test, yes, no) => {
                self.either(test, |emitter, holds| {
                    emitter.each(if holds { yes } else { no }, body)
                });
            }
            Expr::Join(over, inner) => self.each(&over.list, &mut |emitter, element| {
                emitter.bind(over.var, element);
                emitter.each(inner, body);
            }),
            Expr::Apply(F::Reversed | F::Distinct, given) => {
                let inner = self.value(&given[0]);
                let span = self.span(inner);
                match list {
                    Expr::Apply(F::Reversed, _) => self.each_element(span, -1, body),
                    _ => self.each_distinct(span, body),
                }
            }
            Expr::Apply(F::Digits, given) => {
                let (x, base) = (self.int(&given[0]), self.int(&given[1]));
                let x = self.confine(x, (0, i64::MAX), self.exact);
                let base = self.confine(base, (2, i64::MAX), self.exact);
                self.each_digit(x, base, |emitter, digit, _| body(emitter, digit.into()));
            }
            Expr::Var(_)
            | Expr::Apply(F::Interval | F::Element | F::Slice | F::Sorted | F::Divisors, _) => {
                self.each_settled(list, body);
            }
            _ => drop(self.give_up()),
        }
    }

    fn each_distinct(&mut self, span: Span, body: Body) {
        let last = self.subtract(span.length, 1);
        self.repeat((0.into(), last), 1, |emitter, index, pass| {
            let (element, before) = (emitter.element(span, index), Span { length: index, ..span });
            emitter.each_element(before, 1, |emitter, earlier| {
                let (x, y) = emitter.first_difference(&earlier, &element);
                emitter.branch(x, Eq, y, pass.next);
            });
            body(emitter, element);
        });
    }

    /// Two words that are in the dictionary order of two values.
    pub fn first_difference(&mut self, x: &Value, y: &Value) -> (Word, Word) {
        if let (Value::Int(x), Value::Int(y)) = (x, y) {
            return (*x, *y);
        }
        let (own, other, end) = (self.variable(0), self.variable(0), self.label());
        let stop_unless_equal = |emitter: &mut Emitter, x: Word, y: Word| {
            emitter.set(own, x);
            emitter.set(other, y);
            emitter.branch(x, Ne, y, end);
        };
        match (x, y) {
            (Value::Tuple(x), Value::Tuple(y)) if x.len() == y.len() => {
                x.iter().zip(y).for_each(|(&x, &y)| stop_unless_equal(self, x, y));
            }
            _ => {
                let (x, y) = (self.span(x.clone()), self.span(y.clone()));
                let common = self.min(x.length, y.length);
                let last = self.subtract(common, 1);
                self.repeat((0.into(), last), 1, |emitter, index, _| {
                    let (x, y) = (emitter.element(x, index), emitter.element(y, index));
                    let (x, y) = emitter.first_difference(&x, &y);
                    stop_unless_equal(emitter, x, y);
                });
                stop_unless_equal(self, x.length, y.length);
            }
        }
        self.place(end);
        (self.get(own), self.get(other))
    }

    pub(crate) fn count(&mut self, list: &Expr, wanted: &Expr) -> Word {
        let (wanted, count) = (self.value(wanted), self.variable(0));
        self.each_settled(list, &mut |emitter, element| {
            let (x, y) = emitter.first_difference(&element, &wanted);
            let is_same = emitter.compare(x, Eq, y);
            emitter.increase(count, is_same);
        });
        self.get(count).within(0, lastmove_rules::MOST_ELEMENTS as i64)
    }

    fn fold(&mut self, function: F, given: &[Expr]) -> Word {
        match (function, given) {
            (F::Count, [list, wanted]) => return self.count(list, wanted),
            (F::Len, [list @ (Expr::Var(_) | Expr::Apply(F::Slice, _))]) => {
                let list = self.value(list);
                return self.span(list).length;
            }
            _ => {}
        }
        let first = match function {
            F::Min => i64::MAX,
            F::Max => i64::MIN,
            _ => i64::from(function == F::Product),
        };
        let (total, count) = (self.variable(first), self.variable(0));
        self.each(&given[0], &mut |emitter, element| {
            emitter.increase(count, 1);
            if function == F::Len {
                return;
            }
            let (x, y) = (emitter.get(total), emitter.words(element, None)[0]);
            let next = match function {
                F::Sum => emitter.add(x, y),
                F::Product => emitter.multiply(x, y),
                F::Nimsum => emitter.function(Function::Xor, &[x.within(0, i64::MAX), y]),
                F::Gcd => emitter.gcd(x, y),
                F::Min => emitter.min(x, y),
                F::Max => emitter.max(x, y),
                _ => emitter.give_up(),
            };
            emitter.set(total, next);
        });
        let count = self.get(count).within(0, i64::MAX);
        let count = self.confine(count, (0, lastmove_rules::MOST_ELEMENTS as i64), self.exact);
        let (total, is_there) = (self.get(total), self.compare(count, Gt, 0.into()));
        match function {
            F::Len => count,
            F::Min | F::Max => self.multiply(total, is_there),
            _ => total,
        }
    }
}

/// Whether the function makes a number of a list.
fn is_fold(function: F) -> bool {
    use F::{Count, Gcd, Len, Max, Mex, Min, Nimsum, Product, Sum};
    matches!(function, Len | Sum | Product | Nimsum | Mex | Min | Max | Gcd | Count)
}
