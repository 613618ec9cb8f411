//! From conditions with lists to formulas.
//!
//! Arithmetic is left to the translator. As there, each formula comes with a condition under which
//! the interpreter has a value, and the same one.

use lastmove_rules::{
    Binding, Comparison, Cond, Expr, Function, ListFunction, ListPredicate, Loop, Range, Shape,
};
use num_traits::ToPrimitive;

use super::Found;
use super::uses::as_without;
use super::values::{MISMATCH, Role, Segment, Value, between};
use crate::translate::Translator;
use crate::{Beyond, Formula, Polynomial, Symbol, Terms};

/// The longest interval that is written out, and the most that one reading may build.
const SHORT: i64 = 5;
const MOST_WORK: usize = 400_000;

pub(super) struct Reader<'a> {
    pub terms: &'a mut Terms,
    slots: Vec<Value>,
    /// What it takes for all that has been read to have a value.
    pub needs: Vec<Formula>,
    /// How many keys have been made.
    pub keys: i64,
    work: usize,
}

/// A formula that has a solution if the condition is false, or has no value, for some values of the variables.
pub(super) fn denial(shapes: &[Shape], cond: &Cond, terms: &mut Terms) -> Found<Formula> {
    terms.shapes = shapes.to_vec();
    let mut reader = Reader { terms, slots: Vec::new(), needs: Vec::new(), keys: 0, work: 0 };
    let (slots, known): (Vec<_>, Vec<_>) =
        shapes.iter().enumerate().map(|(slot, shape)| reader.variable(slot, shape)).unzip();
    reader.slots = slots;
    let (known, holds) = (Formula::all(known), reader.cond(cond)?);
    let fails = Formula::any([!holds, !Formula::all(reader.needs)]).assuming(&known);
    Ok(Formula::all([known, fails]))
}

