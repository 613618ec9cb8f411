//! The search for a short proof by cases.
//!
//! At each node the facts are added up, and every clause that has one option left gives it. Then
//! the node splits on the clause with the fewest options that are not ruled out. A split that a
//! case turns out not to need is dropped. Wider searches then try other orders, for fewer words.

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::Comparison::{Eq, Gt, Lt};
use lastmove_rules::Stop;
use lastmove_theorem::written::{Lemma, Source};
use rustc_hash::FxHashSet;

use crate::algebra::{Algebra, Among, AtomId, Fact, FactId, Form, Formula, Normal};
use crate::infer::{Ground, Inference};

/// The most values that a quantity is split into.
const MOST_VALUES: usize = 6;
/// The most splits of its own that a node tries.
const MOST_CUTS: usize = 10;
const DEEPEST: usize = 12;

/// Some options, of which one holds.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) source: Source,
    pub(crate) options: Vec<Formula>,
    /// Whether the options are the numbered families of a region.
    pub(crate) is_numbered: bool,
    /// The facts that it takes for granted.
    pub(crate) given: Vec<FactId>,
    /// The conditions of a lemma that follow from those, each from one.
    pub(crate) conditions: Vec<FactId>,
    /// Whether its last option, a lemma's conclusion, is still among them.
    pub(crate) is_forward: bool,
    /// What it takes for granted besides, and the reader need not be told again.
    pub(crate) background: Formula,
    /// The clause that had more options.
    pub(crate) whole: Option<Rc<Clause>>,
}

impl Clause {
    pub(crate) fn new(source: Source, options: Vec<Formula>) -> Clause {
        let background = if let Source::Lemma(_) | Source::Cases = source {
            Formula::truth(true)
        } else {
            Formula::any(options.clone())
        };
        Clause {
            source,
            options,
            is_numbered: false,
            given: Vec::new(),
            conditions: Vec::new(),
            is_forward: true,
            background,
            whole: None,
        }
    }

    /// Whether the case is not settled without it, as a rule.
    fn is_main(&self) -> bool {
        match self.source {
            Source::Lemma(Lemma::Definition) => {
                self.options.iter().all(|own| own.units().len() > 1)
            }
            Source::Lemma(lemma) => matches!(lemma, Lemma::TopBit | Lemma::Beatty),
            _ => true,
        }
    }
}

/// What is known in one case.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub(crate) facts: Vec<FactId>,
    pub(crate) clauses: Vec<Rc<Clause>>,
    /// Changes of variables that keep all that was assumed.
    pub(crate) symmetries: Vec<Rc<Vec<(AtomId, Form)>>>,
}

impl Context {
    pub(crate) fn assume(&mut self, formula: &Formula, source: Source) {
        for part in formula.conjuncts() {
            match part {
                Formula::Fact(fact) if self.facts.contains(&fact) => {}
                Formula::Fact(fact) => self.facts.push(fact),
                _ => self.clauses.push(Clause::new(source, part.disjuncts()).into()),
            }
        }
    }

