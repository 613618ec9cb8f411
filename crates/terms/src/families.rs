//! Quantifiers, sums and nim-sums over lists, as atoms, and the lemmas about them.
//!
//! A family has a guard and a value in terms of parameters and keys. For any parameters, only
//! finitely many keys meet the guard. Every family is made while a claim is read, so a certificate
//! can name one by its number.

use std::collections::HashMap;

use lastmove_rules::Shape;
use num_traits::ToPrimitive;

use crate::{Atom, Field, Fold, Formula, Polynomial, Symbol, Terms};

/// The names of the lemmas about lists. `docs/list-proofs.md` states them.
pub mod lemma {
    /// An element is in the range of its list.
    pub const RANGE: &str = "range";
    /// What a term of a family is.
    pub const CASE: &str = "case";
    /// If a family has a key, its own is one.
    pub const WITNESS: &str = "witness";
    /// A key that meets the guard shows that there is one, and its value is not above the largest.
    pub const INSTANCE: &str = "instance";
    /// What holds of a combination of terms at all but some keys holds of the rest of their sums.
    pub const POINTWISE: &str = "pointwise";
    /// The same for a bound on an exclusive or.
    pub const NIM_POINTWISE: &str = "nim-pointwise";
    /// Some term of a positive nim-sum has its top bit.
    pub const TOP_BIT: &str = "top-bit";
    /// Equal terms cancel.
    pub const XOR_EQUAL: &str = "xor-equal";
    /// Natural numbers below a power of 2 have such an exclusive or.
    pub const XOR_BOUND: &str = "xor-bound";
    /// An exclusive or has the parity of the sum.
    pub const XOR_PARITY: &str = "xor-parity";
    /// All of them.
    pub const ALL: [&str; 10] = [
        RANGE,
        CASE,
        WITNESS,
        INSTANCE,
        POINTWISE,
        NIM_POINTWISE,
        TOP_BIT,
        XOR_EQUAL,
        XOR_BOUND,
        XOR_PARITY,
    ];
}

/// Some keys, each with a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    /// How many parameters it has.
    pub parameters: usize,
    /// How many integers make a key.
    pub arity: usize,
    /// Which keys it has.
    pub guard: Formula,
    /// The value at a key.
    pub value: Polynomial,
}

/// What a [`Symbol::Bound`] stands for in a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A parameter.
    Parameter(usize),
    /// A coordinate of the key.
    Key(usize),
}

/// Atoms, each with what takes its place.
pub(crate) type Renaming = HashMap<u32, Polynomial>;

/// A family with its parameters.
#[derive(Clone, Debug)]
pub(crate) struct Applied {
    number: usize,
    given: Vec<Polynomial>,
}

/// That a number is one that a list may hold.
pub(crate) fn in_range(shape: &Shape, value: &Polynomial) -> Formula {
    let less = |number: &num_bigint::BigInt| value - &Polynomial::constant(number.clone());
    let listed = shape
        .members
        .iter()
        .map(|all| Formula::any(all.iter().map(|own| Formula::zero(&less(own)))));
    let ends = shape.low.iter().map(less).chain(shape.high.iter().map(|own| -&less(own)));
    let ends: Vec<Polynomial> = ends.chain(shape.is_heaps.then(|| value.plus(-1))).collect();
    Formula::all(ends.iter().map(Formula::at_least).chain(listed))
}

/// `0 <= value < bound`, or only the first where the bound is 0.
fn below(value: &Polynomial, bound: &Polynomial) -> Formula {
    Formula::all([
        Formula::at_least(value),
        Formula::any([Formula::zero(bound), Formula::positive(&(bound - value))]),
    ])
}

fn is_bound(bound: &Polynomial) -> Option<()> {
    bound.as_constant()?.to_u64().filter(|own| own.count_ones() <= 1).map(drop)
}

impl Terms {
    /// The family with this number.
    pub fn family(&self, number: usize) -> &Family {
        &self.families[number]
    }

    /// What an atom of a family's guard or value stands for, if it is a parameter or a key.
    pub fn place(&self, atom: u32) -> Option<Place> {
        let Atom { symbol: Symbol::Bound, given } = self.atom(atom) else { return None };
        let number = given[0].as_constant()?.to_usize()?;
        Some(if number % 2 == 0 { Place::Parameter(number / 2) } else { Place::Key(number / 2) })
    }

    fn bound(&mut self, number: usize) -> Polynomial {
        self.apply(Symbol::Bound, vec![Polynomial::constant(number)])
    }

