//! A tree of cases: as a proof, as advice, and as cases for a program.

use itertools::Itertools;
use lastmove_rules::{Cond, Expr, Fate, Stop};
use lastmove_theorem::Step;
use lastmove_theorem::piles::Case;
use lastmove_theorem::written::{Aim, Lemma, Play, Premises, Reason, Source};
use num_bigint::BigInt;

use super::Writer;
use crate::algebra::{FactId, Form, Formula, Spelling};
use crate::author::Author;
use crate::cover::{Candidate, Cover, Tree};
use crate::infer::Ground;
use crate::search::Proof;

/// The positions at which the cases are played by the plain interpreter.
const REPLAYS: usize = 24;

/// The nodes below some tests, each with the facts that lead to it.
fn branches(tree: &Tree) -> Vec<(Vec<FactId>, &Tree)> {
    let Tree::Test(both) = tree else { return vec![(Vec::new(), tree)] };
    both.iter()
        .flat_map(|(fact, tree)| {
            branches(tree).into_iter().map(|own| ([&[*fact], &own.0[..]].concat(), own.1))
        })
        .collect()
}

/// Each move, with all that holds where it is made.
fn leaves<'t>(
    author: &mut Author<'_>,
    tree: &'t Tree,
    path: &Formula,
) -> Vec<(Formula, &'t Candidate)> {
    let longer = |more: Formula| Formula::all([path.clone(), more]);
    match tree {
        Tree::Move(own, proof) => {
            let is_given = |source| {
                matches!(source, Source::Here(..) | Source::Lemma(Lemma::Beatty | Lemma::TopBit))
            };
            let found = proof
                .iter()
                .flat_map(|own| &own.steps)
                .filter(|own| matches!(&own.ground, Ground::Clause(own) if is_given(own.source)));
            vec![(longer(Formula::all(found.map(|own| Formula::of(&own.gives)))), own)]
        }
        Tree::Test(both) => both
            .iter()
            .flat_map(|own| leaves(author, &own.1, &longer(Formula::Fact(own.0))))
            .collect(),
        Tree::Say(clause, tree) => leaves(author, tree, &longer(clause.options[0].clone())),
        Tree::First(all) => {
            all.iter().map(|own| (Formula::all(own.goals.clone()), &**own)).collect()
        }
        Tree::Listed(all) => {
            let mut at = |point: &[i64]| {
                author.algebra.equal(
                    &author.model.here(),
                    &point.iter().copied().map(Form::number).collect_vec(),
                )
            };
            all.iter().filter_map(|own| Some((at(&own.0), own.1.as_ref()?))).collect()
        }
        Tree::Stuck(_) | Tree::Empty(_) => Vec::new(),
    }
}

impl Writer<'_, '_> {
    /// A move. Its letters hold until the local names are cleared.
    fn play(&mut self, own: &Candidate) -> Play {
        let lets = self.names.introduce(
            &self.author.algebra,
            &self.author.model.rules[own.rule].binders,
            &own.values,
        );
        Play {
            rule: self.author.model.rules[own.rule].written,
            lets,
            values: self.forms(&own.values),
            to: self.forms(&own.target),
        }
    }

    /// The goals of one aim, each with what it follows from, unless that is in sight.
    fn shows(
        &mut self,
        aim: Aim,
        goal: &Formula,
        proof: &Proof,
        heading: &[FactId],
    ) -> Result<Step, Stop> {
        let (direct, exists) = (Writer::direct(proof), self.author.model.exists.units());
        let (mut items, mut plain, mut given, mut shown) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for part in goal.conjuncts() {
            let is_shown = |own: &Formula| {
                own.is_conjunction() && own.facts().iter().all(|fact| proof.shown.contains(fact))
            };
            let Some(option) = part
                .disjuncts()
                .into_iter()
                .find(is_shown)
                .or(part.is_conjunction().then(|| part.clone()))
            else {
                items.push((self.formula(&part), Vec::new()));
                continue;
            };
            for fact in option.units() {
                let from = direct
                    .iter()
                    .find(|own| own.gives == [fact])
                    .map_or(vec![fact], |own| own.from.clone());
                let algebra = &self.author.algebra;
                match from.iter().copied().filter(|own| !algebra.tacit.contains(own)).collect_vec()
                    [..]
                {
                    [] if self.names.local.is_empty() || algebra.fact(fact).atoms().count() > 1 => {
                    }
                    [only]
                        if aim == Aim::Legal
                            && (exists.contains(&only)
                                || proof
                                    .steps
                                    .iter()
                                    .any(|own| own.gives == [only] && algebra.is_evident(own))) => {
                    }
                    [] => plain.push(fact),
                    [only]
                        if heading.contains(&only)
                            || proof
                                .steps
                                .iter()
                                .any(|own| own.gives == [only] && !algebra.is_evident(own))
                            || algebra.normal(only) == algebra.normal(fact) =>
                    {
                        plain.push(fact)
                    }
                    _ => items.push((self.formula(&Formula::Fact(fact)), self.cited(&from))),
                }
                given.extend(from);
                shown.push(fact);
            }
        }
        let items =
            self.facts(&plain).into_iter().map(|own| (own, Vec::new())).chain(items).collect();
        self.proved(
            Reason::Shows(aim, items),
            &Formula::of(&given),
            &Formula::of(&shown),
            Vec::new(),
        )
    }

