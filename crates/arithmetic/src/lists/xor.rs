//! Exclusive ors that a solution has wrong.
//!
//! Over the field of two elements they are sums, so equal values give linear relations. Those that
//! the case forces come first, and the mere values of this solution last.

use itertools::Itertools;
use lastmove_terms::{Polynomial, Symbol, lemma};
use num_traits::ToPrimitive;

use super::world::World;
use crate::instances::Candidate;

/// A sum: a bit for each operand, and a number.
type Vector = (u128, i64);

/// Sums that are 0, in echelon form, each with a bit for each equation that it comes from.
#[derive(Default)]
struct Basis(Vec<(Vector, u128)>);

impl Basis {
    fn reduced(&self, mut vector: Vector) -> (Vector, u128) {
        let mut from = 0;
        for (own, equations) in &self.0 {
            if vector.0 >> own.0.trailing_zeros() & 1 == 1 {
                (vector, from) = ((vector.0 ^ own.0, vector.1 ^ own.1), from ^ equations);
            }
        }
        (vector, from)
    }
}

/// An equation that follows from those of the model, and fails there.
fn by_equations(
    world: &World<'_>,
    sums: &[u32],
    is_known: &dyn Fn(&Polynomial) -> bool,
) -> Option<Candidate> {
    let operands = sums
        .iter()
        .flat_map(|&own| &world.terms.atom(own).given)
        .filter(|own| own.as_constant().is_none())
        .unique()
        .take(60)
        .collect_vec();
    let vector = |term: &Polynomial| {
        world.terms.operands(std::slice::from_ref(term)).iter().try_fold(
            (0, 0),
            |(bits, number): Vector, own| match own.as_constant() {
                Some(value) => Some((bits, value.to_i64()?)),
                None => {
                    Some((bits | 1 << operands.iter().position(|other| *other == own)?, number))
                }
            },
        )
    };
    let terms = sums.iter().copied().map(Polynomial::atom).chain(operands.iter().copied().cloned());
    let mut terms = terms
        .filter_map(|own| Some((vector(&own)?, world.model.value(world.terms, &own)?, own)))
        .collect_vec();
    terms.extend(
        terms
            .iter()
            .map(|own| own.1)
            .chain([0])
            .unique()
            .map(|own| ((0, own), own, Polynomial::constant(own)))
            .collect_vec(),
    );
    let cost = |(x, y): &(usize, usize)| match (terms[*y].0.0, terms[*y].1.unsigned_abs()) {
        _ if is_known(&(&terms[*x].2 - &terms[*y].2)) => 0,
        (1.., _) | (_, 0) => 2,
        (_, value) => 5 + 2 * value.ilog2(),
    };
    let equations = (0..terms.len())
        .tuple_combinations()
        .filter(|&(x, y)| terms[x].1 == terms[y].1)
        .map(|own| (cost(&own), own))
        .sorted();
    let (mut basis, mut used) = (Basis::default(), Vec::new());
    for (cost, (x, y)) in equations {
        let (sum, from) = basis.reduced((terms[x].0.0 ^ terms[y].0.0, terms[x].0.1 ^ terms[y].0.1));
        if sum.0 == 0 {
            continue;
        }
        basis.0.push((sum, from | 1 << used.len()));
        used.push([x, y]);
        let reduced = terms.iter().map(|own| basis.reduced(own.0)).collect_vec();
        let is_wrong =
            |&(x, y): &(usize, usize)| terms[x].1 != terms[y].1 && reduced[x].0 == reduced[y].0;
        let pairs = (0..terms.len())
            .tuple_combinations()
            .filter(is_wrong)
            .map(|(x, y)| (x, reduced[x].1 ^ reduced[y].1));
        let numbers = (0..terms.len())
            .filter(|&own| reduced[own].0.0 == 0 && reduced[own].0.1 != terms[own].1)
            .map(|own| (own, reduced[own].1));
        if let Some((term, from)) = pairs.chain(numbers).min_by_key(|own| own.1.count_ones()) {
            let pairs =
                used.iter().enumerate().filter(|own| from >> own.0 & 1 == 1).flat_map(|own| *own.1);
            return Some(Candidate {
                cost,
                lemma: lemma::XOR_EQUAL,
                given: [term].into_iter().chain(pairs).map(|own| terms[own].2.clone()).collect(),
            });
        }
    }
    None
}

pub(super) fn instances(
    world: &World<'_>,
    is_known: &dyn Fn(&Polynomial) -> bool,
) -> Vec<Candidate> {
    let sums = world
        .atoms
        .keys()
        .copied()
        .filter(|&own| world.terms.atom(own).symbol == Symbol::Xor)
        .collect_vec();
    let mut all = Vec::new();
    for &sum in &sums {
        let terms = [&[Polynomial::atom(sum)], &world.terms.atom(sum).given[..]].concat();
        let Some(values) =
            world.values(&terms).filter(|own| own.iter().fold(0, |sum, own| sum ^ own) != 0)
        else {
            continue;
        };
        // Each of the terms is the exclusive or of the others.
        for (at, &value) in values.iter().enumerate() {
            let others =
                values.iter().enumerate().filter(|own| own.0 != at).fold(0, |all, own| all | own.1);
            let bound = if value < 0 { 0 } else { (others.unsigned_abs() + 1).next_power_of_two() };
            if others >= 0 && (value < 0 || value.unsigned_abs() >= bound) {
                let given =
                    [&[Polynomial::constant(bound)], &terms[..at], &terms[at + 1..]].concat();
                all.push(Candidate {
                    cost: if value < 0 { 1 } else { 2 + 2 * bound.ilog2() },
                    lemma: lemma::XOR_BOUND,
                    given,
                });
            }
        }
        all.extend((values.iter().fold(0, |sum, own| sum ^ own) & 1 == 1).then(|| Candidate {
            cost: 7,
            lemma: lemma::XOR_PARITY,
            given: terms[1..].to_vec(),
        }));
    }
    world.work.set(world.work.get() + 300 * sums.len() * sums.len());
    all.extend(by_equations(world, &sums, is_known));
    all
}
