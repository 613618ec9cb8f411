//! The atoms, facts and formulas of one game, each made once.

mod atom;
mod fact;
mod form;
mod spell;
mod translate;

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::{Comparison, Meter};
use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::atom::{Atom, Function, slope};
pub(crate) use self::fact::{Among, Fact, LARGEST_MODULUS, Normal};
pub(crate) use self::form::{AtomId, Form, inverse};
pub(crate) use self::spell::{Spelling, slopes};
pub(crate) use self::translate::Ratio;
use crate::infer::Inference;

/// The number of a fact.
pub(crate) type FactId = usize;

/// Forms that take the places of variables.
pub(crate) type Substitution = [(AtomId, Form)];

/// Facts joined by "and" and "or".
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Formula {
    Fact(FactId),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub(crate) fn truth(value: bool) -> Formula {
        if value { Formula::All(Vec::new()) } else { Formula::Any(Vec::new()) }
    }

    pub(crate) fn is(&self, value: bool) -> bool {
        *self == Formula::truth(value)
    }

    fn joined(is_all: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let flat = parts
            .into_iter()
            .flat_map(|part| if is_all { part.conjuncts() } else { part.disjuncts() });
        let mut kept: Vec<Formula> = flat.unique().collect();
        match kept.len() {
            _ if kept.iter().any(|part| part.is(!is_all)) => Formula::truth(!is_all),
            1 => kept.swap_remove(0),
            _ if is_all => Formula::All(kept),
            _ => Formula::Any(kept),
        }
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::joined(true, parts)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::joined(false, parts)
    }

    pub(crate) fn of(facts: &[FactId]) -> Formula {
        Formula::all(facts.iter().copied().map(Formula::Fact))
    }

    pub(crate) fn conjuncts(&self) -> Vec<Formula> {
        if let Formula::All(parts) = self { parts.clone() } else { vec![self.clone()] }
    }

    pub(crate) fn disjuncts(&self) -> Vec<Formula> {
        if let Formula::Any(parts) = self { parts.clone() } else { vec![self.clone()] }
    }

    pub(crate) fn as_fact(&self) -> Option<FactId> {
        if let Formula::Fact(fact) = self { Some(*fact) } else { None }
    }

    /// The facts that it asserts outright.
    pub(crate) fn units(&self) -> Vec<FactId> {
        self.conjuncts().iter().filter_map(Formula::as_fact).collect()
    }

    pub(crate) fn is_conjunction(&self) -> bool {
        self.conjuncts().iter().all(|part| part.as_fact().is_some())
    }

    /// Every fact in it.
    pub(crate) fn facts(&self) -> Vec<FactId> {
        match self {
            Formula::Fact(fact) => vec![*fact],
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().flat_map(Formula::facts).collect()
            }
        }
    }

    /// The first `most` terms of its disjunctive normal form.
    pub(crate) fn terms(&self, most: usize) -> Vec<Vec<FactId>> {
        match self {
            Formula::Fact(fact) => vec![vec![*fact]],
            Formula::Any(parts) => {
                parts.iter().flat_map(|part| part.terms(most)).take(most).collect()
            }
            Formula::All(parts) => parts.iter().fold(vec![Vec::new()], |terms, part| {
                let pairs = terms.iter().cartesian_product(part.terms(most));
                pairs.map(|(before, more)| [&before[..], &more].concat()).take(most).collect()
            }),
        }
    }
}

pub(crate) struct Algebra<'a> {
    pub(crate) meter: &'a Meter<'a>,
    atoms: Vec<Atom>,
    atom_numbers: FxHashMap<Atom, AtomId>,
    facts: Vec<(Fact, Normal)>,
    fact_numbers: FxHashMap<Fact, FactId>,
    /// What became of each attempt to refute some facts.
    pub(crate) clashes: FxHashMap<Vec<FactId>, Option<Rc<[Inference]>>>,
    /// The facts that go without saying: that a pile is not negative, or what a remainder is.
    pub(crate) tacit: FxHashSet<FactId>,
    /// Whether a number has grown past what a [`Form`] holds exactly. Then nothing here counts.
    pub(crate) has_overflowed: bool,
}

