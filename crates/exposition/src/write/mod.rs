//! A solution, as steps in the order in which they are read.

mod names;
mod proofs;
mod splits;
mod strategy;

use std::collections::BTreeSet;

use itertools::Itertools;
use lastmove_rules::{Cond, Expr, Fate, Player, Stop};
use lastmove_theorem::Step;
use lastmove_theorem::written::{Description, Fall, Lemma, Reason, Source};

use self::names::Names;
use crate::Exposition;
use crate::algebra::{FactId, Form, Formula, slopes};
use crate::author::{Agreement, Author, Closure, Draft};
use crate::cover::Cover;
use crate::ending::Measure;
use crate::sets::Set;
use crate::symmetry::orders;

struct Writer<'a, 'b> {
    author: &'a mut Author<'b>,
    names: Names,
    lemmas: BTreeSet<Lemma>,
    /// The facts that the cases at hand use without repeating them.
    throughout: Vec<FactId>,
    /// Whether the prover has accepted every claim.
    is_sound: bool,
}

/// A letter for a function, that the rules do not use.
pub(crate) fn free_letter(author: &Author<'_>, letters: &str) -> String {
    Names::new(author.model).free(letters)
}

impl Writer<'_, '_> {
    fn facts(&mut self, facts: &[FactId]) -> Vec<Cond> {
        self.names.facts(&self.author.algebra, facts)
    }

    fn formula(&mut self, formula: &Formula) -> Cond {
        self.names.formula(&self.author.algebra, formula)
    }

    fn forms(&mut self, forms: &[Form]) -> Vec<Expr> {
        self.names.forms(&self.author.algebra, forms)
    }

    fn set(&mut self, set: &Set) -> Step {
        Step::new(match set.pairs {
            Some(pairs) => Reason::Pairs {
                letters: self.names.beatty.clone(),
                slopes: slopes(pairs.gap).into(),
                gap: pairs.gap,
                offset: pairs.offset,
            },
            None => {
                Reason::Set(set.region, set.families.iter().map(|own| self.formula(own)).collect())
            }
        })
    }

    fn closure(&mut self, closure: &Closure) -> Result<Step, Stop> {
        let (families, options) = closure.listed.clone();
        let mut steps = Vec::from_iter(
            (!families.is_empty()).then(|| Step::new(Reason::Moves(families, options, closure.to))),
        );
        let mut rules = Vec::new();
        for (at, denied, proof) in &closure.rules {
            let rule = &self.author.model.rules[*at];
            let is_case =
                self.author.model.rules.iter().filter(|own| own.written == rule.written).count()
                    > 1;
            let used = rule.limits.units().into_iter().take(usize::from(is_case));
            let reason = Reason::Suppose(
                rule.written,
                self.facts(&used.collect_vec()),
                self.forms(&rule.target),
            );
            let below = self.or_computed(proof)?;
            rules.push(self.claimed(reason, denied, &Formula::truth(false), below));
        }
        match closure.only.filter(|_| !rules.is_empty()) {
            Some(family) => steps
                .push(Step::of(Reason::Family(Source::Before(closure.from), vec![family]), rules)),
            None => steps.extend(rules),
        }
        Ok(Step::of(Reason::Closed(closure.from, closure.to, closure.by_symmetry), steps))
    }

    fn cover(&mut self, cover: &Cover, sets: &[Set]) -> Result<Step, Stop> {
        let mut steps = self.tree(cover, &cover.tree, &Formula::truth(true))?;
        if let Some(pairs) =
            sets.iter().find_map(|own| own.pairs).filter(|_| cover.from.fate == Fate::Win)
        {
            let clause = pairs.theorem(&mut self.author.algebra, &self.author.model.here());
            let either = Formula::any(clause.options.clone());
            let reason = Reason::Index(self.names.beatty[2].clone(), self.formula(&either));
            let at = usize::from(matches!(cover.tree, crate::cover::Tree::Say(..)));
            steps.insert(at, self.by_clause(reason, &clause, &either, Vec::new())?);
        }
        Ok(Step::of(Reason::Reaches(cover.from, cover.to), steps))
    }

    fn measure(&mut self, winner: Option<Player>, measure: &Measure) -> Result<Step, Stop> {
        let Some(proofs) = &measure.proofs else { return Ok(Step::new(Reason::ComputedEnd)) };
        let (model, mut amounts, mut steps) = (self.author.model, Vec::new(), Vec::new());
        let is_single = measure.ranks[0] == measure.ranks[1];
        let keeps = |own: &mut Self, at: usize| {
            measure.ranks.iter().all(|rank| {
                own.author.algebra.forms_with(rank, &own.author.group[at].of_piles(model)) == *rank
            })
        };
        let is_symmetric = (0..self.author.group.len()).all(|at| keeps(self, at));
        let (mut plain, mut written) = (Vec::new(), Vec::new());
        for (at, goal, proof) in proofs {
            let rule = &model.rules[*at];
            if let Some(amount) =
                self.plain_amount(&measure.ranks[1], *at, proof).filter(|_| is_single)
            {
                let given = Formula::all(
                    proof
                        .steps
                        .iter()
                        .map(|own| Formula::of(&own.from))
                        .chain([Formula::of(&rule.legal.units())]),
                );
                self.is_sound &= self
                    .author
                    .algebra
                    .is_valid(&Formula::all([given, model.exists.clone()]), goal)?;
                amounts.push(amount);
                plain.push(*at);
            } else if !is_symmetric
                || !written.iter().any(|&done: &usize| {
                    self.author.group.iter().any(|own| own.images[done].0 == *at)
                })
            {
                let (reason, below) =
                    (Reason::Rule(rule.written, self.forms(&rule.target)), self.proof(proof, &[])?);
                let given =
                    Formula::all([model.exists.clone(), model.open.clone(), rule.legal.clone()]);
                steps.push(if measure.fall == Fall::Always {
                    self.claimed(reason, &given, goal, below)
                } else {
                    Step::of(reason, below)
                });
                written.push(*at);
            }
        }
        let ranks = measure.ranks.each_ref().map(|own| self.forms(own));
        let amounts = self.forms(&amounts);
        let is_partial = plain.len() + written.len() < proofs.len();
        Ok(Step::of(
            Reason::Falls {
                winner,
                ranks,
                fall: measure.fall,
                amounts,
                by_symmetry: is_partial,
                may_end: measure.may_end && !model.endings.is_empty(),
            },
            steps,
        ))
    }

