//! The search for a refutation.
//!
//! In each case it finds an integer solution of what is known, and splits on a formula that the
//! solution violates, or else adds a lemma that it violates. A split or a lemma on which the rest
//! does not rest is left out of the tree, and the other side of such a split is never searched.

mod choice;
mod integers;
mod propagation;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use lastmove_rules::Meter;
use lastmove_terms::{Formula, Polynomial, SUBSTITUTION, Terms, lemma};
use num_bigint::BigUint;
use num_traits::{Signed, ToPrimitive};
use rustc_hash::FxHashMap;

use crate::instances::Candidate;
use crate::model::Model;
use crate::simplex::{Form, Literal, Reasons, Simplex};
use crate::{Open, Tree};

/// The most splits and lemmas above one case, and the most lemmas that are not mere values.
const DEEPEST: u64 = 900;
const MOST_LEMMAS: u32 = 24;
/// How often the search starts again.
const ATTEMPTS: u32 = 24;
/// The most branches above one in the search for an integer solution.
const MOST_BRANCHES: u32 = 48;
/// How many violated formulas or lemmas are compared.
const COMPARED: usize = 24;

/// A formula in terms of literals.
#[derive(Clone, Debug)]
enum Node {
    Literal(Literal),
    All(Vec<Node>),
    Any(Vec<Node>),
}

/// What is known in one case.
#[derive(Clone, Default)]
struct Case {
    simplex: Simplex,
    /// The formulas that are not known to hold by their literals.
    formulas: Vec<(Rc<Node>, Reasons)>,
    /// The atoms that the literals speak of, with their generations.
    atoms: BTreeMap<u32, u32>,
    /// The lemmas that say what some of them are, and have not been added yet, with their generations.
    meanings: Vec<(Candidate, u32)>,
    /// How many splits and lemmas lie above it.
    depth: u64,
    lemmas: u32,
    /// The generation of the atoms that come in now.
    generation: u32,
}

/// A refuted case.
struct Closed {
    tree: Tree,
    reasons: BigUint,
}

enum Solved {
    Closed(Closed),
    Model(Model),
}

struct Search<'a> {
    terms: &'a mut Terms,
    meter: &'a Meter<'a>,
    root: &'a Formula,
    /// Each form with its monomials, which are forms too.
    forms: Vec<(Polynomial, Vec<(Form, i64)>)>,
    numbers: FxHashMap<Polynomial, Form>,
    instances: FxHashMap<(&'static str, Vec<Polynomial>), Option<Rc<Node>>>,
    generations: FxHashMap<u32, u32>,
    /// The instances that have closed a case. They are preferred from then on.
    useful: BTreeSet<(&'static str, Vec<Polynomial>)>,
    /// After the first attempt the costs of lemmas are shaken, and more lemmas are allowed.
    attempt: u32,
    random: fastrand::Rng,
}

/// A proof that `formula`, whose atoms are in `terms`, has no solution.
pub fn refute<'a>(
    formula: &'a Formula,
    terms: &'a mut Terms,
    meter: &'a Meter<'a>,
) -> Result<Tree, Open> {
    let (forms, numbers, instances, generations, useful) = Default::default();
    let random = fastrand::Rng::with_seed(0);
    let mut search = Search {
        terms,
        meter,
        root: formula,
        forms,
        numbers,
        instances,
        generations,
        useful,
        random,
        attempt: 0,
    };
    let root = search.node(formula, 0).ok_or(Open::Stuck)?;
    let case = Case { formulas: vec![(Rc::new(root), Reasons::default())], ..Case::default() };
    loop {
        match search.close(case.clone()) {
            Err(Open::Stuck) if search.attempt < ATTEMPTS => search.attempt += 1,
            result => return result.map(|closed| closed.tree),
        }
    }
}

impl Case {
    /// Whether a formula is known to be false. If it is, the reasons are added.
    fn denies(&self, node: &Node, reasons: &mut Option<&mut BigUint>) -> bool {
        match node {
            Node::Literal(literal) => self
                .simplex
                .knows(!*literal)
                .inspect(|own| reasons.iter_mut().for_each(|all| **all |= &***own))
                .is_some(),
            Node::All(parts) => parts
                .iter()
                .find(|part| self.denies(part, &mut None))
                .is_some_and(|part| reasons.is_none() || self.denies(part, reasons)),
            Node::Any(parts) => parts.iter().all(|part| self.denies(part, reasons)),
        }
    }

