//! Chains of inferences, as steps with claims.

use itertools::Itertools;
use lastmove_rules::{Cond, Stop};
use lastmove_theorem::Step;
use lastmove_theorem::written::{Premises, Reason, Residues, Source};

use super::Writer;
use crate::algebra::{Among, FactId, Form, Formula};
use crate::infer::{Ground, Inference};
use crate::search::{Clause, Proof};

impl Writer<'_, '_> {
    /// A step whose claim needs no lemma. The prover has to accept it.
    pub(super) fn proved(
        &mut self,
        reason: Reason,
        given: &Formula,
        so: &Formula,
        steps: Vec<Step>,
    ) -> Result<Step, Stop> {
        self.is_sound &= self.author.algebra.is_valid(given, so)?;
        Ok(self.claimed(reason, given, so, steps))
    }

    /// A step whose claim is an instance of a lemma, or what its own steps show.
    pub(super) fn claimed(
        &mut self,
        reason: Reason,
        given: &Formula,
        so: &Formula,
        steps: Vec<Step>,
    ) -> Step {
        Step { claim: self.author.algebra.claim(given, so), ..Step::of(reason, steps) }
    }

    /// A step by which a clause gives `so`.
    pub(super) fn by_clause(
        &mut self,
        reason: Reason,
        clause: &Clause,
        so: &Formula,
        steps: Vec<Step>,
    ) -> Result<Step, Stop> {
        if let Source::Lemma(lemma) = clause.source {
            self.lemmas.insert(lemma);
        }
        let given = Formula::all([clause.background.clone(), Formula::of(&clause.given)]);
        self.is_sound &= self
            .author
            .algebra
            .is_valid(&Formula::of(&clause.given), &Formula::of(&clause.conditions))?;
        match clause.source {
            Source::Lemma(_) => Ok(self.claimed(reason, &given, so, steps)),
            _ => self.proved(reason, &given, so, steps),
        }
    }

    /// The facts that do not go without saying.
    pub(super) fn cited(&mut self, facts: &[FactId]) -> Vec<Cond> {
        self.facts(
            &facts
                .iter()
                .copied()
                .filter(|own| !self.author.algebra.tacit.contains(own))
                .collect_vec(),
        )
    }

    /// The same, less what has just been said and what holds throughout.
    pub(super) fn premises(&mut self, facts: &[FactId], last: &[FactId]) -> Premises {
        let is_last = |fact: &FactId| {
            last.iter()
                .any(|&own| self.author.algebra.normal(own) == self.author.algebra.normal(*fact))
        };
        let others = facts
            .iter()
            .copied()
            .filter(|own| !is_last(own) && !self.throughout.contains(own))
            .collect_vec();
        Premises { follows: facts.iter().any(is_last), facts: self.cited(&others) }
    }

    fn clash(
        &mut self,
        (&but, others): (&FactId, &[FactId]),
        last: &[FactId],
    ) -> Result<Step, Stop> {
        let (but, others) = if let [other] = others
            && last.contains(&but)
        {
            (*other, &[but][..])
        } else {
            (but, others)
        };
        let upshot = if others.len() > 1 {
            self.author.algebra.upshot(&[others, &[but]].concat())?
        } else {
            None
        };
        let so = upshot.map_or(Formula::truth(true), Formula::Fact);
        self.is_sound &= self.author.algebra.is_valid(&Formula::of(others), &so)?;
        let mut shown = self.premises(others, last);
        if !shown.follows && shown.facts.is_empty() {
            shown.facts = self.facts(others);
        }
        let reason = Reason::Clash(
            shown,
            upshot.map(|_| self.formula(&so)),
            self.formula(&Formula::Fact(but)),
        );
        let denial = self.author.algebra.not(&Formula::Fact(but));
        self.proved(reason, &Formula::of(others), &denial, Vec::new())
    }

