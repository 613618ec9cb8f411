//! The plain interpreter's values, and the forms that bind a variable to the elements of a list.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::{Binding, Item, ListFunction, Loop};
use crate::eval::{Flow, Machine};
use crate::meter::{Fault, Meter};
use crate::text::{brief, counted};
use crate::{Budget, Cond, Error, Expr, Number, limits};

/// A number, or a list. A tuple is a list.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(Number),
    List(Rc<[Value]>),
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        Value::Number(number)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<T: IntoIterator<Item = Value>>(elements: T) -> Value {
        Value::List(elements.into_iter().collect())
    }
}

impl Value {
    pub fn count(count: usize) -> Value {
        Value::Number((count as i64).into())
    }

    /// As it would be typed. A list inside another is written as a tuple, as is the whole if it
    /// `is_tuple`.
    pub fn written(&self, is_tuple: bool) -> String {
        let elements = match self {
            Value::Number(number) => return number.to_string(),
            Value::List(elements) => elements,
        };
        let inside: Vec<String> = elements.iter().map(|element| element.written(true)).collect();
        match inside.join(", ") {
            inside if is_tuple && elements.len() > 1 => format!("({inside})"),
            inside => format!("[{inside}]"),
        }
    }

    pub fn brief(&self) -> String {
        brief(&self.written(false))
    }

    #[inline]
    pub fn number(&self) -> Result<&Number, Fault> {
        match self {
            Value::Number(number) => Ok(number),
            Value::List(_) => Err(Fault::undefined(
                format!("{} is a list, but a number is needed", self.brief()),
                "take an element, as in `a[1]`, or a fold, as in `sum(a)`",
            )),
        }
    }

    pub fn list(&self) -> Result<&Rc<[Value]>, Fault> {
        match self {
            Value::List(elements) => Ok(elements),
            Value::Number(_) => Err(Fault::undefined(
                format!("{} is a number, but a list is needed", self.brief()),
                "a list of one element is `[x]`",
            )),
        }
    }

    /// Numbers by size, and lists in dictionary order.
    pub fn compare(&self, other: &Value, meter: &Meter<'_>) -> Result<Ordering, Fault> {
        meter.spend(1)?;
        match (self, other) {
            (Value::Number(x), Value::Number(y)) => x.compare(y, meter),
            (Value::List(xs), Value::List(ys)) => {
                for (x, y) in xs.iter().zip(ys.iter()) {
                    if let order @ (Ordering::Less | Ordering::Greater) = x.compare(y, meter)? {
                        return Ok(order);
                    }
                }
                Ok(xs.len().cmp(&ys.len()))
            }
            _ => Err(Fault::undefined(
                format!("{} is compared with {}", self.brief(), other.brief()),
                "compare a number with a number, and a list with a list",
            )),
        }
    }

    /// The same as an expression, if it has only integers, and at most `most` values in all.
    pub fn to_expr(&self, most: &mut usize) -> Option<Expr> {
        *most = most.checked_sub(1)?;
        match self {
            Value::Number(number) => number.to_integer().map(Expr::Int),
            Value::List(all) => {
                all.iter().map(|own| own.to_expr(most)).collect::<Option<Vec<_>>>().map(Expr::list)
            }
        }
    }
}

impl Binding {
    fn expect(&self, value: &Value) -> Result<(), Fault> {
        match (self, value) {
            (Binding::Name(_), _) => Ok(()),
            (Binding::Tuple(names), Value::List(all)) if names.len() == all.len() => {
                names.iter().zip(all.iter()).try_for_each(|(name, own)| name.expect(own))
            }
            (Binding::Tuple(names), _) => Err(Fault::undefined(
                format!(
                    "{} cannot be taken apart into {}",
                    value.brief(),
                    counted(names.len(), "name")
                ),
                "give one name for each member",
            )),
        }
    }
}

