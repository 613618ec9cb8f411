//! The lemmas about lists that a solution violates.
//!
//! The atoms of a case give each list, quantifier and fold a value at a few arguments. A family's
//! guard is evaluated at the keys that occur among those, and at keys that stand for all the others.

mod keys;
mod sums;
mod world;
mod xor;

use std::collections::BTreeMap;

use lastmove_terms::{Field, Fold, Polynomial, SUBSTITUTION, Symbol, Terms, lemma};

use self::world::World;
use crate::instances::Candidate;
use crate::model::Model;

/// What an instance costs that the solution does not contradict, but only says nothing of.
pub(crate) const UNSETTLED: u32 = 6;

pub(crate) fn is_of_lists(terms: &Terms, atom: u32) -> bool {
    match terms.atom(atom).symbol {
        Symbol::Witness(_) => !terms.shapes.is_empty(),
        Symbol::Read(..) | Symbol::Fold(..) | Symbol::Xor => true,
        _ => false,
    }
}

/// The lemma that says what an atom is, which is added as soon as a case speaks of it.
pub(crate) fn meaning(terms: &Terms, atom: u32) -> Option<Candidate> {
    let (lemma, given) = match terms.atom(atom).symbol {
        Symbol::Quotient => ("division", terms.atom(atom).given.clone()),
        Symbol::Read(slot, Field::Member(_))
            if terms.shapes[slot].collection.is_some_and(|own| own.is_ordered()) =>
        {
            (lemma::RANGE, vec![Polynomial::atom(atom)])
        }
        Symbol::Fold(_, Fold::Term) => (lemma::CASE, vec![Polynomial::atom(atom)]),
        Symbol::Fold(_, Fold::Some) => (lemma::WITNESS, vec![Polynomial::atom(atom)]),
        _ => return None,
    };
    Some(Candidate { cost: 0, lemma, given })
}

/// Gives a value to each atom that no inequality has: a new one to a key, and to the others what equal arguments have.
pub(crate) fn completed(terms: &Terms, mut model: Model, atoms: &BTreeMap<u32, u32>) -> Model {
    for &atom in atoms.keys() {
        let symbol = &terms.atom(atom).symbol;
        if !is_of_lists(terms, atom)
            || *symbol == Symbol::Xor
            || model.given.contains_key(&[atom][..])
        {
            continue;
        }
        let given = model.arguments(terms, atom);
        let like = atoms
            .keys()
            .filter(|&&own| {
                terms.atom(own).symbol == *symbol && model.arguments(terms, own) == given
            })
            .find_map(|&own| model.given.get(&[own][..]).copied());
        let is_key = matches!(symbol, Symbol::Witness(_) | Symbol::Fold(_, Fold::Key(_)));
        model.given.insert(
            vec![atom],
            like.unwrap_or(if is_key { 1000 + 7 * i64::from(atom) } else { 0 }),
        );
    }
    Model::new(model.given)
}

/// Instances that the model violates, or does not settle. `is_known` says whether the case forces a polynomial to be 0.
pub(crate) fn candidates(
    terms: &Terms,
    model: &Model,
    atoms: &BTreeMap<u32, u32>,
    is_known: &dyn Fn(&Polynomial) -> bool,
) -> (Vec<Candidate>, usize) {
    let (world, conflicts) = World::new(terms, model, atoms);
    let substitution = |(atom, other): (u32, u32)| {
        let given = [Polynomial::atom(atom)]
            .into_iter()
            .chain(terms.atom(other).given.iter().cloned())
            .collect();
        let is_forced = terms
            .atom(atom)
            .given
            .iter()
            .zip(&terms.atom(other).given)
            .all(|(x, y)| is_known(&(x - y)));
        Candidate { cost: u32::from(!is_forced), lemma: SUBSTITUTION, given }
    };
    let mut all: Vec<Candidate> = conflicts.into_iter().map(substitution).collect();
    if all.iter().all(|own| own.cost > 0) {
        all.extend(keys::instances(&world));
        all.extend(xor::instances(&world, is_known));
    }
    if all.iter().all(|own| own.cost > 2) {
        all.extend(sums::instances(&world));
    }
    (all, world.work.get())
}