    /// `last` is what the step before has just shown.
    fn inference(&mut self, step: &Inference, last: &[FactId]) -> Result<Step, Stop> {
        if let (Some(facts), []) = (step.from.split_last(), &step.gives[..]) {
            return self.clash(facts, last);
        }
        let (given, so) = (Formula::of(&step.from), Formula::of(&step.gives));
        let (from, gives) = (self.premises(&step.from, last), self.facts(&step.gives));
        match &step.ground {
            Ground::Sum => self.proved(Reason::Since(from, gives, None), &given, &so, Vec::new()),
            Ground::Residues(table) => {
                let mut part = |own: &Among| {
                    (
                        self.forms(std::slice::from_ref(&own.form)).swap_remove(0),
                        own.values.to_vec(),
                    )
                };
                let table = Residues {
                    parts: table.parts.iter().map(&mut part).collect(),
                    entries: table.entries.clone(),
                };
                let reason = Reason::Table(from, self.formula(&so), table);
                self.proved(reason, &given, &so, Vec::new())
            }
            Ground::Clause(clause) => self.by_clause(
                Reason::Since(from, gives, Some(clause.source)),
                clause,
                &so,
                Vec::new(),
            ),
        }
    }

    /// The steps of a proof, but for those that give the facts of `inline`. `last` has just been said.
    pub(super) fn proof_after<'p>(
        &mut self,
        proof: &'p Proof,
        mut last: &'p [FactId],
        inline: &[FactId],
    ) -> Result<Vec<Step>, Stop> {
        let mut steps = Vec::new();
        for step in proof
            .steps
            .iter()
            .filter(|own| !matches!(own.gives[..], [only] if inline.contains(&only)))
        {
            if !self.author.algebra.is_evident(step) {
                steps.push(self.inference(step, last)?);
                last = &step.gives;
            }
        }
        if let Some(split) = &proof.split {
            steps.extend(self.split(split, last)?);
        }
        if steps.is_empty() && inline.is_empty() && !proof.shown.is_empty() {
            steps.push(Step::new(Reason::Since(
                Premises::default(),
                self.facts(&proof.shown),
                None,
            )));
        }
        Ok(steps)
    }

    pub(super) fn proof(&mut self, proof: &Proof, inline: &[FactId]) -> Result<Vec<Step>, Stop> {
        self.proof_after(proof, &[], inline)
    }

    /// The same, or the word that the prover has checked it.
    pub(super) fn or_computed(&mut self, proof: &Option<Proof>) -> Result<Vec<Step>, Stop> {
        proof.as_ref().map_or(Ok(vec![Step::new(Reason::Computed)]), |own| self.proof(own, &[]))
    }

    /// The goals that one sum gives and nothing else needs, each with that sum.
    pub(super) fn direct(proof: &Proof) -> Vec<&Inference> {
        let later = |fact: &FactId| {
            proof.steps.iter().any(|own| own.from.contains(fact))
                || proof.split.iter().any(|own| {
                    own.clause.given.contains(fact)
                        || own.cases.iter().any(|own| own.1.uses.contains(fact))
                })
        };
        let is_direct = |own: &&Inference| matches!((&own.ground, &own.gives[..]), (Ground::Sum, [only]) if proof.shown.contains(only) && !later(only));
        proof.steps.iter().filter(is_direct).collect_vec()
    }

    /// What a rule takes off a rank, if the reader sees that this is positive.
    pub(super) fn plain_amount(
        &mut self,
        rank: &[Form],
        rule: usize,
        proof: &Proof,
    ) -> Option<Form> {
        let (model, [rank]) = (self.author.model, rank) else { return None };
        let tacit = &self.author.algebra.tacit;
        let is_plain = proof.split.is_none()
            && proof.steps.len() <= 1
            && proof.steps.iter().all(|own| {
                own.from.iter().filter(|own| !tacit.contains(own)).count() <= 2
                    && !own.gives.is_empty()
            });
        is_plain.then(|| {
            rank - &self.author.algebra.form_with(rank, &model.at(&model.rules[rule].target))
        })
    }
}