    fn argument(&mut self, draft: &Draft) -> Result<Vec<Step>, Stop> {
        let (sets, mut steps) =
            (draft.sets.iter().map(|own| self.set(own)).collect_vec(), Vec::new());
        for ending in &draft.endings {
            let below = match &ending.reason {
                Agreement::Stated => Vec::new(),
                Agreement::Listed(all) => vec![Step::new(Reason::Only(all.clone()))],
                Agreement::Direct(proof) => self.proof(proof, &[])?,
                Agreement::Indirect(proof) => self.or_computed(proof)?,
            };
            let reason = Reason::Ending(
                self.formula(&ending.when),
                ending.fate,
                ending.region,
                matches!(ending.reason, Agreement::Indirect(Some(_))),
            );
            steps.push(self.claimed(reason, &ending.claim[0], &ending.claim[1], below));
        }
        for (set, finished) in
            draft.sets.iter().zip(&draft.finished).filter(|own| !own.1.is_empty())
        {
            let given = Formula::all([
                self.author.model.exists.clone(),
                Formula::any(finished.iter().map(|&at| set.families[at].clone())),
            ]);
            let over = self.author.algebra.not(&self.author.model.open);
            steps.push(self.proved(
                Reason::Finished(set.region, finished.clone()),
                &given,
                &over,
                Vec::new(),
            )?);
        }
        for closure in &draft.closures {
            steps.push(self.closure(closure)?);
        }
        for cover in &draft.covers {
            steps.push(self.cover(cover, &draft.sets)?);
        }
        for (winner, measure) in &draft.measures {
            steps.push(self.measure(*winner, measure)?);
        }
        steps.push(Step::new(Reason::Conclusion(
            draft.sets.iter().any(|own| own.region.fate == Fate::Draw),
        )));

        let notations = self
            .names
            .notations
            .iter()
            .map(|own| Step::new(Reason::Notation(own.0.clone(), own.1)));
        let symmetry =
            (!draft.group.is_empty()).then(|| Step::new(Reason::Symmetry(orders(&draft.group))));
        if draft.sets.iter().any(|own| own.pairs.is_some()) {
            self.lemmas.insert(Lemma::Beatty);
        }
        let lemmas = self
            .lemmas
            .iter()
            .filter(|own| own.is_stated())
            .map(|&own| Step::new(Reason::Textbook(own)));
        Ok(notations.chain(sets).chain(lemmas).chain(symmetry).chain(steps).collect())
    }
}

impl Author<'_> {
    /// The steps of a solution, unless the prover rejects one.
    pub(crate) fn write(&mut self, draft: &Draft) -> Result<Option<Exposition>, Stop> {
        self.group.clone_from(&draft.group);
        let names = Names::new(self.model);
        let mut writer = Writer {
            author: self,
            names,
            lemmas: BTreeSet::new(),
            throughout: Vec::new(),
            is_sound: true,
        };
        let mut found = Exposition { argument: writer.argument(draft)?, ..Exposition::default() };
        let has_draws = draft.sets.iter().any(|own| own.region.fate == Fate::Draw);
        for cover in draft.covers.iter().filter(|own| own.to.is_some()) {
            let (plan, cases) = writer.plan(cover, has_draws)?;
            found.strategy.push(plan);
            found.cases.extend(cases);
        }
        for set in draft.sets.iter().filter(|own| own.pairs.is_none()) {
            let is_lettered = writer
                .author
                .algebra
                .atoms_of(&set.union().facts())
                .into_iter()
                .any(|atom| writer.names.has_letter(&writer.author.algebra, atom));
            let symmetries =
                draft.group.iter().map(|own| own.of_piles(writer.author.model)).collect_vec();
            let kept = writer.author.algebra.representatives(&set.families, &symmetries)?;
            let orders = (kept.len() < set.families.len()).then(|| orders(&draft.group));
            if set.formula.is_some() || is_lettered || orders.is_some() {
                let condition = writer
                    .formula(&Formula::any(kept.into_iter().map(|at| set.families[at].clone())));
                found.described.push((set.region, Description { condition, orders }));
            }
        }
        let is_sound = writer.is_sound && !writer.names.is_crowded();
        Ok(is_sound.then_some(Exposition { symbols: writer.names.symbols, ..found }))
    }
}
