//! The library of textbook lemmas, and their instances for the atoms of a proof.
//!
//! In a statement, `f`, `g` and `h` are a function's values at `x`, `y` and `z`, and `b` is its
//! base, its gap or its other argument. Its last option is its conclusion.

use std::sync::LazyLock;

use itertools::Itertools;
use lastmove_rules::Comparison::{Eq, Ge, Le, Lt, Ne};
use lastmove_rules::{Cond, Expr, parse_condition};
use lastmove_theorem::written::Lemma::{self, *};

use crate::algebra::{
    Algebra, Among, AtomId, Fact, FactId, Form, Formula, Function, Normal, Ratio,
};

/// The functions that a lemma is about.
type Subject = fn(&Function) -> bool;

const VALUATION: Subject = |own| matches!(own, Function::Valuation(_));
const POWER: Subject = |own| matches!(own, Function::IsPower { .. });
const TOP: Subject = |own| matches!(own, Function::TopPower { .. });
const LOWEST: Subject = |own| matches!(own, Function::LowestPower(_));
const TERM: Subject = |own| *own == Function::Zeckendorf;
const BEATTY: Subject = |own| matches!(own, Function::Beatty { .. });
const MODULO: Subject = |own| *own == Function::Modulo;
const DIVIDES: Subject = |own| *own == Function::Divides;
const PRIME: Subject = |own| *own == Function::IsPrime;

/// Each with the number of values of the function that it relates.
const LIBRARY: &[(Subject, usize, Lemma, &str)] = &[
    (VALUATION, 1, Definition, "b divides x or f == 0"),
    (VALUATION, 1, Definition, "x != 0 or f == 0"),
    (VALUATION, 1, Definition, "x < 1 or not (b divides x) or f >= 1"),
    (VALUATION, 2, Definition, "x < 1 or y != b * x or g == f + 1"),
    (VALUATION, 3, ValuationOfSum, "x < 1 or y < 1 or z != x + y or f >= g or h == f"),
    (VALUATION, 3, ValuationOfSum, "b != 2 or x < 1 or y < 1 or z != x + y or f != g or h > f"),
    (POWER, 1, Powers, "f < 1 or x >= 1"),
    (POWER, 1, Powers, "x != 1 or f >= 1"),
    (POWER, 1, Powers, "x != b or f >= 1"),
    (POWER, 1, Powers, "f < 1 or x == 1 or b divides x"),
    (POWER, 2, Powers, "y != b * x or f < 1 or g >= 1"),
    (POWER, 2, Powers, "y != b * x or g < 1 or y == 1 or f >= 1"),
    (POWER, 2, PowerGap, "f < 1 or g < 1 or x >= y or b * x <= y"),
    (TOP, 1, Definition, "x < b * f"),
    (TOP, 1, Definition, "x < 1 or f <= x"),
    (LOWEST, 1, Definition, "x < 1 or f <= x"),
    (LOWEST, 1, Definition, "b != 2 or x < 1 or f == x or 3f <= x"),
    (LOWEST, 2, NextPower, "b != 2 or x < 1 or y < 1 or y != x - f or g >= 2f"),
    (LOWEST, 2, NextPower, "b != 2 or x < 1 or y != x + f or g >= 2f"),
    (LOWEST, 2, BrokenPower, "y < 1 or y >= x or x - y >= f or g <= x - y"),
    (LOWEST, 2, BrokenPower, "x < 1 or y <= x or y - x >= f or g <= y - x"),
    (TERM, 1, Definition, "x < 1 or 1 <= f <= x"),
    (TERM, 2, NextTerm, "y < 1 or y != x - f or g > 2f"),
    (TERM, 2, BrokenTerm, "y < 1 or y >= x or x - y >= f or g <= 2 * (x - y)"),
    (BEATTY, 1, Definition, "x < 0 or f >= 0"),
    (BEATTY, 1, Definition, "x != 0 or f == 0"),
    (BEATTY, 2, Rising, "x >= y or f < g"),
    (MODULO, 1, Definition, "b < 1 or 0 <= f < b"),
    (MODULO, 1, Definition, "b < 1 or x < 0 or f <= x"),
    (MODULO, 1, Definition, "x < 0 or x >= b or f == x"),
    (MODULO, 2, Remainders, "f + y - x < 0 or f + y - x >= b or g == f + y - x"),
    (MODULO, 2, Remainders, "f + y - x < -b or f + y - x >= 0 or g == f + y - x + b"),
    (DIVIDES, 1, Divisors, "f < 1 or x < 1 or b <= x"),
    (DIVIDES, 1, Divisors, "f < 1 or x < 1 or b < 1 or b == x or 2b <= x"),
    (DIVIDES, 1, Divisors, "f < 1 or even(x) or odd(b)"),
    (DIVIDES, 2, Divisors, "f < 1 or g < 1 or x >= y or y - x >= b"),
    (PRIME, 1, Primes, "f < 1 or x >= 2"),
    (PRIME, 1, Primes, "f < 1 or x == 2 or odd(x)"),
    (PRIME, 1, Primes, "f < 1 or x == 3 or x % 3 != 0"),
];

