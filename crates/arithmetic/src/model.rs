//! Values for all atoms, from an integer solution of the linear problem.

use std::cell::RefCell;
use std::collections::BTreeMap;

use lastmove_rules::{Budget, Cond, Range};
use lastmove_terms::{Atom, Formula, Monomial, Polynomial, Symbol, Terms};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

/// The most values that are tried for a witness.
const TRIED: i64 = 200;

/// The monomials of the solution have its values, true or not. All others have their true values.
#[derive(Debug, Default)]
pub(crate) struct Model {
    pub given: BTreeMap<Monomial, i64>,
    computed: RefCell<FxHashMap<u32, Option<i64>>>,
}

impl Model {
    pub fn new(given: BTreeMap<Monomial, i64>) -> Model {
        Model { given, ..Model::default() }
    }

    /// The model that takes only the variables from this one.
    pub fn truthful(&self, terms: &Terms) -> Model {
        let is_variable =
            |own: &Monomial| own.len() == 1 && terms.atom(own[0]).symbol == Symbol::Variable;
        Model::new(
            self.given
                .iter()
                .filter(|own| is_variable(own.0))
                .map(|own| (own.0.clone(), *own.1))
                .collect(),
        )
    }

    pub fn arguments(&self, terms: &Terms, atom: u32) -> Option<Vec<i64>> {
        terms.atom(atom).given.iter().map(|own| self.value(terms, own)).collect()
    }

    /// What an atom's function gives at the values of its arguments.
    pub fn truth(&self, terms: &Terms, atom: u32) -> Option<i64> {
        if let Some(&known) = self.computed.borrow().get(&atom) {
            return known;
        }
        let Atom { symbol, .. } = terms.atom(atom);
        let value = self.arguments(terms, atom).and_then(|given| match symbol {
            Symbol::Variable => Some(0),
            Symbol::Witness(_) if !terms.shapes.is_empty() => None,
            Symbol::Witness(_) => {
                terms.quantifier(symbol).map_or(Some(0), |cond| witness(cond, &given))
            }
            _ => symbol.value(&given),
        });
        self.computed.borrow_mut().insert(atom, value);
        value
    }

    pub fn monomial(&self, terms: &Terms, monomial: &[u32]) -> Option<i64> {
        match (self.given.get(monomial), monomial) {
            (Some(&value), _) => Some(value),
            (_, &[atom]) => self.truth(terms, atom),
            _ => monomial.iter().try_fold(1i64, |product, &atom| {
                product.checked_mul(self.monomial(terms, &[atom])?)
            }),
        }
    }

    /// `None` if it is too large.
    pub fn value(&self, terms: &Terms, value: &Polynomial) -> Option<i64> {
        value.terms().try_fold(0i64, |sum, (monomial, factor)| {
            sum.checked_add(factor.to_i64()?.checked_mul(self.monomial(terms, monomial)?)?)
        })
    }

    /// Whether a formula surely holds.
    pub fn satisfies(&self, terms: &Terms, formula: &Formula) -> bool {
        match formula {
            Formula::AtLeast(value) => self.value(terms, value).is_some_and(|own| own >= 0),
            Formula::All(parts) => parts.iter().all(|part| self.satisfies(terms, part)),
            Formula::Any(parts) => parts.iter().any(|part| self.satisfies(terms, part)),
        }
    }
}

/// The least value that settles a quantifier, or the start of its range if none does.
fn witness(cond: &Cond, given: &[i64]) -> Option<i64> {
    let (Cond::Exists(binder, body) | Cond::Forall(binder, body)) = cond else { return None };
    let Range::Interval(low, high) = &binder.range else { return None };
    let mut given = given.iter();
    let slot =
        |slot: usize| BigInt::from(*cond.uses(slot).then(|| given.next()).flatten().unwrap_or(&0));
    let (mut slots, budget): (Vec<BigInt>, _) = (
        (0..binder.var).map(slot).collect(),
        Budget::default().with_time(std::time::Duration::from_millis(50)),
    );
    let (low, high) = (
        low.eval(&slots, &budget).ok()?.ceil().to_i64()?,
        high.eval(&slots, &budget).ok()?.floor().to_i64()?,
    );
    slots.push(BigInt::ZERO);
    for value in low..=high.min(low.saturating_add(TRIED)) {
        slots[binder.var] = value.into();
        if body.holds(&slots, &budget).ok()? == matches!(cond, Cond::Exists(..)) {
            return Some(value);
        }
    }
    Some(low)
}