    pub(crate) fn renamed(&mut self, value: &Polynomial, renaming: &mut Renaming) -> Polynomial {
        value.map(&mut |atom| {
            if !renaming.contains_key(&atom) {
                let Atom { symbol, given } = self.atom(atom).clone();
                let given: Vec<Polynomial> =
                    given.iter().map(|own| self.renamed(own, renaming)).collect();
                let new = match symbol {
                    Symbol::Fold(number, Fold::Term) => self.term(number, given),
                    _ => self.apply(symbol, given),
                };
                renaming.insert(atom, new);
            }
            renaming[&atom].clone()
        })
    }

    pub(crate) fn renamed_in(&mut self, formula: &Formula, renaming: &mut Renaming) -> Formula {
        formula.map(&mut |own| Formula::at_least(&self.renamed(own, renaming)))
    }

    /// Whether an atom has one of `keys` in it. `known` has the answers so far.
    pub(crate) fn mentions(&self, atom: u32, keys: &[u32], known: &mut HashMap<u32, bool>) -> bool {
        if !known.contains_key(&atom) {
            let mut inner = self.atom(atom).given.iter().flat_map(Polynomial::atoms);
            let found = keys.contains(&atom)
                || keys.iter().any(|&key| key < atom)
                    && inner.any(|own| self.mentions(own, keys, known));
            known.insert(atom, found);
        }
        known[&atom]
    }

    /// The family of the `keys` that meet a guard. Its parameters are the atoms that have no key in them.
    pub(crate) fn lift(&mut self, keys: &[u32], guard: &Formula, value: &Polynomial) -> Applied {
        let (mut renaming, mut given, mut known) = (Renaming::new(), Vec::new(), HashMap::new());
        for (place, &key) in keys.iter().enumerate() {
            renaming.insert(key, self.bound(2 * place + 1));
        }
        let mut waiting: Vec<u32> =
            guard.polynomials().into_iter().chain([value]).flat_map(Polynomial::atoms).collect();
        let (mut next, mut opened) = (0, std::collections::HashSet::new());
        while let Some(&atom) = waiting.get(next) {
            next += 1;
            if renaming.contains_key(&atom) || !opened.insert(atom) {
                continue;
            } else if self.mentions(atom, keys, &mut known) {
                waiting.extend(self.atom(atom).given.iter().flat_map(Polynomial::atoms));
            } else {
                renaming.insert(atom, self.bound(2 * given.len()));
                given.push(Polynomial::atom(atom));
            }
        }
        let (guard, value) =
            (self.renamed_in(guard, &mut renaming), self.renamed(value, &mut renaming));
        let family = Family { parameters: given.len(), arity: keys.len(), guard, value };
        let number = self.families.iter().position(|own| *own == family).unwrap_or_else(|| {
            self.families.push(family);
            self.families.len() - 1
        });
        Applied { number, given }
    }

    /// The guard and the value at a key.
    pub(crate) fn at(&mut self, applied: &Applied, key: &[Polynomial]) -> (Formula, Polynomial) {
        let places =
            applied.given.iter().zip((0..).step_by(2)).chain(key.iter().zip((1..).step_by(2)));
        let mut renaming: Renaming = places
            .filter_map(|(own, number)| Some((self.bound(number).as_atom()?, own.clone())))
            .collect();
        let Family { guard, value, .. } = self.families[applied.number].clone();
        (self.renamed_in(&guard, &mut renaming), self.renamed(&value, &mut renaming))
    }

    pub(crate) fn fold(&mut self, applied: &Applied, fold: Fold) -> Polynomial {
        self.apply(Symbol::Fold(applied.number, fold), applied.given.clone())
    }

    /// The family's own key.
    pub(crate) fn key(&mut self, applied: &Applied) -> Vec<Polynomial> {
        (0..self.families[applied.number].arity)
            .map(|place| self.fold(applied, Fold::Key(place)))
            .collect()
    }

    /// A term of a family, by its parameters and its key.
    fn term(&mut self, number: usize, all: Vec<Polynomial>) -> Polynomial {
        let (given, key) = all.split_at(self.families[number].parameters);
        match self.at(&Applied { number, given: given.to_vec() }, key) {
            (guard, value) if guard == Formula::truth(true) => value,
            (guard, _) if guard == Formula::truth(false) => Polynomial::default(),
            _ => self.apply(Symbol::Fold(number, Fold::Term), all),
        }
    }

    /// `if test then yes else no`.
    pub(crate) fn either(
        &mut self,
        test: &Formula,
        yes: &Polynomial,
        no: &Polynomial,
    ) -> Polynomial {
        if yes == no {
            return yes.clone();
        }
        let Applied { number, given } = self.lift(&[], test, &(yes - no));
        no + &self.term(number, given)
    }

