//! The rules, evaluated on machine words.
//!
//! Every method gives `None` where words do not do: at an overflow, a fault or a limit. The plain
//! interpreter then takes the position, so it alone words the errors.

mod functions;
mod moves;

use std::cmp::Ordering;

use lastmove_rules::{
    Budget, Cond, Expr, Function, ListFunction, ListPredicate, Loop, MOST_ELEMENTS, Range, Var,
    word,
};
use num_traits::ToPrimitive;

use crate::layout::{LARGE, Part, spans};

/// The steps between two looks at the budget.
const STRIDE: u64 = 1 << 16;
/// The most values that are held at once.
const ROOM: usize = 4 * MOST_ELEMENTS;

#[derive(Clone, Copy, Debug)]
enum Value {
    Int(i64),
    /// In lowest terms, with a denominator of at least 2.
    Fraction(i32, i32),
    /// The start and the end of its elements in the heap.
    List(u32, u32),
}

impl Value {
    fn int(self) -> Option<i64> {
        if let Value::Int(n) = self { Some(n) } else { None }
    }

    fn span(self) -> Option<std::ops::Range<usize>> {
        if let Value::List(from, to) = self { Some(from as usize..to as usize) } else { None }
    }

    fn ratio(self) -> Option<(i64, i64)> {
        match self {
            Value::Int(n) => Some((n, 1)),
            Value::Fraction(n, d) => Some((n.into(), d.into())),
            Value::List(..) => None,
        }
    }

    fn quotient(n: i64, d: i64) -> Option<Value> {
        if n.checked_rem(d)? == 0 {
            return Some(Value::Int(n / d));
        }
        let common =
            i64::try_from(word::gcd(n.unsigned_abs(), d.unsigned_abs())).ok()? * d.signum();
        let part = |whole: i64| whole.checked_div(common)?.try_into().ok();
        Some(Value::Fraction(part(n)?, part(d)?))
    }
}