    /// That the position is in one of these families.
    pub(crate) fn assume_families(&mut self, families: &[Formula], source: Source) {
        match families {
            [only] => self.assume(only, source),
            _ => self.clauses.push(
                Clause { is_numbered: true, ..Clause::new(source, families.to_vec()) }.into(),
            ),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Proof {
    pub(crate) steps: Vec<Inference>,
    /// The facts of the goals that the steps show.
    pub(crate) shown: Vec<FactId>,
    /// What is left after the steps.
    pub(crate) split: Option<Split>,
    pub(crate) uses: FxHashSet<FactId>,
    clauses: Vec<Rc<Clause>>,
    /// About how many words it takes.
    pub(crate) cost: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub(crate) clause: Rc<Clause>,
    /// Options, with the proof that serves each of them.
    pub(crate) cases: Vec<(Vec<usize>, Proof)>,
    /// Whether other options are images of these.
    pub(crate) by_symmetry: bool,
}

impl Proof {
    fn has_symmetry(&self) -> bool {
        self.split
            .iter()
            .any(|own| own.by_symmetry || own.cases.iter().any(|own| own.1.has_symmetry()))
    }
}

/// Why there is no proof.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Miss {
    Long,
    Open,
}

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many clauses a node tries to split on.
    width: usize,
    /// How many splits of other kinds a case may lie in.
    cuts: usize,
    depth: usize,
}

const fn effort(width: usize, cuts: usize) -> Effort {
    Effort { width, cuts, depth: DEEPEST }
}

/// Each effort, the steps that it may take, and the cost of a proof that makes it unnecessary.
pub(crate) const QUICK: &[(Effort, u64, usize)] = &[
    (effort(1, 0), 60_000_000, 0),
    (effort(1, 1), 15_000_000, usize::MAX),
    (effort(2, 1), 4_000_000, 50),
];
pub(crate) const THOROUGH: &[(Effort, u64, usize)] = &[
    (effort(1, 0), 120_000_000, 0),
    (effort(1, 1), 40_000_000, usize::MAX),
    (effort(1, 2), 60_000_000, usize::MAX),
    (effort(1, 3), 60_000_000, usize::MAX),
    (effort(2, 0), 60_000_000, 30),
    (effort(2, 1), 30_000_000, 50),
];

type Found = Result<Result<Proof, Miss>, Stop>;

/// A clause, and the options that need a proof.
struct Plan {
    clause: Rc<Clause>,
    options: Vec<usize>,
    alive: usize,
}

impl Algebra<'_> {
    /// A proof of the goals or, without any, of a contradiction.
    pub(crate) fn prove(
        &mut self,
        context: &Context,
        goals: Option<&[Formula]>,
        efforts: &[(Effort, u64, usize)],
    ) -> Result<Option<Proof>, Stop> {
        let mut context = context.clone();
        let options =
            context.clauses.iter().flat_map(|own| &own.options).chain(goals.into_iter().flatten());
        let facts =
            context.facts.iter().copied().chain(options.flat_map(Formula::facts)).collect_vec();
        for (lemma, formula) in self.instances(&facts) {
            match lemma {
                Lemma::Definition => context.assume(&formula, Source::Lemma(lemma)),
                _ => context
                    .clauses
                    .push(Clause::new(Source::Lemma(lemma), formula.disjuncts()).into()),
            }
        }
        let mut best: Option<Proof> = None;
        for &(effort, steps, enough) in efforts {
            if best.as_ref().map_or(effort.width > 1, |own| own.cost <= enough) {
                continue;
            }
            let (bound, meter) = (best.as_ref().map_or(usize::MAX, |own| own.cost), self.meter);
            match meter.within(steps, || self.node(context.clone(), goals, effort, bound)) {
                Ok(found) => best = found.ok().or(best),
                Err(Stop::Steps) if best.is_some() || meter.foresee(1).is_ok() => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(best)
    }

    fn node(
        &mut self,
        mut context: Context,
        goals: Option<&[Formula]>,
        effort: Effort,
        bound: usize,
    ) -> Found {
        let (mut proof, mut left) = (Proof::default(), goals.map(<[Formula]>::to_vec));
        if let Some(empty) =
            context.clauses.iter().find(|own| own.options.iter().all(|own| own.is(false)))
        {
            let split = Split { clause: empty.clone(), cases: Vec::new(), by_symmetry: false };
            return Ok(Ok(self.finished(proof, Some(split))));
        }
        loop {
            if let Some(steps) = self.clash(&context.facts, None)? {
                proof.steps.extend(steps.iter().cloned());
                proof.shown.clear();
                break;
            }
            if let Some(left) = &mut left {
                for goal in std::mem::take(left) {
                    match self.establish(&context.facts, &goal)? {
                        Some((steps, shown)) => {
                            proof.steps.extend(steps);
                            proof.shown.extend(shown);
                        }
                        None => left.push(goal),
                    }
                }
                if left.is_empty() {
                    break;
                }
            }
            if !self.propagate(&mut context, &mut proof.steps)? {
                return self.split(&context, proof, left.as_deref(), effort, bound);
            }
        }
        let proof = self.finished(proof, None);
        Ok(if proof.cost < bound { Ok(proof) } else { Err(Miss::Long) })
    }

    /// Drops the options that are ruled out, and adds what is then left alone. Says whether it added any.
    fn propagate(
        &mut self,
        context: &mut Context,
        steps: &mut Vec<Inference>,
    ) -> Result<bool, Stop> {
        let known = context.facts.len();
        'clauses: for clause in std::mem::take(&mut context.clauses) {
            if clause.is_numbered {
                context.clauses.push(clause);
                continue;
            }
            let whole = Some(clause.whole.clone().unwrap_or(clause.clone()));
            let (mut rest, mut reasons) =
                (Clause { options: Vec::new(), whole, ..(*clause).clone() }, Vec::new());
            for (at, option) in clause.options.iter().enumerate() {
                let is_last = at + 1 == clause.options.len();
                // A lemma with several conditions is used as it is stated.
                let is_kept = is_last
                    && (rest.options.is_empty()
                        || matches!(clause.source, Source::Lemma(own) if own.is_stated() && own != Lemma::OneTerm)
                            && !clause.is_main());
                if option.as_fact().map_or(Ok(false), |fact| self.implies(&context.facts, fact))? {
                    continue 'clauses;
                }
                let mut denied = None;
                if !is_kept && (clause.is_main() || rest.options.len() < 3) {
                    let denials = option
                        .units()
                        .into_iter()
                        .map(|own| self.not(&Formula::Fact(own)))
                        .collect_vec();
                    let denials = denials.iter().map(|own| {
                        Formula::of(
                            &own.units()
                                .into_iter()
                                .map(|own| self.as_known(&context.facts, own))
                                .collect_vec(),
                        )
                    });
                    denied = self.establish(&context.facts, &Formula::Any(denials.collect()))?;
                }
                let Some((mut own, facts)) = denied else {
                    rest.options.push(option.clone());
                    continue;
                };
                rest.is_forward &= !is_last;
                for fact in facts {
                    // A condition that is one step from a single fact is not spelled out.
                    let is_near = |own: &mut Inference| {
                        own.gives == [fact]
                            && matches!(own.ground, Ground::Sum)
                            && own.from.iter().filter(|own| !self.tacit.contains(own)).count() <= 1
                    };
                    rest.given.extend(own.pop_if(is_near).map_or(vec![fact], |own| own.from));
                    rest.conditions.push(fact);
                }
                rest.given = rest.given.into_iter().unique().collect();
                reasons.extend(own);
            }
            steps.extend(reasons);
            match &rest.options[..] {
                [only] if only.is_conjunction() => {
                    let gives = only
                        .units()
                        .into_iter()
                        .filter(|own| !context.facts.contains(own))
                        .collect_vec();
                    context.facts.extend(&gives);
                    if !gives.is_empty() {
                        steps.push(Inference {
                            from: rest.given.clone(),
                            gives,
                            ground: Ground::Clause(rest.into()),
                        });
                    }
                }
                _ => context.clauses.push(rest.into()),
            }
        }
        Ok(context.facts.len() > known)
    }

    /// The one of `facts` that says the same, if there is one.
    fn as_known(&self, facts: &[FactId], fact: FactId) -> FactId {
        facts.iter().copied().find(|&own| self.normal(own) == self.normal(fact)).unwrap_or(fact)
    }

    /// Keeps the steps that are needed, and works out what the proof uses and costs.
    fn finished(&self, mut proof: Proof, split: Option<Split>) -> Proof {
        proof.uses.extend(&proof.shown);
        if let Some(Split { clause, cases, by_symmetry }) = &split {
            proof.uses.extend(&clause.given);
            proof.clauses.push(clause.clone());
            proof.cost += self.lengths(&clause.given)
                + if clause.is_numbered { 0 } else { 4 }
                + usize::from(*by_symmetry) * 3;
            for (options, case) in cases {
                proof.cost += 1
                    + case.cost
                    + options
                        .iter()
                        .map(|&own| {
                            if clause.is_numbered {
                                1
                            } else {
                                self.lengths(&clause.options[own].units())
                            }
                        })
                        .sum::<usize>();
                proof.uses.extend(&case.uses);
                proof.clauses.extend(case.clauses.iter().cloned());
            }
        }
        let mut kept: Vec<Inference> = Vec::new();
        let steps = std::mem::take(&mut proof.steps);
        for (at, step) in steps.iter().enumerate().rev() {
            let is_first = |fact: &FactId| !steps[..at].iter().any(|own| own.gives.contains(fact));
            let gives = step
                .gives
                .iter()
                .copied()
                .filter(|own| proof.uses.contains(own) && is_first(own))
                .collect_vec();
            if step.gives.is_empty() || !gives.is_empty() {
                proof.uses.extend(&step.from);
                if let Ground::Clause(clause) = &step.ground {
                    proof.clauses.push(clause.clone());
                }
                kept.push(Inference { gives, ..step.clone() });
            }
        }
        kept.reverse();
        Proof { cost: proof.cost + self.cost(&kept), steps: kept, split, ..proof }
    }

    /// Whether two formulas plainly say the same.
    pub(crate) fn is_same(&mut self, first: &Formula, second: &Formula) -> Result<bool, Stop> {
        if first == second {
            return Ok(true);
        }
        for (these, those) in [(first, second), (second, first)] {
            let is_any = matches!((these, those), (Formula::Any(_), Formula::Any(_)));
            let parts = |own: &Formula| if is_any { own.disjuncts() } else { own.conjuncts() };
            'parts: for part in parts(these) {
                match part.as_fact() {
                    Some(fact) if !is_any && self.implies(&those.units(), fact)? => continue,
                    _ if !is_any && !matches!(part, Formula::Any(_)) => return Ok(false),
                    _ => {}
                }
                for other in
                    parts(those).iter().filter(|own| is_any || matches!(own, Formula::Any(_)))
                {
                    if self.is_same(&part, other)? {
                        continue 'parts;
                    }
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The options that are no image of an earlier one.
    pub(crate) fn representatives(
        &mut self,
        options: &[Formula],
        symmetries: &[Rc<Vec<(AtomId, Form)>>],
    ) -> Result<Vec<usize>, Stop> {
        let (mut kept, mut images) = (Vec::new(), Vec::<Formula>::new());
        'options: for (at, option) in options.iter().enumerate().filter(|own| !own.1.is(false)) {
            for image in &images {
                if self.is_same(option, image)? {
                    continue 'options;
                }
            }
            kept.push(at);
            images.extend(symmetries.iter().map(|own| self.with(option, own)).collect_vec());
            images = images.into_iter().unique().collect();
        }
        Ok(kept)
    }

    /// The context in which `option` holds as well.
    pub(crate) fn within_case(
        &mut self,
        context: &Context,
        option: &Formula,
        source: Source,
    ) -> Result<Context, Stop> {
        let mut inner = Context { symmetries: Vec::new(), ..context.clone() };
        inner.assume(option, source);
        for symmetry in &context.symmetries {
            let image = self.with(option, symmetry);
            inner.symmetries.extend(self.is_same(option, &image)?.then(|| symmetry.clone()));
        }
        Ok(inner)
    }

    fn plan(&mut self, context: &Context, clause: Rc<Clause>) -> Result<Plan, Stop> {
        let (options, mut alive) = (self.representatives(&clause.options, &context.symmetries)?, 0);
        for &option in &options {
            let facts =
                context.facts.iter().copied().chain(clause.options[option].units()).unique();
            alive += usize::from(self.clash(&facts.collect_vec(), None)?.is_none());
        }
        Ok(Plan { clause, options, alive })
    }

    /// Splits that no clause asks for.
    fn cuts(
        &mut self,
        context: &Context,
        conditions: &[FactId],
        goals: &[Formula],
    ) -> Vec<Rc<Clause>> {
        let mut all: Vec<(Vec<FactId>, Vec<Formula>)> = Vec::new();
        for fact in goals
            .iter()
            .filter(|own| own.as_fact().is_none())
            .flat_map(Formula::facts)
            .chain(conditions.iter().copied())
        {
            let fact = self.tidy(fact);
            all.push((Vec::new(), vec![Formula::Fact(fact), self.not(&Formula::Fact(fact))]));
        }
        for &fact in &context.facts {
            match (self.normal(fact).clone(), self.fact(fact).clone()) {
                (Normal::NonZero(_), Fact::Compare(x, _, y)) => {
                    all.push((vec![fact], [Lt, Gt].map(|how| self.compare(&x, how, &y)).into()))
                }
                (Normal::Among(own), _) if (2..=MOST_VALUES).contains(&own.values.len()) => {
                    all.push((vec![fact], self.each_value(fact)))
                }
                (Normal::AtLeast(low), _) if low.leads_upwards() => {
                    for &other in &context.facts {
                        let Normal::AtLeast(high) = self.normal(other).clone() else { continue };
                        if (&low + &high)
                            .as_number()
                            .is_some_and(|own| (1..MOST_VALUES as i64).contains(&own))
                        {
                            let values = (-low.constant..=high.constant)
                                .map(|own| self.compare(&low.bare(), Eq, &Form::number(own)));
                            all.push((vec![fact, other], values.collect()));
                        }
                    }
                }
                _ => {}
            }
        }
        let mut all = all.into_iter().sorted_by_key(|own| own.1.len()).collect_vec();
        for fact in context.facts.iter().copied().chain(goals.iter().flat_map(Formula::facts)) {
            let Normal::Among(Among { form, modulus: modulus @ 2..=4, .. }) =
                self.normal(fact).clone()
            else {
                continue;
            };
            for atom in form.atoms().filter(|_| form.terms.len() > 1) {
                let residues = (0..modulus).map(|own| {
                    self.state(Fact::Among(Among::new(Form::atom(atom), modulus, [own])))
                });
                all.push((Vec::new(), residues.collect()));
            }
        }
        let is_new = |own: &(Vec<FactId>, Vec<Formula>)| {
            !own.1.iter().any(|option| {
                option.units().iter().all(|fact| context.facts.contains(fact))
                    && option.is_conjunction()
            })
        };
        let cuts = all.into_iter().filter(is_new).unique_by(|own| own.1.clone());
        cuts.map(|(given, options)| Clause { given, ..Clause::new(Source::Cases, options) }.into())
            .collect()
    }

    fn split(
        &mut self,
        context: &Context,
        proof: Proof,
        goals: Option<&[Formula]>,
        effort: Effort,
        mut bound: usize,
    ) -> Found {
        if effort.depth == 0 || bound < 12 {
            return Ok(Err(if bound < 12 { Miss::Long } else { Miss::Open }));
        }
        let is_extreme = |own: &Clause| {
            own.source == Source::Lemma(Lemma::Definition)
                && own.options.iter().all(|own| {
                    own.as_fact().is_some_and(|own| matches!(self.normal(own), Normal::Zero(_)))
                })
        };
        let (main, lemmas): (Vec<_>, Vec<_>) =
            context.clauses.iter().cloned().partition(|own| own.is_main() || is_extreme(own));
        let mut plans = main
            .into_iter()
            .map(|clause| self.plan(context, clause))
            .collect::<Result<Vec<_>, Stop>>()?;
        plans.sort_by_key(|own| {
            (own.alive > 0, own.clause.source == Source::Rules && own.alive > 1, own.alive)
        });
        plans.truncate(effort.width);
        let main = plans.len();
        if effort.cuts > 0 && (main == 0 || effort.width > 1) {
            let conditions = lemmas
                .iter()
                .filter(|own| own.options.len() <= 2)
                .filter_map(|own| own.options[0].as_fact())
                .collect_vec();
            let extra = self.cuts(context, &conditions, goals.unwrap_or_default()).into_iter();
            let mut extra = extra
                .take(3 * MOST_CUTS)
                .map(|clause| self.plan(context, clause))
                .collect::<Result<Vec<_>, Stop>>()?;
            extra.sort_by_key(|own| own.alive);
            plans.extend(extra.into_iter().take(if main == 0 { MOST_CUTS } else { 2 }));
        }
        let mut best = Err(Miss::Open);
        for (at, plan) in plans.iter().enumerate() {
            let inner = Effort {
                cuts: effort.cuts - usize::from(at >= main),
                depth: effort.depth - 1,
                ..effort
            };
            match self.cases(context, (&proof, plan), goals, inner, bound)? {
                Ok(found) => (bound, best) = (found.cost, Ok(found)),
                // The other clauses were there for it to use.
                Err(Miss::Open) if at == 0 && main > 0 => break,
                Err(Miss::Long) if best.is_err() => best = Err(Miss::Long),
                Err(_) => {}
            }
            if best.is_ok() && effort.width == 1 {
                break;
            }
        }
        Ok(best)
    }

    fn cases(
        &mut self,
        context: &Context,
        (proof, plan): (&Proof, &Plan),
        goals: Option<&[Formula]>,
        effort: Effort,
        bound: usize,
    ) -> Found {
        let (clause, mut outer) = (&plan.clause, context.clone());
        outer.clauses.retain(|own| !Rc::ptr_eq(own, clause));
        let (mut cases, mut left, mut whole) = (Vec::<(Vec<usize>, Proof)>::new(), bound, None);
        // For each case, the facts with which its proof serves another option too.
        let mut needs: Vec<Option<Vec<FactId>>> = Vec::new();
        for &option in &plan.options {
            let inner = self.within_case(&outer, &clause.options[option], clause.source)?;
            let (facts, clauses) = (
                inner.facts[outer.facts.len()..].to_vec(),
                inner.clauses[outer.clauses.len()..].to_vec(),
            );
            if let Some(at) = needs.iter().position(|own| {
                own.as_ref().is_some_and(|own| own.iter().all(|own| inner.facts.contains(own)))
            }) {
                cases[at].0.push(option);
                continue;
            }
            let case = match self.node(inner, goals, effort, left)? {
                Ok(case) => case,
                miss => return Ok(miss),
            };
            let is_inner = |used: &Rc<Clause>| {
                clauses.iter().any(|own| Rc::ptr_eq(own, used.whole.as_ref().unwrap_or(used)))
            };
            if !facts.iter().any(|own| case.uses.contains(own))
                && !case.clauses.iter().any(is_inner)
            {
                let (steps, shown) = (
                    [&proof.steps[..], &case.steps].concat(),
                    [&proof.shown[..], &case.shown].concat(),
                );
                whole = Some(self.finished(Proof { steps, shown, ..Proof::default() }, case.split));
                break;
            }
            left = left.saturating_sub(case.cost + 3);
            let is_plain = !case.clauses.iter().any(is_inner) && !case.has_symmetry();
            needs.push(
                is_plain.then(|| facts.into_iter().filter(|own| case.uses.contains(own)).collect()),
            );
            cases.push((vec![option], case));
        }
        let by_symmetry =
            plan.options.len() < clause.options.iter().filter(|own| !own.is(false)).count();
        let whole = whole.unwrap_or_else(|| {
            self.finished(proof.clone(), Some(Split { clause: clause.clone(), cases, by_symmetry }))
        });
        Ok(if whole.cost < bound { Ok(whole) } else { Err(Miss::Long) })
    }
}
