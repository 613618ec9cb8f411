//! Lists whose lengths and elements are terms.

use lastmove_rules::{Collection, Shape};

use super::Found;
use super::read::Reader;
use crate::families::{Renaming, in_range};
use crate::{Beyond, Field, Formula, Polynomial, Symbol};

pub(super) const ORDER: Beyond = Beyond("a place in a list that has no fixed order");
pub(super) const MISMATCH: Beyond = Beyond("a list where a number belongs, or the reverse");

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(Polynomial),
    /// The flag says that the segments are in the order of the elements.
    List(Vec<Segment>, bool),
}

/// A list is told twice where that helps: sums see a removed element as a negative one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Both,
    /// For all but sums and nim-sums.
    Plain,
    /// The same, but it may repeat an element that the list has only once.
    Loose,
    /// For sums and nim-sums, with this sign.
    Counted(i64),
}

/// An element for each key that meets a guard. Finitely many do.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Segment {
    /// Atoms that stand for nothing else. Without any, there is one element or none.
    pub keys: Vec<u32>,
    pub guard: Formula,
    pub element: Value,
    /// If the one key runs upwards through an interval: the first, and how many there are.
    pub span: Option<[Polynomial; 2]>,
    pub role: Role,
}

impl Segment {
    pub fn single(element: Value) -> Segment {
        Segment {
            keys: Vec::new(),
            guard: Formula::truth(true),
            element,
            span: None,
            role: Role::Both,
        }
    }

    pub fn key(&self) -> Vec<Polynomial> {
        self.keys.iter().copied().map(Polynomial::atom).collect()
    }

    pub fn is_plain(&self) -> bool {
        !matches!(self.role, Role::Counted(_))
    }

    /// Its sign in a sum, if it counts there.
    pub fn sign(&self) -> Option<i64> {
        match self.role {
            Role::Both => Some(1),
            Role::Plain | Role::Loose => None,
            Role::Counted(sign) => Some(sign),
        }
    }

    /// Whether each element is its own key.
    pub fn is_by_value(&self) -> bool {
        !self.keys.is_empty() && self.element.numbers() == Some(self.key())
    }
}

impl Value {
    pub fn tuple(members: impl IntoIterator<Item = Value>) -> Value {
        Value::List(members.into_iter().map(Segment::single).collect(), true)
    }

    /// One number, or a tuple of them.
    pub fn element(mut numbers: Vec<Polynomial>, is_tuple: bool) -> Value {
        if is_tuple {
            Value::tuple(numbers.into_iter().map(Value::Number))
        } else {
            Value::Number(numbers.swap_remove(0))
        }
    }

    pub fn number(&self) -> Found<&Polynomial> {
        if let Value::Number(number) = self { Ok(number) } else { Err(MISMATCH) }
    }

    pub fn segments(&self) -> Found<&[Segment]> {
        if let Value::List(segments, _) = self { Ok(segments) } else { Err(MISMATCH) }
    }

    /// The elements of a list that is written out.
    pub fn items(&self) -> Option<Vec<&Value>> {
        let Value::List(segments, true) = self else { return None };
        segments
            .iter()
            .map(|own| {
                (own.keys.is_empty() && own.guard == Formula::truth(true) && own.role == Role::Both)
                    .then_some(&own.element)
            })
            .collect()
    }

    /// The number, or the members of a tuple of numbers.
    pub fn numbers(&self) -> Option<Vec<Polynomial>> {
        self.items()
            .unwrap_or(vec![self])
            .into_iter()
            .map(|own| own.number().ok().cloned())
            .collect()
    }

    pub fn is_tuple(&self) -> bool {
        matches!(self, Value::List(..))
    }
}

pub(super) fn between(low: &Polynomial, value: &Polynomial, high: &Polynomial) -> Formula {
    Formula::all([Formula::at_least(&(value - low)), Formula::at_least(&(high - value))])
}

