//! The claims of steps, and the prover that decides them.

use itertools::Itertools;
use lastmove_arithmetic::{Open, refute};
use lastmove_rules::{Comparison, Cond, Stop};
use lastmove_terms::{Formula as Decidable, Terms};
use lastmove_theorem::Claim;

use crate::algebra::{Algebra, Atom, AtomId, Form, Formula, Function, Spelling};
use crate::author::Author;

/// The most work on one claim.
const STEPS: u64 = 8_000_000;

/// What the prover says of a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It is proved.
    Holds,
    /// It is false at this position.
    Fails(Vec<i64>),
    /// Neither was shown.
    Open,
}

impl Algebra<'_> {
    /// What it takes for these atoms to have values, where the variables are natural numbers.
    pub(crate) fn guards(&mut self, atoms: impl IntoIterator<Item = AtomId>) -> Formula {
        let mut guards = Vec::new();
        for atom in self.closure(atoms) {
            let least = match self.applied(atom) {
                Some((Function::NimSum, given)) => {
                    given.iter().map(|own| (own.clone(), 0)).collect()
                }
                Some((Function::Modulo, given)) => vec![(given[1].clone(), 1)],
                _ => Vec::new(),
            };
            for (form, least) in least {
                let is_plain = form.constant >= least
                    && form.terms.iter().all(|term| term.1 > 0 && self.applied(term.0).is_none());
                guards.extend((!is_plain).then(|| self.at_least(&form, least)));
            }
        }
        Formula::all(guards)
    }

    /// That `given` implies `so`, with a slot for each of `atoms`.
    fn implication(&self, atoms: &[AtomId], given: &Formula, so: &Formula) -> Cond {
        let slots = atoms.iter().copied().zip(0..).collect_vec();
        let spelling = Spelling { algebra: self, slots: &slots, scope: slots.len() };
        Cond::any([!spelling.formula(given), spelling.formula(so)])
    }

    /// The same for all natural values of the variables, in the rule language. There is none if it
    /// says nothing, or has a term that may have no value.
    pub(crate) fn claim(&mut self, given: &Formula, so: &Formula) -> Option<Claim> {
        let atoms = self.atoms_of(&[given.facts(), so.facts()].concat());
        let is_partial =
            |&atom: &AtomId| matches!(self.applied(atom), Some((Function::Opaque(_), _)));
        let is_idle = so.conjuncts().iter().all(|own| given.conjuncts().contains(own));
        (!is_idle && !atoms.iter().any(is_partial)).then_some(())?;
        let given = Formula::all([self.guards(atoms.iter().copied()), given.clone()]);
        let name = |&atom: &AtomId| {
            if let Atom::Variable(name, _) = self.atom(atom) {
                Some((atom, name.to_string()))
            } else {
                None
            }
        };
        let (atoms, variables): (Vec<_>, Vec<_>) = atoms.iter().filter_map(name).unzip();
        Some(Claim { variables, condition: self.implication(&atoms, &given, so) })
    }

    /// Decides a condition for all integers in its slots, or for all natural numbers in the first `natural`.
    pub(crate) fn holds(
        &self,
        cond: &Cond,
        slots: usize,
        natural: usize,
    ) -> Result<Decision, Stop> {
        let mut terms = Terms::default();
        let variables = (0..slots).map(|slot| terms.variable(slot)).collect_vec();
        let Ok(own) = terms.translate(cond, &variables) else { return Ok(Decision::Open) };
        let fails = !Decidable::all([own.defined, own.holds]);
        let denial =
            Decidable::all(variables[..natural].iter().map(Decidable::at_least).chain([fails]));
        match self.meter.within(STEPS, || refute(&denial, &mut terms, self.meter)) {
            Ok(_) => Ok(Decision::Holds),
            Err(Open::Solution(values)) => {
                Ok(Decision::Fails(values.into_iter().pad_using(slots, |_| 0).collect()))
            }
            Err(Open::Stopped(stop)) if stop != Stop::Steps => Err(stop),
            Err(_) => Ok(Decision::Open),
        }
    }

    /// Whether `given` implies `so` whatever integers the atoms are. Then it needs no lemma.
    pub(crate) fn is_valid(&self, given: &Formula, so: &Formula) -> Result<bool, Stop> {
        let atoms = given
            .facts()
            .into_iter()
            .chain(so.facts())
            .flat_map(|fact| self.fact(fact).atoms())
            .unique()
            .collect_vec();
        Ok(self.holds(&self.implication(&atoms, given, so), atoms.len(), 0)? == Decision::Holds)
    }

    pub(crate) fn equal(&mut self, these: &[Form], those: &[Form]) -> Formula {
        Formula::all(
            these.iter().zip(those).map(|(x, y)| self.compare(x, Comparison::Eq, y)).collect_vec(),
        )
    }
}

impl Author<'_> {
    /// Whether `given` implies `so`, for all positions and all values of a rule's variables.
    pub(crate) fn decide(&mut self, given: &Formula, so: &Formula) -> Result<Decision, Stop> {
        let piles = &self.model.piles;
        let atoms = self.algebra.atoms_of(&[given.facts(), so.facts()].concat());
        let is_variable = |own: &AtomId| self.algebra.applied(*own).is_none();
        let variables = piles
            .iter()
            .copied()
            .chain(atoms.into_iter().filter(is_variable))
            .unique()
            .collect_vec();
        let cond = self.algebra.implication(&variables, given, so);
        Ok(match self.algebra.holds(&cond, variables.len(), piles.len())? {
            Decision::Open if variables.len() == piles.len() => self.problem.oracle.decide(&cond),
            Decision::Fails(point) if point.iter().any(|own| own.unsigned_abs() > 1 << 30) => {
                Decision::Open
            }
            Decision::Fails(point) => Decision::Fails(point[..piles.len()].to_vec()),
            decision => decision,
        })
    }
}