impl Reader<'_> {
    fn spend(&mut self, work: usize) -> Found<()> {
        self.work += work;
        if self.work > MOST_WORK { Err(Beyond("a formula of this size")) } else { Ok(()) }
    }

    /// Does what the interpreter does only where `known` holds, and returns what that needs.
    fn needing<T>(
        &mut self,
        known: &Formula,
        job: impl FnOnce(&mut Self) -> Found<T>,
    ) -> Found<(T, Formula)> {
        let outer = std::mem::take(&mut self.needs);
        let result = job(self)?;
        Ok((result, Formula::all(std::mem::replace(&mut self.needs, outer)).assuming(known)))
    }

    fn given<T>(&mut self, known: &Formula, job: impl FnOnce(&mut Self) -> Found<T>) -> Found<T> {
        let (result, needs) = self.needing(known, job)?;
        self.needs.push(Formula::any([!known.clone(), needs]));
        Ok(result)
    }

    /// Does a job for each segment of a loop's list, with the element in the loop's slot.
    fn each<T>(
        &mut self,
        (over, list): (&Loop, &Value),
        is_counted: bool,
        mut job: impl FnMut(&mut Self, &Segment) -> Found<T>,
    ) -> Found<Vec<T>> {
        let (outer, mut all) = (self.slots.clone(), Vec::new());
        for segment in list.segments()?.iter().filter(|own| is_counted || own.is_plain()) {
            let segment = self.opened(segment);
            fits(&over.binding, &segment.element).then_some(()).ok_or(MISMATCH)?;
            self.slots.resize(self.slots.len().max(over.var + 1), Value::tuple([]));
            self.slots[over.var] = segment.element.clone();
            let (result, needs) = self.needing(&segment.guard, |own| job(own, &segment))?;
            let fails = self.some(&segment, &!needs);
            self.needs.push(!fails);
            all.push(result);
        }
        self.slots = outer;
        Ok(all)
    }

    /// An expression with a slot in place of each part that is not arithmetic.
    fn arithmetic(&mut self, expr: &Expr, slots: &mut Vec<Polynomial>) -> Found<Expr> {
        // The last bits of a nim-sum are the nim-sum of the last bits.
        if let Expr::Mod(sum, modulus) = expr
            && let (Expr::Apply(ListFunction::Nimsum, list), Expr::Int(power)) =
                (&**sum, &**modulus)
            && power.to_u64().is_some_and(u64::is_power_of_two)
        {
            let (slot, _needs) = (self.slots.len(), self.value(sum)?);
            let bits = Loop::new("x", slot, list[0].clone())
                .collect(Expr::Var(slot) % (**modulus).clone(), Cond::Bool(true));
            return self.arithmetic(&bits.apply(ListFunction::Nimsum), slots);
        }
        let mut of = |expr: &Expr| self.arithmetic(expr, slots).map(Box::new);
        Ok(match expr {
            Expr::Int(_) | Expr::Phi => expr.clone(),
            Expr::Neg(x) => Expr::Neg(of(x)?),
            Expr::Add(x, y) => Expr::Add(of(x)?, of(y)?),
            Expr::Sub(x, y) => Expr::Sub(of(x)?, of(y)?),
            Expr::Mul(x, y) => Expr::Mul(of(x)?, of(y)?),
            Expr::Div(x, y) => Expr::Div(of(x)?, of(y)?),
            Expr::Mod(x, y) => Expr::Mod(of(x)?, of(y)?),
            Expr::Pow(x, y) => Expr::Pow(of(x)?, of(y)?),
            Expr::Call(function, given) if *function != Function::Xor => Expr::Call(
                *function,
                given.iter().map(|own| of(own).map(|own| *own)).collect::<Found<_>>()?,
            ),
            _ => {
                slots.push(self.value(expr)?.number()?.clone());
                Expr::Var(slots.len() - 1)
            }
        })
    }

    /// A condition on numbers, which `make` builds from them.
    fn translated<'e>(
        &mut self,
        given: impl IntoIterator<Item = &'e Expr>,
        make: impl FnOnce(Vec<Expr>) -> Cond,
    ) -> Found<Formula> {
        let mut slots = Vec::new();
        let given =
            given.into_iter().map(|own| self.arithmetic(own, &mut slots)).collect::<Found<_>>()?;
        let found = self.terms.translate(&make(given), &slots)?;
        self.needs.push(found.defined);
        Ok(found.holds)
    }

    fn integer(&mut self, expr: &Expr) -> Found<Polynomial> {
        let mut slots = Vec::new();
        let expr = self.arithmetic(expr, &mut slots)?;
        let mut translator = Translator::new(self.terms, &slots);
        let mut cases = translator.integers(&[&expr])?;
        self.needs.push(translator.defined());
        let last = cases.pop().map_or(Polynomial::default(), |mut own| own.1.swap_remove(0));
        Ok(cases.iter().fold(last, |rest, (when, value)| self.terms.either(when, &value[0], &rest)))
    }

    /// The least and the largest integer between two numbers.
    fn ends(&mut self, low: &Expr, high: &Expr) -> Found<[Polynomial; 2]> {
        Ok([
            self.integer(&Expr::Call(Function::Ceil, vec![low.clone()]))?,
            self.integer(&Expr::Call(Function::Floor, vec![high.clone()]))?,
        ])
    }

    fn join(&mut self, over: &Loop, body: &Expr) -> Found<Value> {
        let list = self.value(&over.list)?;
        let mut is_ordered = matches!(list, Value::List(_, true));
        let all = self.each((over, &list), true, |own, outer| {
            let Value::List(inner, in_order) = own.value(body)? else { return Err(MISMATCH) };
            is_ordered &= in_order && (outer.keys.is_empty() || inner.len() <= 1);
            let mut all = Vec::new();
            for segment in inner {
                let role = match (outer.role, segment.role) {
                    (Role::Both, role) | (role, Role::Both) | (role @ Role::Plain, Role::Plain) => {
                        role
                    }
                    (Role::Counted(x), Role::Counted(y)) => Role::Counted(x * y),
                    (Role::Counted(_), _) | (_, Role::Counted(_)) => continue,
                    _ => Role::Loose,
                };
                let guard = segment.guard.assuming(&outer.guard);
                let span = outer
                    .span
                    .clone()
                    .filter(|_| segment.keys.is_empty() && guard == Formula::truth(true));
                all.push(match outer.keys[..] {
                    [] => Segment { role, ..own.only_if(segment, &outer.guard) },
                    _ => Segment {
                        keys: [&outer.keys[..], &segment.keys].concat(),
                        guard: Formula::all([outer.guard.clone(), guard]),
                        element: segment.element,
                        span,
                        role,
                    },
                });
            }
            Ok(all)
        })?;
        Ok(Value::List(
            all.into_iter().flatten().filter(|own| own.guard != Formula::truth(false)).collect(),
            is_ordered,
        ))
    }

    /// If the first and the last of some lists are a row less a few neighbouring places: those two, as sums see them.
    fn shortened(&mut self, lists: &[Expr]) -> Found<Option<Vec<Segment>>> {
        let [Expr::Apply(ListFunction::Slice, first), .., Expr::Apply(ListFunction::Slice, second)] =
            lists
        else {
            return Ok(None);
        };
        let ([row, a, b], [other, c, d]) = (&first[..], &second[..]) else { return Ok(None) };
        let (list, [low, before], [after, high]) =
            (self.value(row)?, self.ends(a, b)?, self.ends(c, d)?);
        let (one, gap) = (
            Polynomial::constant(1),
            (&after - &before).as_constant().and_then(|own| own.to_i64()),
        );
        let Some(gap) = gap.filter(|own| (1..=SHORT).contains(own) && row == other) else {
            return Ok(None);
        };
        if self.element(&list, &one)?.0 != high {
            return Ok(None);
        }
        // On a ring, the places that are left out may run on into the first ones.
        self.needs.push(Formula::at_least(&(-&low).plus(gap)));
        let mut all: Vec<Segment> = list
            .segments()?
            .iter()
            .filter_map(|own| Some(Segment { role: Role::Counted(own.sign()?), ..own.clone() }))
            .collect();
        let wrapped = (1..gap).map(Polynomial::constant).map(|own| {
            (
                Formula::all([
                    Formula::positive(&(&low - &own)),
                    Formula::at_least(&(&before - &own)),
                ]),
                own,
            )
        });
        for (is_gone, place) in
            (1..gap).map(|own| (Formula::truth(true), before.plus(own))).chain(wrapped)
        {
            let guard = Formula::all([is_gone, between(&one, &place, &high)]);
            all.extend(self.element(&list, &place)?.1.map(|own| Segment {
                guard,
                role: Role::Counted(-1),
                ..Segment::single(own)
            }));
        }
        Ok(Some(all))
    }

    fn apply(&mut self, function: ListFunction, given: &[Expr]) -> Found<Value> {
        use ListFunction as F;
        match (function, given) {
            (F::Interval, [low, high]) => {
                let [low, high] = self.ends(low, high)?;
                return Ok(
                    match (&high - &low)
                        .as_constant()
                        .and_then(|own| own.to_i64())
                        .filter(|own| *own < SHORT)
                    {
                        Some(last) => {
                            Value::tuple((0..=last).map(|own| Value::Number(low.plus(own))))
                        }
                        None => Value::List(vec![self.interval(&low, &high)], true),
                    },
                );
            }
            (F::Slice, [list, low, high]) => {
                let (list, [low, high]) = (self.value(list)?, self.ends(low, high)?);
                return self.slice(&list, &low, &high);
            }
            _ => {}
        }
        let (values, one) = (
            given.iter().map(|own| self.value(own)).collect::<Found<Vec<_>>>()?,
            Polynomial::constant(1),
        );
        Ok(match (function, &values[..]) {
            (F::List, _) => Value::tuple(values),
            (F::Concat, _) => {
                let counted = self.shortened(given)?;
                let (slices, mut all) =
                    (counted.as_ref().map(|_| [0, values.len() - 1]), counted.unwrap_or_default());
                for (at, value) in values.iter().enumerate() {
                    let is_slice = slices.is_some_and(|own| own.contains(&at));
                    let own = value.segments()?.iter().filter(|own| !is_slice || own.is_plain());
                    all.extend(own.map(|own| Segment {
                        role: if is_slice { Role::Plain } else { own.role },
                        ..own.clone()
                    }));
                }
                Value::List(all, values.iter().all(|own| matches!(own, Value::List(_, true))))
            }
            (F::Element, [list, place]) => {
                let (length, element) = self.element(list, place.number()?)?;
                self.needs.push(between(&one, place.number()?, &length));
                element.unwrap_or(Value::Number(one))
            }
            (F::Sorted | F::Reversed, [list]) => Value::List(list.segments()?.to_vec(), false),
            (F::Distinct, [list]) => self.distinct(list)?,
            (F::Divisors, [number]) => {
                let all = self.interval(&one, number.number()?);
                self.needs.push(Formula::at_least(number.number()?));
                let quotient = self
                    .terms
                    .apply(Symbol::Quotient, vec![number.number()?.clone(), all.key().remove(0)]);
                let divides = Formula::zero(&(number.number()? - &(&quotient * &all.key()[0])));
                Value::List(
                    vec![Segment {
                        guard: Formula::all([all.guard.clone(), divides]),
                        span: None,
                        ..all
                    }],
                    true,
                )
            }
            (F::Len, [list]) => {
                Value::Number(self.sum(list, &|_| Ok((Formula::truth(true), one.clone())))?)
            }
            (F::Sum, [list]) => Value::Number(
                self.sum(list, &|own| Ok((Formula::truth(true), own.element.number()?.clone())))?,
            ),
            (F::Count, [list, wanted]) => Value::Number(self.count(list, wanted)?),
            (F::Nimsum, [list]) => Value::Number(self.nimsum(list)?),
            (F::Max | F::Min, [list]) => {
                Value::Number(self.extreme(list, if function == F::Max { 1 } else { -1 })?)
            }
            _ => {
                return Err(Beyond(
                    "a function of lists other than sums, counts, nim-sums, extremes and places",
                ));
            }
        })
    }

    fn value(&mut self, expr: &Expr) -> Found<Value> {
        self.spend(1)?;
        if let Some([list, gone]) = as_without(expr) {
            let (list, gone) = (self.value(list)?, self.value(gone)?);
            return self.without(&list, &gone);
        }
        Ok(match expr {
            Expr::Var(slot) => self.slots.get(*slot).ok_or(MISMATCH)?.clone(),
            Expr::If(test, yes, no) => match self.cond(test)? {
                test if test == Formula::truth(true) => self.value(yes)?,
                test if test == Formula::truth(false) => self.value(no)?,
                test => {
                    let (yes, no) = (
                        self.given(&test, |own| own.value(yes))?,
                        self.given(&!test.clone(), |own| own.value(no))?,
                    );
                    self.either(&test, &yes, &no)?
                }
            },
            Expr::Apply(function, given) => self.apply(*function, given)?,
            Expr::Join(over, body) => self.join(over, body)?,
            Expr::Call(Function::Xor, given) => {
                let given = given.iter().map(|own| self.integer(own)).collect::<Found<Vec<_>>>()?;
                self.needs.extend(given.iter().map(Formula::at_least));
                Value::Number(self.terms.apply(Symbol::Xor, given))
            }
            _ => Value::Number(self.integer(expr)?),
        })
    }

    /// The conjunction, in which each part is evaluated only if those before it hold.
    fn in_turn(&mut self, parts: &[Cond], is_negated: bool) -> Found<Formula> {
        let Some((first, others)) = parts.split_first() else { return Ok(Formula::truth(true)) };
        let first = self.cond(first).map(|own| if is_negated { !own } else { own })?;
        let others = if first == Formula::truth(false) {
            first.clone()
        } else {
            self.given(&first, |own| own.in_turn(others, is_negated))?
        };
        Ok(Formula::all([first.clone(), others.assuming(&first)]))
    }

    fn over(&mut self, is_all: bool, over: &Loop, body: &Cond) -> Found<Formula> {
        let list = self.value(&over.list)?;
        let some = self.each((over, &list), false, |own, segment| {
            let holds = own.cond(body)?;
            Ok(own.some(segment, &if is_all { !holds } else { holds }))
        })?;
        Ok(if is_all { !Formula::any(some) } else { Formula::any(some) })
    }

    fn compare(&mut self, how: Comparison, first: &Value, second: &Value) -> Found<Formula> {
        if let Some((these, those)) =
            first.numbers().zip(second.numbers()).filter(|_| first.is_tuple() == second.is_tuple())
        {
            let tie = Formula::truth(how.accepts(these.len().cmp(&those.len())));
            return Ok(these.iter().zip(&those).rev().fold(tie, |later, (x, y)| {
                let strict =
                    [(y - x, std::cmp::Ordering::Less), (x - y, std::cmp::Ordering::Greater)]
                        .into_iter()
                        .filter(|own| how.accepts(own.1));
                Formula::any(
                    strict
                        .map(|own| Formula::positive(&own.0))
                        .chain([Formula::all([Formula::zero(&(x - y)), later])]),
                )
            }));
        }
        let (list, items) = second
            .items()
            .map(|own| (first, own))
            .or(first.items().map(|own| (second, own)))
            .ok_or(Beyond("a comparison of lists"))?;
        let length = self.sum(list, &|_| Ok((Formula::truth(true), Polynomial::constant(1))))?;
        let mut parts = vec![Formula::zero(&length.plus(-(items.len() as i64)))];
        for (place, item) in (1..).zip(&items) {
            parts.push(match items.len() {
                1 => self.member(list, item)?,
                _ => self
                    .element(list, &Polynomial::constant(place))?
                    .1
                    .map_or(Ok(Formula::truth(false)), |own| Reader::same(&own, item))?,
            });
        }
        match how {
            Comparison::Eq => Ok(Formula::all(parts)),
            Comparison::Ne => Ok(!Formula::all(parts)),
            _ => Err(Beyond("the order of two lists")),
        }
    }

    fn cond(&mut self, cond: &Cond) -> Found<Formula> {
        let formula = match cond {
            Cond::Bool(value) => Formula::truth(*value),
            Cond::Not(inner) => !self.cond(inner)?,
            Cond::And(parts) => self.in_turn(parts, false)?,
            Cond::Or(parts) => !self.in_turn(parts, true)?,
            Cond::Compare(
                how @ (Comparison::Eq | Comparison::Ne),
                Expr::Mul(x, y),
                Expr::Int(value),
            ) if is_small_product(x, y, value) => {
                let (factors, value) =
                    ([self.integer(x)?, self.integer(y)?], value.to_i64().unwrap_or(1));
                let pair = |own: i64| {
                    Formula::equal(&factors, &[own, value / own].map(Polynomial::constant))
                };
                let holds = Formula::any(
                    (-value..=value).filter(|&own| own != 0 && value % own == 0).map(pair),
                );
                if *how == Comparison::Eq { holds } else { !holds }
            }
            Cond::Compare(how, x, y) => {
                self.translated([x, y], |mut own| own.remove(0).is(*how, own.remove(0)))?
            }
            Cond::Test(predicate, given) => {
                self.translated(given, |own| Cond::Test(*predicate, own))?
            }
            Cond::In(value, range) => {
                self.translated(range.exprs().into_iter().chain([value]), |mut own| {
                    let mut range = range.clone();
                    range.exprs_mut().into_iter().for_each(|end| *end = own.remove(0));
                    Cond::In(own.remove(0), range)
                })?
            }
            Cond::If(test, yes, no) => {
                let test = self.cond(test)?;
                let (yes, no) = (
                    self.given(&test, |own| own.cond(yes))?,
                    self.given(&!test.clone(), |own| own.cond(no))?,
                );
                test.choose(yes, no)
            }
            Cond::Exists(binder, body) | Cond::Forall(binder, body) => {
                let list = match &binder.range {
                    Range::Interval(low, high) => Expr::interval(low.clone(), high.clone()),
                    Range::Set(all) => Expr::list(all.clone()),
                    Range::From(_) => return Err(Beyond("a quantifier without an upper bound")),
                };
                self.over(matches!(cond, Cond::Forall(..)), &Loop::new("", binder.var, list), body)?
            }
            Cond::Over(is_all, over, body) => self.over(*is_all, over, body)?,
            Cond::Holds(predicate, given) => match (
                predicate,
                &given.iter().map(|own| self.value(own)).collect::<Found<Vec<_>>>()?[..],
            ) {
                (ListPredicate::Member, [wanted, list]) => self.member(list, wanted)?,
                (ListPredicate::Compare(how), [first, second]) => {
                    self.compare(*how, first, second)?
                }
                _ => return Err(Beyond("paths in a graph")),
            },
            Cond::Occurs(_) => return Err(Beyond("a pattern")),
        };
        self.spend(formula.size() / 8)?;
        Ok(formula)
    }
}

/// Whether `x * y == value` is best read as a list of the pairs of factors, as for a knight's move.
fn is_small_product(x: &Expr, y: &Expr, value: &num_bigint::BigInt) -> bool {
    let is_whole = |own: &Expr| {
        let mut found = !matches!(own, Expr::Int(_));
        own.visit(&mut |part| {
            found &= !matches!(
                part,
                lastmove_rules::Part::Expr(
                    Expr::Div(..) | Expr::Phi | Expr::Call(Function::Sqrt, _)
                )
            )
        });
        found
    };
    is_whole(x) && is_whole(y) && value.to_i64().is_some_and(|own| (1..=12).contains(&own))
}

/// Whether a tuple of names takes an element apart.
fn fits(binding: &Binding, element: &Value) -> bool {
    let Binding::Tuple(names) = binding else { return true };
    element.items().is_some_and(|items| {
        items.len() == names.len() && names.iter().zip(items).all(|own| fits(own.0, own.1))
    })
}