    fn moved(
        &mut self,
        cover: &Cover,
        own: &Candidate,
        proof: &Option<Proof>,
        path: &Formula,
    ) -> Result<Vec<Step>, Stop> {
        let (reason, mut steps) = (Reason::Play(self.play(own)), Vec::new());
        match proof {
            None => steps.push(Step::new(Reason::Computed)),
            Some(proof) => {
                let inline = Writer::direct(proof)
                    .iter()
                    .map(|own| own.gives[0])
                    .chain([FactId::MAX])
                    .collect_vec();
                steps = self.proof(proof, &inline)?;
                let aims = [
                    Some(Aim::Legal),
                    cover.to.map(|to| Aim::Lands(to, own.family)),
                    (!own.goals[2].is(true)).then_some(Aim::Nearer),
                ];
                for (aim, goal) in
                    aims.into_iter().zip(&own.goals).filter_map(|own| Some((own.0?, own.1)))
                {
                    steps.push(self.shows(aim, goal, proof, &path.units())?);
                }
            }
        }
        self.names.local.clear();
        let given = Formula::all([cover.domain.clone(), path.clone()]);
        Ok(vec![self.claimed(reason, &given, &Formula::all(own.goals.clone()), steps)])
    }

    pub(super) fn tree(
        &mut self,
        cover: &Cover,
        tree: &Tree,
        path: &Formula,
    ) -> Result<Vec<Step>, Stop> {
        let model = self.author.model;
        match tree {
            Tree::Move(own, proof) => self.moved(cover, own, proof, path),
            Tree::First(_) => Ok(vec![Step::new(Reason::Computed)]),
            Tree::Listed(all) => {
                let to = |own: &Candidate| own.target.iter().map(|own| own.constant).collect();
                Ok(vec![Step::new(Reason::Listed(
                    all.iter().map(|own| (own.0.clone(), own.1.as_ref().map(to))).collect(),
                ))])
            }
            Tree::Empty(proof) => self.or_computed(proof),
            Tree::Stuck(rules) => {
                let mut steps = Vec::new();
                for (rule, proof) in rules {
                    let below = self.or_computed(proof)?;
                    steps.push(Step::of(
                        Reason::Rule(
                            model.rules[*rule].written,
                            self.forms(&model.rules[*rule].target),
                        ),
                        below,
                    ));
                }
                Ok(vec![Step::of(Reason::Stuck, steps)])
            }
            Tree::Say(clause, tree) => {
                let reason = Reason::Say(clause.source, self.formula(&clause.options[0]));
                let say = self.by_clause(
                    reason,
                    clause,
                    &Formula::any(clause.options.clone()),
                    Vec::new(),
                )?;
                Ok([
                    vec![say],
                    self.tree(
                        cover,
                        tree,
                        &Formula::all([path.clone(), clause.options[0].clone()]),
                    )?,
                ]
                .concat())
            }
            Tree::Test(_) => {
                let (mut steps, mut headings) = (Vec::new(), Vec::new());
                for (facts, tree) in branches(tree) {
                    let heading = self.author.algebra.merged(&facts);
                    let heading = Formula::of(
                        &self.author.algebra.essential(&heading, &model.exists.units())?,
                    );
                    let reason = Reason::If(self.formula(&heading));
                    steps.push(Step::of(
                        reason,
                        self.tree(cover, tree, &Formula::all([path.clone(), Formula::of(&facts)]))?,
                    ));
                    headings.push(heading);
                }
                let given = Formula::all([Formula::of(&cover.domain.units()), path.clone()]);
                Ok(vec![self.proved(
                    Reason::Cases(Source::Cases, Premises::default(), false),
                    &given,
                    &Formula::any(headings),
                    steps,
                )?])
            }
        }
    }

