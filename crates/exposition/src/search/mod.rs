//! The search for a short proof by cases.
//!
//! At each node the facts are added up, and every clause that has one option left gives it. Then
//! the node splits on the clause with the fewest options that are not ruled out. A split that a
//! case turns out not to need is dropped. Wider searches then try other orders, for fewer words.

mod context;
mod splits;

use std::rc::Rc;

use itertools::Itertools;
use lastmove_rules::Stop;
use lastmove_theorem::written::{Lemma, Source};
use rustc_hash::FxHashSet;

pub(crate) use self::context::{Clause, Context};
use crate::algebra::{Algebra, AtomId, FactId, Form, Formula};
use crate::infer::{Ground, Inference};

const DEEPEST: usize = 12;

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
}