impl<'a> Algebra<'a> {
    pub(crate) fn new(meter: &'a Meter<'a>) -> Algebra<'a> {
        let (atoms, atom_numbers, facts, fact_numbers, clashes, tacit) = Default::default();
        Algebra {
            meter,
            atoms,
            atom_numbers,
            facts,
            fact_numbers,
            clashes,
            tacit,
            has_overflowed: false,
        }
    }

    pub(crate) fn atom(&self, atom: AtomId) -> &Atom {
        &self.atoms[atom]
    }

    /// The function and the arguments of an atom that is no variable.
    pub(crate) fn applied(&self, atom: AtomId) -> Option<(&Function, &[Form])> {
        match &self.atoms[atom] {
            Atom::Variable(..) => None,
            Atom::Apply(function, given) => Some((function, given)),
        }
    }

    pub(crate) fn fact(&self, fact: FactId) -> &Fact {
        &self.facts[fact].0
    }

    pub(crate) fn normal(&self, fact: FactId) -> &Normal {
        &self.facts[fact].1
    }

    pub(crate) fn variable(&mut self, name: &str) -> AtomId {
        self.atoms.push(Atom::Variable(name.into(), self.atoms.len()));
        self.atoms.len() - 1
    }

    /// A function's value: an atom, unless it is plainly something else.
    pub(crate) fn apply(&mut self, mut function: Function, mut given: Vec<Form>) -> Form {
        self.has_overflowed |= !given.iter().all(Form::is_tame);
        match &mut function {
            Function::Quotient(divisor) if given[0].content() % *divisor == 0 => {
                return given[0].map(|own| own.div_euclid(*divisor));
            }
            Function::Remainder(modulus) if given[0].content() % *modulus == 0 => {
                return Form::number(given[0].constant.rem_euclid(*modulus));
            }
            Function::Min | Function::Max => given = given.into_iter().sorted().dedup().collect(),
            Function::Abs if !given[0].leads_upwards() => given[0] = -&given[0],
            Function::NimSum => given = self.nim_terms(given),
            Function::IsPower { below, .. } | Function::TopPower { below, .. } => {
                let common = given[0].content().gcd(&given[0].constant).gcd(below);
                (given[0], *below) = (given[0].map(|own| own / common), *below / common);
            }
            Function::Modulo if let Some(modulus @ 1..) = given[1].as_number() => {
                return self.apply(Function::Remainder(modulus), vec![given[0].clone()]);
            }
            Function::Divides if given[0] == given[1] => return Form::number(1),
            _ => {}
        }
        if given.len() == 1 && matches!(function, Function::Min | Function::Max | Function::NimSum)
        {
            return given.swap_remove(0);
        }
        let numbers: Option<Vec<i64>> = given.iter().map(Form::as_number).collect();
        if let Some(value) = numbers.and_then(|own| function.value(&own, self.meter.budget())) {
            return Form::number(value);
        }
        let atom = Atom::Apply(function, given);
        Form::atom(*self.atom_numbers.entry(atom.clone()).or_insert_with(|| {
            self.atoms.push(atom);
            self.atoms.len() - 1
        }))
    }

    /// The terms of a nim-sum, with inner ones opened and pairs cancelled.
    fn nim_terms(&self, given: Vec<Form>) -> Vec<Form> {
        let opened = given.into_iter().flat_map(|form| {
            match form.as_atom().and_then(|atom| self.applied(atom)) {
                Some((Function::NimSum, inner)) => inner.to_vec(),
                _ => vec![form],
            }
        });
        let counted = opened.filter(|form| *form != Form::default()).sorted().dedup_with_count();
        counted.filter(|own| own.0 % 2 == 1).map(|own| own.1).collect()
    }

    pub(crate) fn id(&mut self, fact: Fact) -> FactId {
        self.has_overflowed |= !fact.forms().all(Form::is_tame);
        *self.fact_numbers.entry(fact.clone()).or_insert_with(|| {
            let normal = fact.normal();
            self.facts.push((fact, normal));
            self.facts.len() - 1
        })
    }

    /// A fact as a formula, which is true or false outright if the fact is.
    pub(crate) fn state(&mut self, mut fact: Fact) -> Formula {
        // With a constant divisor, divisibility is a fact about residues.
        if let Some((atom, holds)) = self.as_predicate(&fact)
            && let Some((Function::Divides, [divisor, number])) = self.applied(atom)
            && let Some(modulus @ 1..=LARGEST_MODULUS) = divisor.as_number()
        {
            let multiples = Among::new(number.clone(), modulus, [0]);
            fact = Fact::Among(if holds { multiples } else { multiples.others() });
        }
        let fact = self.id(fact);
        if let Normal::Truth(truth) = self.normal(fact) {
            Formula::truth(*truth)
        } else {
            Formula::Fact(fact)
        }
    }

    /// The predicate that a fact asserts or denies, if that is all that it does.
    pub(crate) fn as_predicate(&self, fact: &Fact) -> Option<(AtomId, bool)> {
        let atom = fact.atoms().exactly_one().ok()?;
        self.applied(atom).filter(|own| own.0.is_predicate())?;
        let normal = fact.normal();
        let form = normal.form()?;
        let [no, yes] =
            [0, 1].map(|value| normal.accepts(form.coefficient(atom) * value + form.constant));
        (no != yes).then_some((atom, yes))
    }

    pub(crate) fn compare(&mut self, left: &Form, how: Comparison, right: &Form) -> Formula {
        self.state(Fact::Compare(left.clone(), how, right.clone()))
    }

    pub(crate) fn at_least(&mut self, form: &Form, number: i64) -> Formula {
        self.compare(form, Comparison::Ge, &Form::number(number))
    }

    /// The same fact, as a person would write it from scratch.
    pub(crate) fn tidy(&mut self, fact: FactId) -> FactId {
        self.id(self.normal(fact).tidy())
    }

    pub(crate) fn denial(&mut self, fact: FactId) -> Option<FactId> {
        self.fact(fact).denied().map(|own| self.id(own))
    }

    pub(crate) fn not(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Fact(fact) => match self.denial(*fact) {
                Some(denial) => Formula::Fact(denial),
                None => {
                    let each = self.each_value(*fact);
                    self.not(&Formula::Any(each))
                }
            },
            Formula::All(parts) => {
                Formula::any(parts.iter().map(|part| self.not(part)).collect_vec())
            }
            Formula::Any(parts) => {
                Formula::all(parts.iter().map(|part| self.not(part)).collect_vec())
            }
        }
    }

    /// A fact about a set of values or residues, as a case for each.
    pub(crate) fn each_value(&mut self, fact: FactId) -> Vec<Formula> {
        let Fact::Among(Among { form, modulus, values }) = self.fact(fact).clone() else {
            return vec![Formula::Fact(fact)];
        };
        let only = |&value: &i64| match modulus {
            0 => Fact::Compare(form.clone(), Comparison::Eq, Form::number(value)),
            _ => Fact::Among(Among::new(form.clone(), modulus, [value])),
        };
        values.iter().map(|value| self.state(only(value))).filter(|own| !own.is(false)).collect()
    }

    pub(crate) fn form_with(&mut self, form: &Form, values: &Substitution) -> Form {
        let mut sum = Form::number(form.constant);
        for &(atom, factor) in &form.terms {
            let value = match (values.iter().find(|own| own.0 == atom), self.atoms[atom].clone()) {
                (Some(own), _) => own.1.clone(),
                (None, Atom::Variable(..)) => Form::atom(atom),
                (None, Atom::Apply(function, given)) => {
                    let given = given.iter().map(|own| self.form_with(own, values)).collect();
                    self.apply(function, given)
                }
            };
            sum = sum.mixed(1, &value, factor);
        }
        sum
    }

    pub(crate) fn forms_with(&mut self, forms: &[Form], values: &Substitution) -> Vec<Form> {
        forms.iter().map(|form| self.form_with(form, values)).collect()
    }

    /// The same residue, with `x` for a multiple of `x % m` wherever that makes no difference.
    fn without_remainders(&self, form: Form, modulus: i64) -> Form {
        let plain = |sum: Form, &(atom, factor): &(AtomId, i64)| match self.applied(atom) {
            Some((&Function::Remainder(own), given))
                if modulus > 0 && factor.saturating_mul(own) % modulus == 0 =>
            {
                sum.without(atom).mixed(1, &given[0], factor).reduced(modulus)
            }
            _ => sum,
        };
        form.terms.iter().fold(form.clone(), plain)
    }

    pub(crate) fn with(&mut self, formula: &Formula, values: &Substitution) -> Formula {
        match formula {
            Formula::Fact(fact) => {
                let fact = match self.fact(*fact).clone() {
                    Fact::Compare(left, how, right) => Fact::Compare(
                        self.form_with(&left, values),
                        how,
                        self.form_with(&right, values),
                    ),
                    Fact::Among(among) => {
                        let form = self.form_with(&among.form, values);
                        Fact::Among(Among {
                            form: self.without_remainders(form, among.modulus),
                            ..among
                        })
                    }
                };
                self.state(fact)
            }
            Formula::All(parts) => {
                Formula::all(parts.iter().map(|part| self.with(part, values)).collect_vec())
            }
            Formula::Any(parts) => {
                Formula::any(parts.iter().map(|part| self.with(part, values)).collect_vec())
            }
        }
    }

    /// These atoms and all those inside them, in ascending order.
    pub(crate) fn closure(&self, atoms: impl IntoIterator<Item = AtomId>) -> Vec<AtomId> {
        let (mut all, mut waiting) = (Vec::new(), atoms.into_iter().collect_vec());
        while let Some(atom) = waiting.pop() {
            if !all.contains(&atom) {
                all.push(atom);
                waiting.extend(
                    self.applied(atom).into_iter().flat_map(|own| own.1).flat_map(Form::atoms),
                );
            }
        }
        all.sort_unstable();
        all
    }

    pub(crate) fn atoms_of(&self, facts: &[FactId]) -> Vec<AtomId> {
        self.closure(facts.iter().flat_map(|&fact| self.fact(fact).atoms()))
    }

    /// Whether a variable occurs in a form, at any depth.
    pub(crate) fn depends(&self, form: &Form, variable: AtomId) -> bool {
        let is_inside = |atom| {
            self.applied(atom)
                .is_some_and(|own| own.1.iter().any(|own| self.depends(own, variable)))
        };
        form.atoms().any(|atom| atom == variable || is_inside(atom))
    }

    /// About how many words a form takes, with each sign as one.
    pub(crate) fn form_length(&self, form: &Form) -> usize {
        let atom = |atom| match self.applied(atom) {
            None | Some((Function::Index { .. }, _)) => 1,
            Some((function, given)) => {
                let own = if let Function::Opaque(_) = function { 6 } else { given.len() };
                own + given.iter().map(|own| self.form_length(own)).sum::<usize>()
            }
        };
        (form.atoms().map(|own| 1 + atom(own)).sum::<usize>() + 2 * usize::from(form.constant != 0))
            .max(2)
            - 1
    }

    /// The same for a fact.
    pub(crate) fn length(&self, fact: FactId) -> usize {
        let sides: usize = self.fact(fact).forms().map(|form| self.form_length(form)).sum();
        match self.fact(fact) {
            Fact::Compare(..) => sides + 1,
            Fact::Among(Among { modulus: 2, .. }) => sides + 2,
            Fact::Among(Among { modulus, values, .. }) => {
                let others =
                    usize::try_from(*modulus).ok().and_then(|own| own.checked_sub(values.len()));
                sides + 3 + values.len().min(others.unwrap_or(usize::MAX))
            }
        }
    }

    pub(crate) fn lengths(&self, facts: &[FactId]) -> usize {
        facts
            .iter()
            .map(|fact| if self.tacit.contains(fact) { 1 } else { 1 + self.length(*fact) })
            .sum()
    }
}