    /// If an atom is 0 except where a key equals a term without it: that term.
    pub(crate) fn only_at(&mut self, atom: u32, key: u32) -> Option<Polynomial> {
        let (applied, Fold::Term, own) = self.folded(&Polynomial::atom(atom))? else { return None };
        let guard = self.at(&applied, &own).0;
        let place = |side: &Polynomial| &Polynomial::atom(key) - side;
        let is_closed = |own: &&Polynomial| {
            place(own).atoms().all(|atom| !self.mentions(atom, &[key], &mut HashMap::new()))
        };
        guard
            .polynomials()
            .into_iter()
            .find(is_closed)
            .filter(|own| guard == Formula::zero(own) || guard == Formula::zero(&-*own))
            .map(place)
    }

    /// The family of an atom, what the atom makes of it, and the key if it is a term.
    fn folded(&self, value: &Polynomial) -> Option<(Applied, Fold, Vec<Polynomial>)> {
        let Atom { symbol: Symbol::Fold(number, fold), given } = self.atom(value.as_atom()?) else {
            return None;
        };
        let family = self.families.get(*number)?;
        (given.len() == family.parameters + if *fold == Fold::Term { family.arity } else { 0 })
            .then_some(())?;
        let (given, key) = given.split_at(family.parameters);
        Some((Applied { number: *number, given: given.to_vec() }, *fold, key.to_vec()))
    }

    /// A key at which a lemma's conclusion fails for single terms, if there is one. It is a function of all that the lemma is given.
    fn exception(&mut self, name: &str, given: &[Polynomial], arity: usize) -> Vec<Polynomial> {
        (0..arity)
            .map(|place| {
                self.apply(
                    Symbol::Witness(format!(
                        "{name} {place} of {} {}",
                        arity,
                        self.families_of(given)
                    )),
                    given.to_vec(),
                )
            })
            .collect()
    }

    /// The folds among some terms, with their parameters, so that equal sums of other families get other exceptions.
    fn families_of(&self, given: &[Polynomial]) -> String {
        let own = |value: &Polynomial| {
            self.folded(value)
                .map_or("_".to_owned(), |own| Symbol::Fold(own.0.number, own.1).name())
        };
        given.iter().map(own).collect::<Vec<_>>().join(", ")
    }

    /// That what `holds` of a `combination` of terms at each key but `keys` holds of the same
    /// combination of the folds, once the terms at those keys are taken out.
    fn pointwise(
        &mut self,
        (name, given): (&str, &[Polynomial]),
        folds: &[Polynomial],
        keys: &[Polynomial],
        combined: &dyn Fn(&mut Terms, Vec<Vec<Polynomial>>) -> Formula,
    ) -> Option<Formula> {
        let families: Vec<Applied> =
            folds.iter().map(|own| Some(self.folded(own)?.0)).collect::<Option<_>>()?;
        let arity = self.families[families.first()?.number].arity;
        (arity > 0
            && keys.len().is_multiple_of(arity)
            && families.iter().all(|own| self.families[own.number].arity == arity))
        .then_some(())?;
        let arguments: Vec<Polynomial> =
            given.iter().chain(families.iter().flat_map(|own| &own.given)).cloned().collect();
        let exception = self.exception(&format!("{name} {}", given.len()), &arguments, arity);
        let mut terms = |key: &[Polynomial]| {
            families
                .iter()
                .map(|own| self.term(own.number, [&own.given[..], key].concat()))
                .collect::<Vec<_>>()
        };
        let keys: Vec<&[Polynomial]> = keys.chunks(arity).collect();
        let (rest, single) = (
            [folds.to_vec()].into_iter().chain(keys.iter().map(|own| terms(own))).collect(),
            vec![terms(&exception)],
        );
        let repeats = keys
            .iter()
            .enumerate()
            .flat_map(|(at, own)| keys[..at].iter().map(|other| Formula::equal(own, other)));
        let fails = keys
            .iter()
            .map(|own| !Formula::equal(own, &exception))
            .chain([!combined(self, single)]);
        Some(Formula::any(repeats.chain([Formula::all(fails), combined(self, rest)])))
    }

    /// The lemma is given a modulus, a count, so many factors and folds, and keys. The modulus 0
    /// stands for "at least 0", and 1 for "equal to 0".
    fn sums(&mut self, given: &[Polynomial]) -> Option<Formula> {
        let [modulus, count] = [0, 1].map(|at| given.get(at)?.as_constant()?.to_usize());
        let (modulus, (factors, others)) = (modulus?, given[2..].split_at_checked(count?)?);
        let (folds, keys) = others.split_at_checked(factors.len())?;
        let is_additive = |own: &Polynomial| {
            self.folded(own)
                .is_some_and(|own| own.1 == Fold::Sum || own.1 == Fold::Nimsum && modulus == 2)
        };
        folds.iter().all(is_additive).then_some(())?;
        self.pointwise((lemma::POINTWISE, given), folds, keys, &|terms, rows| {
            let row = |row: &[Polynomial]| {
                row.iter()
                    .zip(factors)
                    .fold(Polynomial::default(), |sum, own| &sum + &(own.0 * own.1))
            };
            let rest = rows[1..].iter().fold(row(&rows[0]), |rest, own| &rest - &row(own));
            match modulus {
                0 => Formula::at_least(&rest),
                1 => Formula::zero(&rest),
                _ => terms.is_multiple(&rest, &given[0]),
            }
        })
    }

