//! Quantifiers and folds of lists whose lengths and elements are terms.

use std::collections::{HashMap, HashSet};

use super::Found;
use super::read::Reader;
use super::values::{MISMATCH, Role, Segment, Value};
use crate::families::Renaming;
use crate::{Beyond, Fold, Formula, Polynomial, Symbol};

impl Reader<'_> {
    /// That some key meets a guard, and one with the largest value among those.
    fn best(
        &mut self,
        keys: &[u32],
        guard: Formula,
        value: &Polynomial,
    ) -> (Formula, Vec<Polynomial>) {
        if keys.is_empty() || guard == Formula::truth(false) {
            return (guard, vec![Polynomial::default(); keys.len()]);
        }
        let family = self.terms.lift(keys, &guard, value);
        (Formula::positive(&self.terms.fold(&family, Fold::Some)), self.terms.key(&family))
    }

    /// That `test` holds at some key of a segment.
    pub fn some(&mut self, segment: &Segment, test: &Formula) -> Formula {
        self.best(
            &segment.keys,
            Formula::all([segment.guard.clone(), test.assuming(&segment.guard)]),
            &Polynomial::default(),
        )
        .0
    }

    /// That two elements are equal.
    pub fn same(first: &Value, second: &Value) -> Found<Formula> {
        let (these, those) = first
            .numbers()
            .zip(second.numbers())
            .filter(|_| first.is_tuple() == second.is_tuple())
            .ok_or(MISMATCH)?;
        (these.len() == those.len())
            .then(|| Formula::equal(&these, &those))
            .ok_or(Beyond("tuples of different lengths"))
    }

    /// That a segment has an element, and a key at which it does.
    fn find(&mut self, segment: &Segment, wanted: &Value) -> Found<(Formula, Vec<Polynomial>)> {
        let segment = &self.opened(segment);
        let is_it = Reader::same(&segment.element, wanted)?;
        Ok(
            match wanted
                .numbers()
                .filter(|own| segment.is_by_value() && own.len() == segment.keys.len())
            {
                Some(key) => (self.at(segment, &key).guard, key),
                None => self.best(
                    &segment.keys,
                    Formula::all([segment.guard.clone(), is_it]),
                    &Polynomial::default(),
                ),
            },
        )
    }

    pub fn member(&mut self, list: &Value, wanted: &Value) -> Found<Formula> {
        let each = list
            .segments()?
            .iter()
            .filter(|own| own.is_plain())
            .map(|own| Ok(self.find(own, wanted)?.0));
        each.collect::<Found<Vec<_>>>().map(Formula::any)
    }

    /// The list less one element that it must have.
    pub fn without(&mut self, list: &Value, gone: &Value) -> Found<Value> {
        if list.segments()?.iter().any(|own| own.role == Role::Loose) {
            // Only the segments that sums see have each element as often as the list does.
            let exact = |own: &Segment| {
                (own.sign() == Some(1)).then(|| Segment { role: Role::Both, ..own.clone() })
            };
            let all = list
                .segments()?
                .iter()
                .filter(|own| own.sign().is_some())
                .map(exact)
                .collect::<Option<_>>();
            return self.without(
                &Value::List(all.ok_or(Beyond("a list that is built in this way"))?, false),
                gone,
            );
        }
        let (mut all, mut found) = (
            vec![Segment { role: Role::Counted(-1), ..Segment::single(gone.clone()) }],
            Formula::truth(false),
        );
        for segment in list.segments()? {
            all.extend(
                segment.sign().map(|sign| Segment { role: Role::Counted(sign), ..segment.clone() }),
            );
            if segment.is_plain() {
                let (has, key) = self.find(segment, gone)?;
                let is_last = list
                    .segments()?
                    .iter()
                    .rfind(|own| own.is_plain())
                    .is_some_and(|own| std::ptr::eq(own, segment));
                // What no earlier segment has, the last does.
                let is_gone = Formula::all([
                    !found.clone(),
                    if is_last { Formula::truth(true) } else { has.clone() },
                    Formula::equal(&segment.key(), &key),
                ]);
                all.push(Segment {
                    guard: Formula::all([segment.guard.clone(), !is_gone]),
                    span: None,
                    role: Role::Plain,
                    ..segment.clone()
                });
                found = Formula::any([found, has]);
            }
        }
        self.needs.push(found);
        Ok(Value::List(all, false))
    }

    pub fn distinct(&mut self, list: &Value) -> Found<Value> {
        let plain = list.segments()?.iter().filter(|own| own.is_plain());
        let mut all: Vec<Segment> =
            plain.map(|own| Segment { role: Role::Loose, span: None, ..own.clone() }).collect();
        match &all[..] {
            [] => {}
            [only] if only.is_by_value() || only.keys.is_empty() => {
                return Ok(Value::List(list.segments()?.to_vec(), false));
            }
            [first, ..] => {
                let keys: Vec<u32> = first
                    .element
                    .numbers()
                    .filter(|own| !own.is_empty())
                    .ok_or(MISMATCH)?
                    .iter()
                    .map(|_| self.fresh())
                    .collect();
                let element = Value::element(
                    keys.iter().copied().map(Polynomial::atom).collect(),
                    first.element.is_tuple(),
                );
                all.push(Segment {
                    keys,
                    guard: self.member(list, &element)?,
                    element,
                    span: None,
                    role: Role::Counted(1),
                });
            }
        }
        Ok(Value::List(all, false))
    }

    /// The part of a value that has a key in it, and the rest.
    fn parted(&self, segment: &Segment, value: &Polynomial) -> [Polynomial; 2] {
        let known = &mut HashMap::new();
        let is_open = |own: &(&Vec<u32>, _)| {
            own.0.iter().any(|&atom| self.terms.mentions(atom, &segment.keys, known))
        };
        let open =
            Polynomial::of(value.terms().filter(is_open).map(|own| (own.0.clone(), own.1.clone())));
        [open.clone(), value - &open]
    }

    /// A segment and a value that are the given ones but for a few keys, and for each of those the
    /// true term and the one in its place. So a sum over a row with a changed place is the old sum, corrected.
    fn regular(
        &mut self,
        segment: &Segment,
        value: &Polynomial,
    ) -> (Segment, Polynomial, Vec<[Polynomial; 2]>) {
        let (mut renaming, mut places, zero) = (Renaming::new(), Vec::new(), Polynomial::default());
        let mut waiting: Vec<u32> = segment
            .guard
            .polynomials()
            .into_iter()
            .chain([value])
            .flat_map(Polynomial::atoms)
            .collect();
        let mut seen = HashSet::new();
        while let (Some(atom), &[key]) = (waiting.pop(), &segment.keys[..]) {
            match seen.insert(atom).then(|| self.terms.only_at(atom, key)) {
                Some(Some(place)) => {
                    renaming.insert(atom, zero.clone());
                    places.extend((!places.contains(&place)).then_some(place));
                }
                Some(None) => {
                    waiting.extend(self.terms.atom(atom).given.iter().flat_map(Polynomial::atoms))
                }
                None => {}
            }
        }
        let (guard, plain) = (
            self.terms.renamed_in(&segment.guard, &mut renaming),
            self.terms.renamed(value, &mut renaming),
        );
        let regular = Segment {
            span: segment.span.clone().filter(|_| guard == segment.guard),
            guard,
            ..segment.clone()
        };
        let mut corrections = Vec::new();
        for (at, place) in places.iter().enumerate() {
            let is_new =
                Formula::all(places[..at].iter().map(|own| !Formula::zero(&(own - place))));
            corrections.push([(segment, value), (&regular, &plain)].map(|(segment, value)| {
                let there = self.at(
                    &Segment { element: Value::Number(value.clone()), ..segment.clone() },
                    std::slice::from_ref(place),
                );
                self.terms.either(
                    &Formula::all([is_new.clone(), there.guard]),
                    there.element.number().unwrap_or(&zero),
                    &zero,
                )
            }));
        }
        (regular, plain, corrections)
    }

    /// The sum of a value over the keys of a segment.
    fn total(&mut self, segment: &Segment, value: &Polynomial) -> Polynomial {
        let ([open, closed], zero) = (self.parted(segment, value), Polynomial::default());
        let is_remainder =
            open.atoms().any(|atom| self.terms.atom(atom).symbol == Symbol::Quotient);
        let mut sum = |value: &Polynomial| {
            let family = self.terms.lift(&segment.keys, &segment.guard, value);
            self.terms.fold(&family, Fold::Sum)
        };
        match &segment.span {
            _ if segment.keys.is_empty() => self.terms.either(&segment.guard, value, &zero),
            _ if is_remainder || closed == zero && open != zero => sum(value),
            // A product of the length with a term would be harder to reason about.
            None if closed.as_constant().is_none() && open != zero => sum(value),
            span => {
                let count = span
                    .as_ref()
                    .map_or_else(|| sum(&Polynomial::constant(1)), |own| own[1].clone());
                &(&count * &closed) + &if open == zero { zero } else { sum(&open) }
            }
        }
    }

    /// The sum of what `term` makes of each segment.
    pub fn sum(
        &mut self,
        list: &Value,
        term: &dyn Fn(&Segment) -> Found<(Formula, Polynomial)>,
    ) -> Found<Polynomial> {
        let mut sum = Polynomial::default();
        for (segment, sign) in list.segments()?.iter().filter_map(|own| Some((own, own.sign()?))) {
            let segment = self.opened(segment);
            let (filter, value) = term(&segment)?;
            let is_closed = filter
                .polynomials()
                .into_iter()
                .all(|own| self.parted(&segment, own)[0] == Polynomial::default());
            let segment = match is_closed {
                true => self.only_if(segment, &filter),
                false => Segment {
                    guard: Formula::all([segment.guard.clone(), filter]),
                    span: None,
                    ..segment
                },
            };
            let (segment, value, corrections) = self.regular(&segment, &value);
            sum = &sum
                + &corrections
                    .iter()
                    .fold(self.total(&segment, &value), |total, [own, plain]| {
                        &(&total + own) - plain
                    })
                    .times(sign);
        }
        Ok(sum)
    }

    pub fn count(&mut self, list: &Value, wanted: &Value) -> Found<Polynomial> {
        let (by_value, others): (Vec<Segment>, _) =
            list.segments()?.iter().cloned().partition(Segment::is_by_value);
        // With letters in place of what is wanted, all counts in one list are of one family.
        let (mut renaming, mut numbers) =
            (Renaming::new(), wanted.numbers().filter(|own| !own.is_empty()).ok_or(MISMATCH)?);
        for number in numbers.iter_mut().filter(|own| own.as_constant().is_none()) {
            let letter = self.fresh();
            renaming.insert(letter, std::mem::replace(number, Polynomial::atom(letter)));
        }
        let letters = Value::element(numbers, wanted.is_tuple());
        let count = self.sum(&Value::List(others, false), &|own| {
            Ok((Reader::same(&own.element, &letters)?, Polynomial::constant(1)))
        })?;
        let mut count = self.terms.renamed(&count, &mut renaming);
        for (segment, sign) in by_value.iter().filter_map(|own| Some((own, own.sign()?))) {
            let has = self.find(segment, wanted)?.0;
            count = &count
                + &self.terms.either(&has, &Polynomial::constant(sign), &Polynomial::default());
        }
        Ok(count)
    }

    pub fn nimsum(&mut self, list: &Value) -> Found<Polynomial> {
        let (mut terms, zero) = (Vec::new(), Polynomial::default());
        for segment in list.segments()? {
            let value = segment.element.number()?;
            if segment.is_plain() {
                let is_negative = self.some(segment, &!Formula::at_least(value));
                self.needs.push(!is_negative);
            }
            if segment.sign().is_none() {
                continue;
            }
            let (segment, value, corrections) = &self.regular(segment, value);
            terms.extend(corrections.concat());
            terms.push(match &segment.span {
                _ if segment.keys.is_empty() => self.terms.either(&segment.guard, value, &zero),
                Some([_, count]) if self.parted(segment, value)[0] == zero => {
                    let half = self
                        .terms
                        .apply(Symbol::Quotient, vec![count.clone(), Polynomial::constant(2)]);
                    self.terms.either(&Formula::positive(&(count - &half.times(2))), value, &zero)
                }
                _ => {
                    let family = self.terms.lift(&segment.keys, &segment.guard, value);
                    self.terms.fold(&family, Fold::Nimsum)
                }
            });
        }
        Ok(self.terms.apply(Symbol::Xor, terms))
    }

    /// The largest element, or with the sign -1 the least; 0 if there is none.
    pub fn extreme(&mut self, list: &Value, sign: i64) -> Found<Polynomial> {
        let (mut found, mut best) = (Formula::truth(false), Polynomial::default());
        for segment in list.segments()?.iter().filter(|own| own.is_plain()) {
            let value =
                segment.element.number().map_err(|_| Beyond("the largest of some tuples"))?;
            let (has, key) = self.best(&segment.keys, segment.guard.clone(), &value.times(sign));
            let own = self.at(segment, &key).element.number()?.clone();
            let is_better = Formula::all([
                has.clone(),
                Formula::any([!found.clone(), Formula::positive(&(&own - &best).times(sign))]),
            ]);
            (found, best) =
                (Formula::any([found, has]), self.terms.either(&is_better, &own, &best));
        }
        Ok(best)
    }
}