impl Expr {
    /// The value, where slot `i` holds `parts[i]`.
    pub fn eval_on(&self, parts: &[Item], budget: &Budget) -> Result<Number, Error> {
        Ok(Machine::holding(parts, Meter::under(budget)).number(self)?)
    }

    /// The same for a value with this shape. A list is left in its order, and its range is not looked at.
    pub fn item_on(
        &self,
        shape: &super::Shape,
        parts: &[Item],
        budget: &Budget,
    ) -> Result<Item, Error> {
        Ok(shape.item(&Machine::holding(parts, Meter::under(budget)).value(self)?, "it")?)
    }
}

impl Cond {
    /// Whether this holds, where slot `i` holds `parts[i]`. A quantifier without an upper end runs
    /// up to `bound`, and without one is an error.
    pub fn holds_on(
        &self,
        parts: &[Item],
        bound: Option<i64>,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let mut machine = Machine::holding(parts, Meter::under(budget));
        machine.bound = bound.map(Number::from);
        Ok(machine.holds(self)?)
    }
}

impl<'a> Machine<'a> {
    pub fn holding(parts: &[Item], meter: Meter<'a>) -> Self {
        Machine { vars: parts.iter().map(Value::from).collect(), ..Machine::new(&[], meter) }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        match expr {
            Expr::Var(var) => self.slot(*var).cloned(),
            Expr::If(test, yes, no) => {
                let branch = if self.holds(test)? { yes } else { no };
                self.value(branch)
            }
            Expr::Apply(function, arguments) => self.apply(*function, arguments),
            Expr::Join(over, body) => {
                let mut all = Vec::new();
                let _ = self.run(over, &mut |machine| {
                    all.extend_from_slice(machine.value(body)?.list()?);
                    machine.room(all.len()).map(ControlFlow::Continue)
                })?;
                Ok(Value::List(all.into()))
            }
            _ => self.number(expr).map(Value::Number),
        }
    }

    /// Fails if a list cannot have so many elements.
    pub(super) fn room(&self, elements: usize) -> Result<(), Fault> {
        if elements > limits::ELEMENTS {
            return Err(Fault::limit(limits::too_many_elements()));
        }
        Ok(self.meter.spend(1)?)
    }

    /// The first integer of an interval, and how many it has, up to `usize::MAX`.
    pub(super) fn ends(&mut self, [low, high]: [&Expr; 2]) -> Result<(Number, usize), Fault> {
        let low = self.number(low)?.round_up(&self.meter)?;
        let gap = self.number(high)?.round_down(&self.meter)?.sub(&low, &self.meter)?;
        let is_empty = gap.compare(&0.into(), &self.meter)?.is_lt();
        let length = gap.to_i64().and_then(|gap| usize::try_from(gap).ok()?.checked_add(1));
        Ok((low, if is_empty { 0 } else { length.unwrap_or(usize::MAX) }))
    }

    /// Calls `visit` with each element of a loop in its slot.
    pub(crate) fn run(&mut self, over: &Loop, visit: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let mut step = |machine: &mut Self, element: Value| {
            machine.meter.spend(1)?;
            over.binding.expect(&element)?;
            let outer = machine.set(over.var, element);
            let flow = visit(machine)?;
            machine.set(over.var, outer);
            Ok::<_, Fault>(flow)
        };
        if let Expr::Apply(ListFunction::Interval, ends) = &over.list
            && let [low, high] = &ends[..]
        {
            let (mut value, length) = self.ends([low, high])?;
            for _ in 0..length {
                if step(self, value.clone().into())?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                value = value.add(&1.into(), &self.meter)?;
            }
            return Ok(ControlFlow::Continue(()));
        }
        for element in self.value(&over.list)?.list()?.iter() {
            if step(self, element.clone())?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether `body` is `wanted` for some element.
    pub(crate) fn search(&mut self, over: &Loop, body: &Cond, wanted: bool) -> Result<bool, Fault> {
        let flow = self.run(over, &mut |machine| {
            let found = machine.holds(body)? == wanted;
            Ok(if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(flow.is_break())
    }
}