fn compare(heap: &[Value], x: Value, y: Value) -> Option<Ordering> {
    match (x, y) {
        (Value::Int(x), Value::Int(y)) => Some(x.cmp(&y)),
        (Value::List(..), _) => {
            let (xs, ys) = (&heap[x.span()?], &heap[y.span()?]);
            for (&x, &y) in xs.iter().zip(ys) {
                match compare(heap, x, y)? {
                    Ordering::Equal => {}
                    order => return Some(order),
                }
            }
            Some(xs.len().cmp(&ys.len()))
        }
        _ => {
            let ((a, b), (c, d)) = (x.ratio()?, y.ratio()?);
            Some(a.checked_mul(d)?.cmp(&c.checked_mul(b)?))
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Machine {
    vars: Vec<Value>,
    /// The elements of lists. Whoever is done with a list cuts it off again.
    heap: Vec<Value>,
    /// The elements of the lists that are being built.
    stack: Vec<Value>,
    work: u64,
    pub budget: Budget,
}

impl Machine {
    /// Forgets everything, and takes up a position.
    pub fn enter(&mut self, parts: &[Part], words: &[i64]) -> Option<()> {
        self.heap.clear();
        self.stack.clear();
        self.load(parts, words)
    }

    fn load(&mut self, parts: &[Part], words: &[i64]) -> Option<()> {
        if words.iter().any(|&word| word >= LARGE) {
            return None;
        }
        for (var, (part, span)) in spans(parts, words).enumerate() {
            let (from, count) = (self.heap.len() as u32, (span.len() / part.width) as u32);
            self.heap.extend(words[span].iter().map(|&word| Value::Int(word)));
            if part.is_tuple {
                let width = part.width as u32;
                let tuple = |i: u32| Value::List(from + i * width, from + (i + 1) * width);
                self.heap.extend((0..count).map(tuple));
            }
            let end = self.heap.len() as u32;
            let value = match part.collection {
                Some(_) => Value::List(end - count, end),
                None => *self.heap.last()?,
            };
            self.set(var, value);
        }
        self.spend(words.len())
    }

    fn set(&mut self, var: Var, value: Value) {
        if self.vars.len() <= var {
            self.vars.resize(var + 1, Value::Int(0));
        }
        self.vars[var] = value;
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.work += steps as u64;
        if self.work >= STRIDE {
            // Once the budget has run out, every later step fails too.
            self.budget.check().ok()?;
            self.work = 0;
            return (self.heap.len() + self.stack.len() < ROOM).then_some(());
        }
        Some(())
    }

    /// Makes a list of what stands on the stack from `mark` up.
    fn close(&mut self, mark: usize) -> Option<Value> {
        let (from, length) = (self.heap.len(), self.stack.len() - mark);
        self.heap.extend_from_slice(&self.stack[mark..]);
        self.stack.truncate(mark);
        self.spend(length)?;
        (length <= MOST_ELEMENTS).then_some(Value::List(from as u32, self.heap.len() as u32))
    }

    #[inline]
    pub fn int(&mut self, expr: &Expr) -> Option<i64> {
        self.value(expr)?.int()
    }

    #[inline]
    fn value(&mut self, expr: &Expr) -> Option<Value> {
        match expr {
            Expr::Var(var) => self.vars.get(*var).copied(),
            Expr::Int(n) => n.to_i64().map(Value::Int),
            _ => self.compound(expr),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Option<Value> {
        Some(Value::Int(match expr {
            Expr::Add(x, y) | Expr::Sub(x, y) | Expr::Mul(x, y) | Expr::Div(x, y) => {
                match (expr, self.value(x)?, self.value(y)?) {
                    (Expr::Add(..), Value::Int(x), Value::Int(y)) => x.checked_add(y)?,
                    (Expr::Sub(..), Value::Int(x), Value::Int(y)) => x.checked_sub(y)?,
                    (Expr::Mul(..), Value::Int(x), Value::Int(y)) => x.checked_mul(y)?,
                    (_, x, y) => return rational(expr, x.ratio()?, y.ratio()?),
                }
            }
            Expr::Neg(x) => self.int(x)?.checked_neg()?,
            Expr::Mod(x, y) => self.int(x)?.checked_rem_euclid(self.int(y)?)?,
            Expr::Pow(x, y) => self.int(x)?.checked_pow(self.int(y)?.try_into().ok()?)?,
            Expr::Call(function, given) => self.call(*function, given)?,
            Expr::If(test, yes, no) => {
                let chosen = if self.holds(test)? { yes } else { no };
                return self.value(chosen);
            }
            Expr::Apply(function, given) => return self.apply(*function, given, expr),
            Expr::Join(..) => return self.build(expr),
            _ => return None,
        }))
    }

    fn round(&mut self, expr: &Expr, is_up: bool) -> Option<i64> {
        let (n, d) = self.value(expr)?.ratio()?;
        Some(n.div_euclid(d) + i64::from(is_up && d > 1))
    }

    fn call(&mut self, function: Function, given: &[Expr]) -> Option<i64> {
        match (function, given) {
            (Function::Floor | Function::Ceil, [x]) => self.round(x, function == Function::Ceil),
            (Function::Digit, [x, place, base]) => {
                word::digit(self.int(x)?, self.int(place)?, self.int(base)?)
            }
            (_, [x]) => word::unary(function, self.int(x)?),
            (_, [first, others @ ..]) => {
                let first = self.int(first)?;
                others.iter().try_fold(first, |x, y| word::binary(function, x, self.int(y)?))
            }
            _ => None,
        }
    }

    fn build(&mut self, list: &Expr) -> Option<Value> {
        let mark = self.stack.len();
        self.emit(list)?;
        self.close(mark)
    }

    /// The integers between two ends.
    fn between(&mut self, low: &Expr, high: &Expr) -> Option<std::ops::Range<i64>> {
        let (low, end) = (self.round(low, true)?, self.round(high, false)?.checked_add(1)?);
        (end.checked_sub(low)? <= MOST_ELEMENTS as i64).then_some(low..end)
    }

    /// Puts the elements of a list on the stack.
    fn emit(&mut self, list: &Expr) -> Option<()> {
        match list {
            Expr::Apply(ListFunction::List, elements) => {
                for element in elements {
                    let value = self.value(element)?;
                    self.stack.push(value);
                }
            }
            Expr::Apply(ListFunction::Concat, lists) => {
                lists.iter().try_for_each(|list| self.emit(list))?;
            }
            Expr::Apply(ListFunction::Interval, ends) => {
                let (all, mark) = (self.between(&ends[0], &ends[1])?, self.stack.len());
                self.stack.extend(all.map(Value::Int));
                self.spend(self.stack.len() - mark)?;
            }
            Expr::If(test, yes, no) => {
                let chosen = if self.holds(test)? { yes } else { no };
                self.emit(chosen)?;
            }
            Expr::Join(over, body) => {
                self.any(over, |machine| machine.emit(body).map(|()| false))?;
            }
            _ => {
                let span = self.value(list)?.span()?;
                self.stack.extend_from_slice(&self.heap[span.clone()]);
                self.spend(span.len())?;
            }
        }
        Some(())
    }

    /// Runs a loop until `body` gives true, and says whether it did.
    fn any(&mut self, over: &Loop, body: impl FnMut(&mut Self) -> Option<bool>) -> Option<bool> {
        if let Expr::Apply(ListFunction::Interval, ends) = &over.list {
            let all = self.between(&ends[0], &ends[1])?;
            return self.run(over.var, all, |_, n| Value::Int(n), body);
        }
        let span = self.value(&over.list)?.span()?;
        self.run(over.var, span.start as i64..span.end as i64, |heap, i| heap[i as usize], body)
    }

    fn run(
        &mut self,
        var: Var,
        steps: std::ops::Range<i64>,
        element: impl Fn(&[Value], i64) -> Value,
        mut body: impl FnMut(&mut Self) -> Option<bool>,
    ) -> Option<bool> {
        let outer = self.vars.get(var).copied().unwrap_or(Value::Int(0));
        let mut is_found = false;
        for step in steps {
            self.spend(1)?;
            self.set(var, element(&self.heap, step));
            if body(self)? {
                is_found = true;
                break;
            }
        }
        self.set(var, outer);
        Some(is_found)
    }

    pub fn holds(&mut self, cond: &Cond) -> Option<bool> {
        let mark = self.heap.len();
        let holds = match cond {
            Cond::Bool(value) => *value,
            Cond::Not(inner) => !self.holds(inner)?,
            Cond::And(all) => !self.has(all, false)?,
            Cond::Or(all) => self.has(all, true)?,
            Cond::Compare(how, x, y) => how.accepts(self.order(x, y)?),
            Cond::Holds(ListPredicate::Compare(how), two) => {
                how.accepts(self.order(&two[0], &two[1])?)
            }
            Cond::Holds(predicate, given) => self.test(*predicate, given)?,
            Cond::In(x, range) => self.is_in(x, range)?,
            Cond::Test(predicate, given) => {
                let x = self.int(given.first()?)?;
                let y = given.get(1).map_or(Some(0), |y| self.int(y))?;
                word::predicate(*predicate, x, y, &mut self.work)?
            }
            Cond::If(test, yes, no) => {
                let chosen = if self.holds(test)? { yes } else { no };
                self.holds(chosen)?
            }
            Cond::Over(is_all, over, body) => {
                self.any(over, |machine| Some(machine.holds(body)? != *is_all))? != *is_all
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let is_all = matches!(cond, Cond::Forall(..));
                let Range::Interval(low, high) = &binder.range else { return None };
                let all = self.between(low, high)?;
                let decides = |machine: &mut Self| Some(machine.holds(body)? != is_all);
                self.run(binder.var, all, |_, n| Value::Int(n), decides)? != is_all
            }
            Cond::Occurs(_) => return None,
        };
        self.heap.truncate(mark);
        Some(holds)
    }

    /// Whether one of the conditions has this truth value.
    fn has(&mut self, all: &[Cond], wanted: bool) -> Option<bool> {
        for cond in all {
            if self.holds(cond)? == wanted {
                return Some(true);
            }
        }
        Some(false)
    }

    fn order(&mut self, x: &Expr, y: &Expr) -> Option<Ordering> {
        let (x, y) = (self.value(x)?, self.value(y)?);
        compare(&self.heap, x, y)
    }

    fn is_in(&mut self, x: &Expr, range: &Range) -> Option<bool> {
        let x = self.int(x)?;
        match range {
            Range::Interval(low, high) => {
                Some((self.round(low, true)?..=self.round(high, false)?).contains(&x))
            }
            Range::From(low) => Some(self.round(low, true)? <= x),
            Range::Set(all) => {
                all.iter().try_fold(false, |is_in, y| Some(is_in | (self.int(y)? == x)))
            }
        }
    }
}

/// The arithmetic operation at the top of `expr`, on two fractions.
fn rational(expr: &Expr, (a, b): (i64, i64), (c, d): (i64, i64)) -> Option<Value> {
    let (left, right) = (a.checked_mul(d)?, c.checked_mul(b)?);
    match expr {
        Expr::Add(..) => Value::quotient(left.checked_add(right)?, b * d),
        Expr::Sub(..) => Value::quotient(left.checked_sub(right)?, b * d),
        Expr::Mul(..) => Value::quotient(a.checked_mul(c)?, b * d),
        _ => Value::quotient(left, right),
    }
}