/// The most values of one function that are related to each other.
const MOST_VALUES: usize = 6;

static STATEMENTS: LazyLock<Vec<Option<Cond>>> = LazyLock::new(|| {
    let names = ["b", "x", "f", "y", "g", "z", "h"].map(str::to_owned);
    LIBRARY.iter().map(|own| parse_condition(&names, own.3).ok()).collect()
});

impl Algebra<'_> {
    /// What `b` and `x` are for an atom.
    fn arguments(&self, atom: AtomId) -> Option<[Ratio; 2]> {
        let (function, given) = self.applied(atom)?;
        let number = |own: i64| Ratio::from(Form::number(own));
        Some(match *function {
            Function::IsPower { base, below } | Function::TopPower { base, below } => {
                [number(base), Ratio(given[0].clone(), below)]
            }
            Function::Valuation(base) | Function::LowestPower(base) => {
                [number(base), given[0].clone().into()]
            }
            Function::Beatty { gap, is_upper } => {
                [number(2 * gap + i64::from(is_upper)), given[0].clone().into()]
            }
            Function::Modulo => [given[1].clone().into(), given[0].clone().into()],
            Function::Divides => [given[0].clone().into(), given[1].clone().into()],
            _ => [number(0), given.first()?.clone().into()],
        })
    }

    fn library_instances(&mut self, atoms: &[AtomId], all: &mut Vec<(Lemma, Formula)>) {
        for (&(subject, count, lemma, _), statement) in LIBRARY.iter().zip(STATEMENTS.iter()) {
            let own =
                atoms.iter().filter(|&&atom| self.applied(atom).is_some_and(|own| subject(own.0)));
            let own = own
                .take(MOST_VALUES)
                .filter_map(|&atom| Some((atom, self.arguments(atom)?)))
                .collect_vec();
            for chosen in own.iter().permutations(count) {
                let is_sum = |[x, y, z]: [&Form; 3]| *z == x + y;
                let inputs = chosen.iter().map(|own| &own.1[1].0).collect_array();
                if !chosen.iter().map(|own| &own.1[0].0).all_equal()
                    || inputs.is_some_and(|own| !is_sum(own) && !self.is_halving(own))
                {
                    continue;
                }
                let values =
                    chosen.iter().flat_map(|own| [own.1[1].clone(), Form::atom(own.0).into()]);
                let slots = [chosen[0].1[0].clone()]
                    .into_iter()
                    .chain(values)
                    .pad_using(7, |_| Form::default().into());
                let instance =
                    statement.as_ref().and_then(|own| self.formula(own, &slots.collect_vec()));
                all.extend(instance.map(|own| (lemma, own)));
            }
        }
    }

    /// Whether the third may be the sum of the first two, once a quotient is known to be exact.
    fn is_halving(&self, [x, y, z]: [&Form; 3]) -> bool {
        (&(z - x) - y)
            .atoms()
            .any(|atom| matches!(self.applied(atom), Some((Function::Quotient(_), _))))
    }

    /// The two values that an atom chooses between, each with its condition.
    pub(crate) fn branches(&mut self, atom: AtomId) -> Option<[(Formula, Form); 2]> {
        let (function, given) = self.applied(atom).map(|own| (own.0.clone(), own.1.to_vec()))?;
        match (function, &given[..]) {
            (function @ (Function::Min | Function::Max), [x, y]) => {
                Some([(x, y), (y, x)].map(|own| {
                    (
                        self.compare(own.0, if function == Function::Min { Le } else { Ge }, own.1),
                        own.0.clone(),
                    )
                }))
            }
            (Function::Opaque(template), _) => {
                let (Expr::If(test, yes, no), slots) =
                    (&*template, given.into_iter().map(Ratio::from).collect_vec())
                else {
                    return None;
                };
                let test = self
                    .formula(test, &slots)
                    .filter(|own| !self.atoms_of(&own.facts()).contains(&atom))?;
                Some([
                    (test.clone(), self.integer(yes, &slots)?),
                    (self.not(&test), self.integer(no, &slots)?),
                ])
            }
            _ => None,
        }
    }

    /// What an atom means, where the library does not say it.
    fn meaning(&mut self, atom: AtomId) -> Vec<Formula> {
        let Some((function, given)) = self.applied(atom).map(|own| (own.0.clone(), own.1.to_vec()))
        else {
            return Vec::new();
        };
        let value = Form::atom(atom);
        let extreme = |own: &mut Self, how, given: &[Form]| {
            let mut all = given.iter().map(|given| own.compare(&value, how, given)).collect_vec();
            all.push(Formula::any(
                given.iter().map(|given| own.compare(&value, Eq, given)).collect_vec(),
            ));
            all
        };
        match function {
            Function::Quotient(divisor) => {
                let multiple = value.times(divisor);
                vec![
                    self.compare(&multiple, Le, &given[0]),
                    self.compare(&multiple, Ge, &given[0].plus(1 - divisor)),
                ]
            }
            Function::Remainder(modulus) => {
                let multiple =
                    self.state(Fact::Among(Among::new(&given[0] - &value, modulus, [0])));
                let all = vec![
                    self.at_least(&value, 0),
                    self.compare(&value, Le, &Form::number(modulus - 1)),
                    multiple,
                ];
                self.tacit.extend(all.iter().flat_map(Formula::facts));
                all
            }
            Function::Modulo => {
                let [less, whole] = [&given[0] - &value, given[0].clone()]
                    .map(|own| self.apply(Function::Divides, vec![given[1].clone(), own]));
                let (is_void, is_some) = (
                    self.compare(&given[1], Lt, &Form::number(1)),
                    self.compare(&value, Ne, &Form::default()),
                );
                vec![
                    Formula::any([is_void.clone(), self.at_least(&less, 1)]),
                    Formula::any([is_void, is_some, self.at_least(&whole, 1)]),
                ]
            }
            Function::Min => extreme(self, Le, &given),
            Function::Max => extreme(self, Ge, &given),
            Function::Abs => extreme(self, Ge, &[given[0].clone(), -&given[0]]),
            Function::NimSum
            | Function::Index { .. }
            | Function::Valuation(_)
            | Function::LowestPower(_)
            | Function::TopPower { .. } => {
                let least = self.at_least(
                    &value,
                    i64::from(matches!(
                        function,
                        Function::LowestPower(_) | Function::TopPower { .. }
                    )),
                );
                self.tacit.extend(least.facts());
                vec![least]
            }
            Function::Beatty { gap, is_upper: true } => {
                let lower = self.apply(Function::Beatty { gap, is_upper: false }, given.clone());
                vec![self.compare(&value, Eq, &lower.mixed(1, &given[0], gap))]
            }
            Function::IsPower { base, below: 1 } => {
                let is_top = |atom| matches!(self.applied(atom), Some((&Function::TopPower { base: own, .. }, _)) if own == base);
                let is_power = matches!(given[0].terms[..], [(atom, factor)] if is_top(atom) && given[0].constant == 0 && [1, base].contains(&factor));
                Vec::from_iter(is_power.then(|| self.at_least(&value, 1)))
            }
            Function::Opaque(_) => {
                let cases = self.branches(atom).map(|all| {
                    all.map(|(when, own)| Formula::all([when, self.compare(&value, Eq, &own)]))
                });
                Vec::from_iter(cases.map(Formula::any))
            }
            _ => Vec::new(),
        }
    }

    fn substitution(&mut self, first: AtomId, second: AtomId) -> Option<Formula> {
        let ((function, old), (other, new)) = self.applied(first).zip(self.applied(second))?;
        let is_linear = matches!(
            function,
            Function::Quotient(_)
                | Function::Remainder(_)
                | Function::Min
                | Function::Max
                | Function::Abs
                | Function::NimSum
        );
        let (function, (x, y)) = (function.clone(), (Form::atom(first), Form::atom(second)));
        let pairs = match (&function, other) {
            (
                &Function::IsPower { base, below },
                &Function::IsPower { base: same, below: theirs },
            ) if base == same => {
                vec![(old[0].times(theirs), new[0].times(below))]
            }
            _ if function == *other
                && !is_linear
                && (first < second || function.is_predicate()) =>
            {
                old.iter().cloned().zip(new.iter().cloned()).collect()
            }
            _ => return None,
        };
        let mut options = pairs.iter().map(|(x, y)| self.compare(x, Ne, y)).collect_vec();
        match function.is_predicate() {
            true => options.extend([self.compare(&x, Lt, &Form::number(1)), self.at_least(&y, 1)]),
            false => options.push(self.compare(&x, Eq, &y)),
        }
        Some(Formula::any(options))
    }

    fn nim_instances(&mut self, atoms: &[AtomId], all: &mut Vec<(Lemma, Formula)>) {
        let sums = atoms
            .iter()
            .filter_map(|&atom| {
                Some((
                    Form::atom(atom),
                    self.applied(atom).filter(|own| *own.0 == Function::NimSum)?.1.to_vec(),
                ))
            })
            .collect_vec();
        let mut add = |own: &mut Self, lemma, values: [&Form; 2], terms: [&Form; 2]| {
            all.push((
                lemma,
                Formula::any([
                    own.compare(values[0], Ne, values[1]),
                    own.compare(terms[0], Eq, terms[1]),
                ]),
            ));
        };
        let zero = Form::default();
        for (value, terms) in &sums {
            if let [x, y] = &terms[..] {
                [([value, &zero], [x, y]), ([value, x], [y, &zero]), ([value, y], [x, &zero])]
                    .into_iter()
                    .for_each(|own| add(self, OneTerm, own.0, own.1));
            }
        }
        for (old, new) in sums.iter().tuple_combinations() {
            let only = |these: &[Form], those: &[Form]| {
                these.iter().filter(|own| !those.contains(own)).cloned().collect_vec()
            };
            let (gone, come) = (only(&old.1, &new.1), only(&new.1, &old.1));
            let is_shift = |shift: &Form| {
                gone.len() == come.len() && gone.iter().all(|own| come.contains(&(own - shift)))
            };
            match (&gone[..], &come[..]) {
                ([x], [y]) => add(self, OneTerm, [&old.0, &new.0], [x, y]),
                ([x], []) | ([], [x]) => add(self, OneTerm, [&old.0, &new.0], [x, &zero]),
                ([first, ..], _) if gone.len() % 2 == 1 => {
                    let shifts = come.iter().map(|own| first - own).filter(is_shift).collect_vec();
                    shifts
                        .iter()
                        .for_each(|shift| add(self, LowestBit, [&old.0, &new.0], [shift, &zero]));
                }
                _ => {}
            }
        }
    }

    /// That a nim-sum is 0, or one of its terms is above the nim-sum of the others.
    pub(crate) fn top_bit(&mut self, atom: AtomId) -> Option<[Formula; 2]> {
        let terms = self.applied(atom).filter(|own| *own.0 == Function::NimSum)?.1.to_vec();
        let lowers = (0..terms.len()).map(|at| {
            let others = self.apply(Function::NimSum, [&terms[..at], &terms[at + 1..]].concat());
            self.compare(&others, Lt, &terms[at])
        });
        Some([
            Formula::any(lowers.collect_vec()),
            self.compare(&Form::atom(atom), Eq, &Form::default()),
        ])
    }

    /// The residues that a power has, by each modulus that the facts use.
    fn power_residues(&mut self, atom: AtomId, facts: &[FactId], all: &mut Vec<(Lemma, Formula)>) {
        let Some((&Function::IsPower { base, below: 1 }, [given])) = self.applied(atom) else {
            return;
        };
        let moduli = facts.iter().filter_map(|&fact| match self.normal(fact) {
            Normal::Among(among) if (2..=40).contains(&among.modulus) => Some(among.modulus),
            _ => None,
        });
        let given = given.clone();
        for modulus in moduli.unique().collect_vec() {
            let powers = std::iter::successors(Some(1), |own| Some(own * base % modulus))
                .take(modulus as usize);
            let residues = self.state(Fact::Among(Among::new(given.clone(), modulus, powers)));
            all.push((
                Powers,
                Formula::any([self.compare(&Form::atom(atom), Lt, &Form::number(1)), residues]),
            ));
        }
    }

    /// The instances that speak of the atoms of these facts.
    pub(crate) fn instances(&mut self, facts: &[FactId]) -> Vec<(Lemma, Formula)> {
        let mut all = Vec::new();
        let (mut atoms, mut done) = (self.atoms_of(facts), Vec::new());
        while let Some(atom) = atoms.iter().copied().find(|own| !done.contains(own)) {
            done.push(atom);
            for formula in self.meaning(atom) {
                atoms = self.closure(atoms.into_iter().chain(self.atoms_of(&formula.facts())));
                all.push((Definition, formula));
            }
            self.power_residues(atom, facts, &mut all);
        }
        self.library_instances(&atoms, &mut all);
        self.nim_instances(&atoms, &mut all);
        for (&first, &second) in atoms.iter().cartesian_product(&atoms).filter(|own| own.0 != own.1)
        {
            all.extend(self.substitution(first, second).map(|own| (Substitution, own)));
        }
        all.retain(|own| !own.1.is(true));
        all
    }
}