    fn is_multiple(&mut self, value: &Polynomial, modulus: &Polynomial) -> Formula {
        !Formula::positive(
            &(value
                - &(modulus * &self.apply(Symbol::Quotient, vec![value.clone(), modulus.clone()]))),
        )
    }

    pub(crate) fn list_instance(&mut self, name: &str, given: &[Polynomial]) -> Option<Formula> {
        let (first, others) = given.split_first()?;
        Some(match (name, self.folded(first)) {
            (lemma::RANGE, _) => {
                let Symbol::Read(slot, Field::Member(_)) = self.atom(first.as_atom()?).symbol
                else {
                    return None;
                };
                let shape = self.shapes.get(slot)?;
                let least = shape
                    .members
                    .iter()
                    .flatten()
                    .chain(&shape.low)
                    .chain(&shape.high)
                    .cloned()
                    .chain([1.into()]);
                // Where there is no element, any number of the range stands in.
                least
                    .into_iter()
                    .any(|own| in_range(shape, &Polynomial::constant(own)) == Formula::truth(true))
                    .then(|| in_range(shape, first))?
            }
            (lemma::CASE, Some((applied, Fold::Term, key))) => {
                let (guard, value) = self.at(&applied, &key);
                guard.choose(Formula::zero(&(first - &value)), Formula::zero(first))
            }
            (lemma::WITNESS, Some((applied, Fold::Some, _))) => {
                let key = self.key(&applied);
                Formula::any([!Formula::positive(first), self.at(&applied, &key).0])
            }
            (lemma::INSTANCE, Some((applied, Fold::Some, _)))
                if others.len() == self.families[applied.number].arity =>
            {
                let (key, (guard, value)) = (self.key(&applied), self.at(&applied, others));
                let is_below = Formula::at_least(&(&self.at(&applied, &key).1 - &value));
                Formula::any([!guard, Formula::all([Formula::positive(first), is_below])])
            }
            (lemma::POINTWISE, _) => self.sums(given)?,
            (lemma::NIM_POINTWISE, _) => {
                let (folds, keys) =
                    others.get(1..)?.split_at_checked(others[0].as_constant()?.to_usize()?)?;
                is_bound(first).filter(|()| {
                    folds
                        .iter()
                        .all(|own| self.folded(own).is_some_and(|own| own.1 == Fold::Nimsum))
                })?;
                self.pointwise((name, given), folds, keys, &|terms, rows| {
                    below(&terms.apply(Symbol::Xor, rows.concat()), first)
                })?
            }
            (lemma::TOP_BIT, Some((applied, Fold::Nimsum, _))) => {
                let key = self.exception(
                    name,
                    &[&given[..1], &applied.given].concat(),
                    self.families[applied.number].arity,
                );
                let (guard, value) = self.at(&applied, &key);
                let others = self.apply(Symbol::Xor, vec![value.clone(), first.clone()]);
                Formula::any([
                    Formula::zero(first),
                    Formula::all([
                        guard,
                        Formula::any([
                            !Formula::at_least(&value),
                            Formula::positive(&(&value - &others)),
                        ]),
                    ]),
                ])
            }
            (lemma::XOR_EQUAL, _) if others.len().is_multiple_of(2) => {
                let differ = others.chunks(2).map(|pair| !Formula::equal(&pair[..1], &pair[1..]));
                Formula::any(
                    differ.chain([Formula::zero(
                        &(first - &self.apply(Symbol::Xor, given.to_vec())),
                    )]),
                )
            }
            (lemma::XOR_BOUND, _) => {
                is_bound(first)?;
                Formula::any(
                    others
                        .iter()
                        .map(|own| !below(own, first))
                        .chain([below(&self.apply(Symbol::Xor, others.to_vec()), first)]),
                )
            }
            (lemma::XOR_PARITY, _) => {
                let difference = given
                    .iter()
                    .fold(self.apply(Symbol::Xor, given.to_vec()), |rest, own| &rest - own);
                self.is_multiple(&difference, &Polynomial::constant(2))
            }
            _ => return None,
        })
    }
}
