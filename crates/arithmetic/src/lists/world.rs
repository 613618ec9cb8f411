//! What a solution says of lists, as tables, and the values of a family's formulas in those.

use std::cell::Cell;
use std::collections::BTreeMap;

use lastmove_terms::{Atom, Fold, Formula, Place, Polynomial, Symbol, Terms};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::model::Model;

/// A symbol at some numbers, and its value there.
pub(super) type Entry = ((Symbol, Vec<i64>), i64);

/// An atom of a fold, with the values of its parameters.
pub(super) struct Folded {
    pub atom: u32,
    pub family: usize,
    pub fold: Fold,
    pub parameters: Vec<i64>,
    pub value: i64,
}

/// Where a family's formula is evaluated.
#[derive(Clone, Copy)]
pub(super) struct Point<'a> {
    pub parameters: &'a [i64],
    pub key: &'a [i64],
    /// What is supposed of a key that the solution does not speak of.
    pub supposed: &'a [Entry],
}

pub(super) struct World<'a> {
    pub terms: &'a Terms,
    pub model: &'a Model,
    /// The atoms of the case, each with its generation.
    pub atoms: &'a BTreeMap<u32, u32>,
    /// The value of each function that is not computed, and the atom that gives it.
    pub table: FxHashMap<(Symbol, Vec<i64>), (i64, u32)>,
    pub folds: Vec<Folded>,
    pub work: Cell<usize>,
}

impl<'a> World<'a> {
    /// Also gives the pairs of atoms that have equal arguments and different values.
    pub fn new(
        terms: &'a Terms,
        model: &'a Model,
        atoms: &'a BTreeMap<u32, u32>,
    ) -> (World<'a>, Vec<(u32, u32)>) {
        let mut world = World {
            terms,
            model,
            atoms,
            table: FxHashMap::default(),
            folds: Vec::new(),
            work: Cell::new(40 * atoms.len()),
        };
        let mut conflicts = Vec::new();
        for &atom in atoms.keys() {
            let symbol @ (Symbol::Read(..) | Symbol::Fold(..)) = &terms.atom(atom).symbol else {
                continue;
            };
            let Some((given, value)) =
                model.arguments(terms, atom).zip(model.monomial(terms, &[atom]))
            else {
                continue;
            };
            let value = if symbol.is_predicate() { value.clamp(0, 1) } else { value };
            let &mut (first, other) =
                world.table.entry((symbol.clone(), given.clone())).or_insert((value, atom));
            if first != value && !matches!(symbol, Symbol::Fold(_, Fold::Term)) {
                conflicts.push((other, atom));
            }
            if let Symbol::Fold(family, fold) = *symbol {
                world.folds.push(Folded { atom, family, fold, parameters: given, value });
            }
        }
        (world, conflicts)
    }

    /// How many lemmas lie between some terms and the formula.
    pub fn generation<'p>(&self, all: impl IntoIterator<Item = &'p Polynomial>) -> u32 {
        all.into_iter()
            .flat_map(Polynomial::atoms)
            .filter_map(|own| self.atoms.get(&own).copied())
            .max()
            .unwrap_or(0)
    }

    pub fn values(&self, all: &[Polynomial]) -> Option<Vec<i64>> {
        all.iter().map(|own| self.model.value(self.terms, own)).collect()
    }

    fn atom(&self, atom: u32, at: Point<'_>) -> Option<i64> {
        self.work.set(self.work.get() + 8);
        let Atom { symbol, given } = self.terms.atom(atom);
        match self.terms.place(atom) {
            Some(Place::Parameter(place)) => return at.parameters.get(place).copied(),
            Some(Place::Key(place)) => return at.key.get(place).copied(),
            None => {}
        }
        let given: Vec<i64> = given.iter().map(|own| self.value(own, at)).collect::<Option<_>>()?;
        match *symbol {
            Symbol::Fold(family, Fold::Term) => {
                let (parameters, key) = given.split_at(self.terms.family(family).parameters);
                self.term(family, Point { parameters, key, ..at })
            }
            Symbol::Read(..) | Symbol::Fold(..) => {
                let entry = (symbol.clone(), given);
                at.supposed
                    .iter()
                    .find(|own| own.0 == entry)
                    .map(|own| own.1)
                    .or_else(|| Some(self.table.get(&entry)?.0))
            }
            _ => symbol.value(&given),
        }
    }

    pub fn value(&self, value: &Polynomial, at: Point<'_>) -> Option<i64> {
        value.terms().try_fold(0i64, |sum, (monomial, factor)| {
            sum.checked_add(monomial.iter().try_fold(factor.to_i64()?, |product, &atom| {
                product.checked_mul(self.atom(atom, at)?)
            })?)
        })
    }

    /// `None` if the solution does not settle it.
    pub fn holds(&self, formula: &Formula, at: Point<'_>) -> Option<bool> {
        let (parts, decisive) = match formula {
            Formula::AtLeast(value) => return self.value(value, at).map(|own| own >= 0),
            Formula::All(parts) => (parts, false),
            Formula::Any(parts) => (parts, true),
        };
        let mut found = Some(!decisive);
        for part in parts {
            match self.holds(part, at) {
                Some(own) if own == decisive => return Some(decisive),
                own => found = found.filter(|_| own.is_some()),
            }
        }
        found
    }

    /// A family's value at a key, or 0 if that does not meet the guard.
    pub fn term(&self, family: usize, at: Point<'_>) -> Option<i64> {
        let own = self.terms.family(family);
        if self.holds(&own.guard, at)? { self.value(&own.value, at) } else { Some(0) }
    }

    /// Whether a key would show that a quantifier, or a largest value, is wrong.
    pub fn refutes(&self, some: &Folded, key: &[i64], supposed: &[Entry]) -> Option<bool> {
        let (family, at) =
            (self.terms.family(some.family), Point { parameters: &some.parameters, key, supposed });
        let meets = self.holds(&family.guard, at);
        if some.value == 0 || meets == Some(false) {
            return meets;
        } else if family.value.as_constant().is_some() {
            return Some(false);
        }
        let own = (0..family.arity).map(|place| {
            Some(
                self.table
                    .get(&(Symbol::Fold(some.family, Fold::Key(place)), some.parameters.clone()))?
                    .0,
            )
        });
        let best = self.value(
            &family.value,
            Point { key: &own.collect::<Option<Vec<_>>>()?, supposed: &[], ..at },
        )?;
        if self.value(&family.value, at)? > best { meets } else { Some(false) }
    }

    /// The atoms of a family's formulas that read a list, at any depth.
    pub fn reads(&self, family: usize) -> Vec<u32> {
        let own = self.terms.family(family);
        let mut all: Vec<u32> = own
            .guard
            .polynomials()
            .into_iter()
            .chain([&own.value])
            .flat_map(Polynomial::atoms)
            .collect();
        let mut next = 0;
        while let Some(&atom) = all.get(next) {
            let inner: Vec<u32> = self
                .terms
                .atom(atom)
                .given
                .iter()
                .flat_map(Polynomial::atoms)
                .filter(|own| !all.contains(own))
                .collect();
            all.extend(inner);
            next += 1;
        }
        all.retain(|&own| matches!(self.terms.atom(own).symbol, Symbol::Read(..)));
        all.sort_unstable();
        all.dedup();
        all
    }
}