    /// The advice for a reader, and the cases with all their images.
    pub(super) fn plan(
        &mut self,
        cover: &Cover,
        has_draws: bool,
    ) -> Result<(Step, Vec<Case>), Stop> {
        let (model, mut advice, mut cases) = (self.author.model, Vec::new(), Vec::new());
        let is_symmetric = cover.tree.has_symmetry();
        let known = [model.exists.units(), model.open.units()].concat();
        let mut images = Vec::new();
        for (when, own) in leaves(self.author, &cover.tree, &Formula::truth(true)) {
            let facts = self.author.algebra.merged(&when.units());
            let facts = self.author.algebra.essential(&facts, &known)?;
            let shorter = Formula::all(
                [Formula::of(&facts)]
                    .into_iter()
                    .chain(when.conjuncts().into_iter().filter(|own| own.as_fact().is_none())),
            );
            // Where a term may have no value, the order of the conditions matters.
            let when = if self.author.algebra.claim(&Formula::truth(true), &when).is_some()
                && !matches!(cover.tree, Tree::First(_))
            {
                shorter
            } else {
                when
            };
            let shown = Vec::from_iter((!when.is(true)).then(|| self.formula(&when)));
            advice.push(Step::new(Reason::Advice(shown, self.play(own))));
            self.names.local.clear();
            images.push((when.clone(), own.rule, own.values.clone(), own.target.clone()));
            for symmetry in self.author.group.clone().iter().filter(|_| is_symmetric) {
                // The image of the position is the one at hand.
                let algebra = &mut self.author.algebra;
                let back = symmetry.apply(&model.piles).into_iter().zip(model.here()).collect_vec();
                let chosen = model.rules[own.rule]
                    .binders
                    .iter()
                    .copied()
                    .zip(own.values.iter().cloned())
                    .collect_vec();
                let (rule, values) = &symmetry.images[own.rule];
                let values = algebra.forms_with(values, &chosen);
                images.push((
                    algebra.with(&when, &back),
                    *rule,
                    algebra.forms_with(&values, &back),
                    algebra.forms_with(&symmetry.apply(&own.target), &back),
                ));
            }
        }
        let algebra = &self.author.algebra;
        let key = |own: &(Formula, usize, Vec<Form>, Vec<Form>)| {
            (
                own.0
                    .facts()
                    .into_iter()
                    .map(|fact| algebra.normal(fact).clone())
                    .sorted()
                    .collect_vec(),
                own.3.clone(),
            )
        };
        let slots = model.piles.iter().copied().zip(0..).collect_vec();
        let spelling = Spelling { algebra, slots: &slots, scope: slots.len() };
        let region = Formula::all(
            cover
                .domain
                .conjuncts()
                .into_iter()
                .filter(|own| has_draws && !model.exists.conjuncts().contains(own)),
        );
        for (when, rule, values, target) in images.into_iter().unique_by(key) {
            let when = Cond::all([spelling.formula(&region), spelling.formula(&when)]);
            cases.push(Case {
                region: cover.from,
                when,
                rule: model.rules[rule].written,
                values: spelling.forms(&values),
                to: spelling.forms(&target),
            });
        }
        Ok((
            Step::of(
                Reason::Plan(
                    cover.from,
                    is_symmetric.then(|| crate::symmetry::orders(&self.author.group)),
                ),
                advice,
            ),
            cases,
        ))
    }
}

impl Author<'_> {
    /// Whether the plain interpreter finds the cases right, at some small positions.
    pub(crate) fn replays(&self, cases: &[Case]) -> bool {
        let (budget, oracle) = (self.algebra.meter.budget(), self.problem.oracle);
        let small =
            self.samples.points.iter().filter(|own| own.iter().sum::<i64>() <= 40).collect_vec();
        let mut rng = fastrand::Rng::with_seed(0);
        cases.iter().map(|own| own.region).dedup().all(|region| {
            let inside = small.iter().filter(|own| oracle.has(region, own));
            rng.choose_multiple(inside, REPLAYS).into_iter().all(|point| {
                let position = point.iter().map(|&own| BigInt::from(own)).collect_vec();
                let is_open = matches!(
                    self.model.written.standing(&position, budget),
                    Ok(lastmove_rules::Standing::Open)
                );
                let Some(options) = self
                    .options(point, region.mover, 5000)
                    .filter(|own| is_open && (1..5000).contains(&own.len()))
                else {
                    return true;
                };
                let value = |expr: &Expr| {
                    i64::try_from(expr.eval(&position, budget).ok()?.to_integer()?).ok()
                };
                let chosen = cases.iter().find(|own| {
                    own.region == region
                        && own.when.holds(&position, budget).is_ok_and(|holds| holds)
                });
                let chosen = chosen.and_then(|own| {
                    Some((
                        own.rule,
                        own.values.iter().map(value).collect::<Option<_>>()?,
                        own.to.iter().map(value).collect::<Option<_>>()?,
                    ))
                });
                let aim = lastmove_theorem::piles::Region {
                    mover: region.mover.map(|own| own.other()),
                    fate: if region.fate == Fate::Win { Fate::Loss } else { Fate::Draw },
                };
                chosen.is_some_and(|own| options.contains(&own) && oracle.has(aim, &own.2))
            })
        })
    }
}