impl Reader<'_> {
    /// An atom that nothing speaks of yet.
    pub fn fresh(&mut self) -> u32 {
        self.keys += 1;
        self.terms
            .apply(Symbol::Bound, vec![Polynomial::constant(-self.keys)])
            .as_atom()
            .unwrap_or_default()
    }

    /// What a variable holds, and what is known of it.
    pub fn variable(&mut self, slot: usize, shape: &Shape) -> (Value, Formula) {
        let (width, is_tuple) = (shape.arity.unwrap_or(1), shape.arity.is_some());
        let count =
            shape.collection.map_or(0, |own| if own == Collection::Set { width } else { 1 });
        let keys: Vec<u32> = (0..count).map(|_| self.fresh()).collect();
        let key: Vec<Polynomial> = keys.iter().copied().map(Polynomial::atom).collect();
        let numbers: Vec<Polynomial> = match shape.collection {
            Some(Collection::Set) => key.clone(),
            None if !is_tuple => vec![self.terms.variable(slot)],
            _ => (0..width)
                .map(|member| {
                    self.terms.apply(Symbol::Read(slot, Field::Member(member)), key.clone())
                })
                .collect(),
        };
        let fits = Formula::all(numbers.iter().map(|own| in_range(shape, own)));
        let element = Value::element(numbers, is_tuple);
        let Some(collection) = shape.collection else { return (element, fits) };
        if !collection.is_ordered() {
            let has =
                Formula::positive(&self.terms.apply(Symbol::Read(slot, Field::Has), key.clone()));
            let guard = Formula::all([has, fits]);
            return (
                Value::List(vec![Segment { keys, guard, ..Segment::single(element) }], false),
                Formula::truth(true),
            );
        }
        let (one, length) = (
            Polynomial::constant(1),
            self.terms.apply(Symbol::Read(slot, Field::Length), Vec::new()),
        );
        let guard = between(&one, &key[0], &length);
        // As a sum, the length can be compared with others term by term.
        let places = self.terms.lift(&keys, &guard, &one);
        let known = Formula::all([
            Formula::at_least(&length),
            Formula::zero(&(&length - &self.terms.fold(&places, crate::Fold::Sum))),
        ]);
        (
            Value::List(
                vec![Segment {
                    keys,
                    guard,
                    span: Some([one, length]),
                    ..Segment::single(element)
                }],
                true,
            ),
            known,
        )
    }

    pub fn renamed(&mut self, value: &Value, renaming: &mut Renaming) -> Value {
        match value {
            Value::Number(number) => Value::Number(self.terms.renamed(number, renaming)),
            Value::List(all, is_ordered) => Value::List(
                all.iter().map(|own| self.segment_with(own, renaming)).collect(),
                *is_ordered,
            ),
        }
    }

    fn segment_with(&mut self, segment: &Segment, renaming: &mut Renaming) -> Segment {
        let (guard, element) = (
            self.terms.renamed_in(&segment.guard, renaming),
            self.renamed(&segment.element, renaming),
        );
        let span = segment
            .span
            .as_ref()
            .map(|both| both.each_ref().map(|own| self.terms.renamed(own, renaming)));
        Segment { guard, element, span, keys: segment.keys.clone(), role: segment.role }
    }

    /// The guard and the element at a key.
    pub fn at(&mut self, segment: &Segment, key: &[Polynomial]) -> Segment {
        let mut renaming = segment.keys.iter().copied().zip(key.iter().cloned()).collect();
        Segment { keys: Vec::new(), ..self.segment_with(segment, &mut renaming) }
    }

    /// The same segment with keys of its own, for a loop that may lie inside another over it.
    pub fn opened(&mut self, segment: &Segment) -> Segment {
        let keys: Vec<u32> = segment.keys.iter().map(|_| self.fresh()).collect();
        Segment {
            keys: keys.clone(),
            ..self.at(segment, &keys.iter().copied().map(Polynomial::atom).collect::<Vec<_>>())
        }
    }

    /// The segment where `test` holds, which is not about its keys, and elsewhere nothing.
    pub fn only_if(&mut self, segment: Segment, test: &Formula) -> Segment {
        let span = segment
            .span
            .map(|[first, count]| [first, self.terms.either(test, &count, &Polynomial::default())]);
        Segment { guard: Formula::all([test.clone(), segment.guard]), span, ..segment }
    }

    pub fn either(&mut self, test: &Formula, yes: &Value, no: &Value) -> Found<Value> {
        Ok(match (yes, no, yes.items().zip(no.items())) {
            (Value::Number(yes), Value::Number(no), _) => {
                Value::Number(self.terms.either(test, yes, no))
            }
            (_, _, Some((yes, no))) if yes.len() == no.len() => Value::tuple(
                yes.into_iter()
                    .zip(no)
                    .map(|own| self.either(test, own.0, own.1))
                    .collect::<Found<Vec<_>>>()?,
            ),
            (Value::List(yes, first), Value::List(no, second), _) => {
                let all = yes
                    .iter()
                    .map(|own| (own, test.clone()))
                    .chain(no.iter().map(|own| (own, !test.clone())));
                Value::List(
                    all.map(|own| self.only_if(own.0.clone(), &own.1))
                        .filter(|own| own.guard != Formula::truth(false))
                        .collect(),
                    *first && *second,
                )
            }
            _ => return Err(MISMATCH),
        })
    }

    /// `[low..high]`.
    pub fn interval(&mut self, low: &Polynomial, high: &Polynomial) -> Segment {
        let (key, count) = (self.fresh(), (high - low).plus(1));
        let count = self.terms.either(&Formula::at_least(&count), &count, &Polynomial::default());
        let (guard, element) =
            (between(low, &Polynomial::atom(key), high), Value::Number(Polynomial::atom(key)));
        Segment {
            keys: vec![key],
            guard,
            span: Some([low.clone(), count]),
            ..Segment::single(element)
        }
    }

    /// The length of a list that has a fixed order, and its element at a place if it has any.
    pub fn element(
        &mut self,
        list: &Value,
        place: &Polynomial,
    ) -> Found<(Polynomial, Option<Value>)> {
        let Value::List(segments, true) = list else { return Err(ORDER) };
        let (mut length, mut found) = (Polynomial::default(), None);
        for segment in segments.iter().filter(|own| own.is_plain()) {
            let (element, count) = match (&segment.span, &segment.keys[..]) {
                (Some([first, count]), _) => (
                    self.at(segment, &[&(place - &length) + &first.plus(-1)]).element,
                    count.clone(),
                ),
                (None, []) => (
                    segment.element.clone(),
                    self.terms.either(
                        &segment.guard,
                        &Polynomial::constant(1),
                        &Polynomial::default(),
                    ),
                ),
                _ => return Err(ORDER),
            };
            found = Some(found.map_or(Ok(element.clone()), |earlier| {
                self.either(&Formula::positive(&(place - &length)), &element, &earlier)
            })?);
            length = &length + &count;
        }
        Ok((length, found))
    }

    /// `list[low..high]`.
    pub fn slice(&mut self, list: &Value, low: &Polynomial, high: &Polynomial) -> Found<Value> {
        let (key, one) = (self.fresh(), Polynomial::constant(1));
        let (length, Some(element)) = self.element(list, &Polynomial::atom(key))? else {
            return Ok(Value::tuple([]));
        };
        let guard = Formula::all([
            between(&one, &Polynomial::atom(key), &length),
            between(low, &Polynomial::atom(key), high),
        ]);
        let (first, last) = (
            self.terms.either(&Formula::positive(low), low, &one),
            self.terms.either(&Formula::at_least(&(&length - high)), high, &length),
        );
        Ok(Value::List(
            vec![Segment { keys: vec![key], guard, element, ..self.interval(&first, &last) }],
            true,
        ))
    }
}