    fn affirms(&self, node: &Node) -> bool {
        match node {
            Node::Literal(literal) => self.simplex.knows(*literal).is_some(),
            Node::All(parts) => parts.iter().all(|part| self.affirms(part)),
            Node::Any(parts) => parts.iter().any(|part| self.affirms(part)),
        }
    }

    /// The case one split or lemma further, and the reason that stands for that.
    fn below(&self) -> (Case, Reasons) {
        (Case { depth: self.depth + 1, ..self.clone() }, Rc::new(BigUint::from(1u8) << self.depth))
    }
}

impl Closed {
    /// Whether it rests on what was added below `case`. That is then no longer among its reasons.
    fn discharges(&mut self, case: &Case) -> bool {
        let rests = self.reasons.bit(case.depth);
        self.reasons.set_bit(case.depth, false);
        rests
    }
}

impl Search<'_> {
    fn form(&mut self, form: Polynomial) -> Option<Form> {
        if let Some(&known) = self.numbers.get(&form) {
            return Some(known);
        }
        let mut terms = Vec::new();
        for (monomial, factor) in form.terms() {
            let alone = Polynomial::of([(monomial.clone(), 1.into())]);
            let number = if alone == form { self.forms.len() as Form } else { self.form(alone)? };
            terms.push((number, factor.to_i64().filter(|own| own.abs() < 1 << 40)?));
        }
        self.numbers.insert(form.clone(), self.forms.len() as Form);
        self.forms.push((form, terms));
        Some(self.forms.len() as Form - 1)
    }

    /// `value >= 0`, for a polynomial in lowest terms.
    fn literal(&mut self, value: &Polynomial) -> Option<Literal> {
        let (form, constant) = value.split();
        let (is_upper, constant) = (
            form.terms().next()?.1.is_negative(),
            constant.to_i64().filter(|own| own.abs() < 1 << 60)?,
        );
        let (form, bound) = if is_upper { (-&form, constant) } else { (form, -constant) };
        Some(Literal { form: self.form(form)?, is_upper, bound })
    }

    fn polynomial(&self, literal: Literal) -> Polynomial {
        self.forms[literal.form as usize].0.plus(-literal.bound).times(if literal.is_upper {
            -1
        } else {
            1
        })
    }

    fn node(&mut self, formula: &Formula, generation: u32) -> Option<Node> {
        Some(match formula {
            Formula::AtLeast(value) => {
                value
                    .terms()
                    .flat_map(|term| term.0)
                    .for_each(|&atom| _ = self.generations.entry(atom).or_insert(generation));
                Node::Literal(self.literal(value)?)
            }
            Formula::All(parts) => Node::All(
                parts.iter().map(|part| self.node(part, generation)).collect::<Option<_>>()?,
            ),
            Formula::Any(parts) => Node::Any(
                parts.iter().map(|part| self.node(part, generation)).collect::<Option<_>>()?,
            ),
        })
    }

    /// Both sides of a literal, each by `job`, unless the first settles the matter.
    fn split(
        &mut self,
        case: &Case,
        literal: Literal,
        job: &dyn Fn(&mut Self, Case) -> Result<Solved, Open>,
    ) -> Result<Solved, Open> {
        let mut sides = Vec::new();
        for side in [literal, !literal] {
            let (mut below, reasons) = case.below();
            self.assert(&mut below, side, reasons)?;
            match job(self, below)? {
                Solved::Closed(mut closed) => match closed.discharges(case) {
                    true => sides.push(closed),
                    false => return Ok(Solved::Closed(closed)),
                },
                model => return Ok(model),
            }
        }
        let [yes, no] = <[Closed; 2]>::try_from(sides).map_err(|_| Open::Stuck)?;
        let tree = Tree::Split(self.polynomial(literal), Box::new([yes.tree, no.tree]));
        Ok(Solved::Closed(Closed { tree, reasons: yes.reasons | no.reasons }))
    }

    fn instance(&mut self, candidate: &Candidate, generation: u32) -> Option<Rc<Node>> {
        let key = (candidate.lemma, candidate.given.clone());
        if let Some(known) = self.instances.get(&key) {
            return known.clone();
        }
        self.meter.spend(300).ok()?;
        let formula = self.terms.instance(candidate.lemma, &candidate.given);
        let node = formula.and_then(|formula| self.node(&formula, generation)).map(Rc::new);
        self.instances.insert(key, node.clone());
        node
    }

    /// The generation of the latest atom of some polynomials.
    fn latest(&self, given: &[Polynomial]) -> u32 {
        let atoms = given.iter().flat_map(Polynomial::terms).flat_map(|term| term.0);
        atoms.filter_map(|atom| self.generations.get(atom).copied()).max().unwrap_or(0)
    }

    fn with_lemma(
        &mut self,
        case: &Case,
        candidate: Candidate,
        generation: u32,
    ) -> Result<Closed, Open> {
        let node = self.instance(&candidate, generation).ok_or(Open::Stuck)?;
        let (mut below, reasons) = case.below();
        below.formulas.push((node, reasons));
        below.generation = generation;
        // Now and then an attempt may go through a long table of values.
        let is_value = candidate.lemma == SUBSTITUTION
            && (self.attempt % 4 == 1 || !self.terms.shapes.is_empty());
        below.lemmas += u32::from(
            !["division", lemma::RANGE, lemma::CASE, lemma::WITNESS].contains(&candidate.lemma)
                && !is_value,
        );
        let mut closed = self.close(below)?;
        if closed.discharges(case) {
            self.useful.insert((candidate.lemma, candidate.given.clone()));
            closed.tree = Tree::Use(candidate.lemma, candidate.given, Box::new(closed.tree));
        }
        Ok(closed)
    }

    /// The values of the variables, if with them the formula truly holds.
    fn solution(&self, model: &Model) -> Option<Vec<i64>> {
        let truthful = model.truthful(self.terms);
        truthful.satisfies(self.terms, self.root).then_some(())?;
        let mut slots = Vec::new();
        for (monomial, value) in &truthful.given {
            let slot = self.terms.atom(monomial[0]).given[0].as_constant()?.to_usize()?;
            slots.resize(slots.len().max(slot + 1), 0);
            slots[slot] = *value;
        }
        Some(slots)
    }

    fn close(&mut self, mut case: Case) -> Result<Closed, Open> {
        if let Some(closed) = self.propagate(&mut case)? {
            return Ok(closed);
        }
        if case.depth >= DEEPEST || case.lemmas > MOST_LEMMAS + 2 * self.attempt {
            return Err(Open::Stuck);
        }
        if let Some((candidate, generation)) = case.meanings.pop() {
            return self.with_lemma(&case, candidate, generation);
        }
        let model = match self.integers(case.clone(), 0)? {
            Solved::Closed(closed) => return Ok(closed),
            Solved::Model(model) => crate::lists::completed(self.terms, model, &case.atoms),
        };
        let violated = case.formulas.iter().rev().filter(|own| !self.satisfies(&model, &own.0));
        let (mut best, mut known) = (None, FxHashMap::default());
        for (node, _) in violated.take(COMPARED) {
            if let (cases, Some(literal)) =
                self.look_ahead(&case, &self.ways(&case, &model, node), &mut known)?
            {
                best =
                    best.filter(|own: &(u32, Literal)| own.0 <= cases).or(Some((cases, literal)));
            }
        }
        let Some((_, literal)) = best else {
            if let Some(values) = self.solution(&model) {
                return Err(Open::Solution(values));
            }
            let candidate = self.lemma(&case, &model)?;
            let generation = self.latest(&candidate.given) + 2;
            return self.with_lemma(&case, candidate, generation);
        };
        match self.split(&case, literal, &|search, case| search.close(case).map(Solved::Closed))? {
            Solved::Closed(closed) => Ok(closed),
            Solved::Model(_) => Err(Open::Stuck),
        }
    }
}