#[cfg(test)]
mod tests {
    use lastmove_rules::{Budget, Meter};
    use num_bigint::BigInt;

    use super::*;
    use crate::algebra::Spelling;

    #[test]
    fn every_instance_holds_in_the_interpreter() {
        assert!(STATEMENTS.iter().all(Option::is_some));
        let budget = Budget::default();
        let meter = Meter::new(&budget);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut functions = vec![
            Function::Zeckendorf,
            Function::IsPrime,
            Function::Abs,
            Function::Quotient(3),
            Function::Remainder(4),
        ];
        for base in [2, 3] {
            functions.extend([
                Function::Valuation(base),
                Function::LowestPower(base),
                Function::Beatty { gap: base - 1, is_upper: true },
                Function::Index { gap: base - 1 },
            ]);
            functions.extend([1, 3].into_iter().flat_map(|below| {
                [Function::IsPower { base, below }, Function::TopPower { base, below }]
            }));
        }
        functions.extend([
            Function::Modulo,
            Function::Divides,
            Function::Min,
            Function::Max,
            Function::NimSum,
        ]);
        let mut seen = std::collections::BTreeSet::new();
        for function in functions {
            let mut algebra = Algebra::new(&meter);
            let slots = [0, 1, 2, 3].map(|slot| (algebra.variable("x"), slot));
            let [x, y, m, n] = slots.map(|own| Form::atom(own.0));
            let mut facts = vec![algebra.id(Fact::Among(Among::new(x.clone(), 6, [1])))];
            for own in [x.clone(), y.clone(), &x + &y] {
                let given = match function {
                    Function::Modulo | Function::Min | Function::Max => vec![own, m.plus(1)],
                    Function::Divides => vec![m.clone(), own],
                    Function::NimSum if own == y => vec![own, m.clone()],
                    Function::NimSum => vec![own.clone(), &(&m + &own) - &x, &(&n + &own) - &x],
                    _ => vec![own],
                };
                let value = algebra.apply(function.clone(), given);
                facts.extend(algebra.at_least(&value, 1).facts());
            }
            let mut instances = algebra.instances(&facts);
            let tops = algebra
                .atoms_of(&facts)
                .into_iter()
                .filter_map(|atom| algebra.top_bit(atom))
                .collect_vec();
            instances.extend(tops.into_iter().map(|own| (TopBit, Formula::any(own))));
            let spelling = Spelling { algebra: &algebra, slots: &slots, scope: 4 };
            let conds = instances.iter().map(|own| (own.0, spelling.formula(&own.1))).collect_vec();
            for (x, y) in (0..25).cartesian_product(0..25) {
                let point = [x, y, rng.i64(0..9), rng.i64(0..9)];
                let exact = point.map(BigInt::from);
                for (lemma, cond) in &conds {
                    assert_eq!(
                        cond.holds(&exact, &budget).ok(),
                        Some(true),
                        "{lemma:?} {function:?} {point:?}"
                    );
                    seen.insert(*lemma);
                }
                let atom = algebra.atoms_of(&facts[1..2]).pop().unwrap();
                let value = |form: &Form| {
                    spelling.form(form).eval(&exact, &budget).unwrap().floor().try_into().unwrap()
                };
                let given = algebra.applied(atom).unwrap().1.iter().map(value).collect_vec();
                assert_eq!(
                    function.value(&given, &budget),
                    Some(value(&Form::atom(atom))),
                    "{function:?} {point:?}"
                );
            }
        }
        assert!(
            LIBRARY.iter().all(|own| seen.contains(&own.2))
                && seen.contains(&LowestBit)
                && seen.contains(&TopBit)
        );
    }
}
