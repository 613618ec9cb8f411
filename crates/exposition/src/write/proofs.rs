//! Proofs by cases, as steps with claims.

use itertools::Itertools;
use lastmove_rules::Stop;
use lastmove_theorem::Step;
use lastmove_theorem::written::{Reason, Residues, Source};

use super::Writer;
use crate::algebra::{Among, FactId, Form, Formula, Normal};
use crate::infer::{Ground, Inference};
use crate::search::{Clause, Proof, Split};

impl Writer<'_, '_> {
    /// A step whose claim needs no lemma. The prover has to accept it.
    pub(super) fn proved(&mut self, reason: Reason, given: &Formula, so: &Formula, steps: Vec<Step>) -> Result<Step, Stop> {
        self.is_sound &= self.author.algebra.is_valid(given, so)?;
        Ok(self.claimed(reason, given, so, steps))
    }

    /// A step whose claim is an instance of a lemma, or what its own steps show.
    pub(super) fn claimed(&mut self, reason: Reason, given: &Formula, so: &Formula, steps: Vec<Step>) -> Step {
        Step { claim: self.author.algebra.claim(given, so), ..Step::of(reason, steps) }
    }

    /// A step by which a clause gives `so`.
    pub(super) fn by_clause(&mut self, reason: Reason, clause: &Clause, so: &Formula, steps: Vec<Step>) -> Result<Step, Stop> {
        if let Source::Lemma(lemma) = clause.source {
            self.lemmas.insert(lemma);
        }
        let given = Formula::all([clause.background.clone(), Formula::of(&clause.given)]);
        match clause.source {
            Source::Lemma(_) => Ok(self.claimed(reason, &given, so, steps)),
            _ => self.proved(reason, &given, so, steps),
        }
    }

    /// Whether a fact says only that a pile is not negative.
    pub(super) fn is_natural(&self, fact: FactId) -> bool {
        matches!(self.author.algebra.normal(fact), Normal::AtLeast(form) if form.as_atom().is_some_and(|own| self.author.model.piles.contains(&own)))
    }

    /// `last` is what the step before has just shown.
    fn inference(&mut self, step: &Inference, last: &[FactId]) -> Result<Step, Stop> {
        let (given, so) = (Formula::of(&step.from), Formula::of(&step.gives));
        if let (Some((&but, others)), []) = (step.from.split_last(), &step.gives[..]) {
            let (but, others) = if let [other] = others && last == [but] { (*other, &[but][..]) } else { (but, others) };
            let upshot = if others.len() > 1 { self.author.algebra.upshot(&step.from)? } else { None };
            let so = upshot.map_or(Formula::truth(true), Formula::Fact);
            self.is_sound &= self.author.algebra.is_valid(&Formula::of(others), &so)?;
            let shown = self.facts(if others == last { &[] } else { others });
            let reason = Reason::Clash(shown, upshot.map(|_| self.formula(&so)), self.formula(&Formula::Fact(but)));
            let denial = self.author.algebra.not(&Formula::Fact(but));
            return self.proved(reason, &Formula::of(others), &denial, Vec::new());
        }
        let (from, gives) = (self.facts(&step.from), self.facts(&step.gives));
        match &step.ground {
            Ground::Sum => self.proved(Reason::Since(from, gives, None), &given, &so, Vec::new()),
            Ground::Residues(table) => {
                let mut part = |own: &Among| (self.forms(std::slice::from_ref(&own.form)).swap_remove(0), own.values.to_vec());
                let table = Residues { parts: table.parts.iter().map(&mut part).collect(), entries: table.entries.clone() };
                let reason = Reason::Table(from, self.formula(&so), table);
                self.proved(reason, &given, &so, Vec::new())
            }
            Ground::Clause(clause) => self.by_clause(Reason::Since(from, gives, Some(clause.source)), clause, &so, Vec::new()),
        }
    }

    fn split(&mut self, Split { clause, cases, by_symmetry }: &Split) -> Result<Vec<Step>, Stop> {
        let mut steps = Vec::new();
        for (at, proof) in cases {
            // Where the clause itself is not printed, a heading keeps all that tells its case from the others.
            let option = self.formula(&clause.options[*at]);
            let below = self.proof(proof, &[])?;
            if cases.len() == 1 && *by_symmetry && !clause.is_numbered {
                let say = self.by_clause(Reason::Say(clause.source, option), clause, &Formula::any(clause.options.clone()), Vec::new())?;
                return Ok([say].into_iter().chain(below).collect());
            }
            steps.push(Step::of(if clause.is_numbered { Reason::Family(clause.source, *at) } else { Reason::If(option) }, below));
        }
        if steps.is_empty() {
            return Ok(vec![Step::new(Reason::Absurd)]);
        }
        let reason = Reason::Cases(clause.source, self.facts(&clause.given), *by_symmetry);
        Ok(vec![match clause.is_numbered {
            true => Step::of(reason, steps),
            false => self.by_clause(reason, clause, &Formula::any(clause.options.clone()), steps)?,
        }])
    }

    /// The steps of a proof, but for those that give the facts of `inline`.
    pub(super) fn proof(&mut self, proof: &Proof, inline: &[FactId]) -> Result<Vec<Step>, Stop> {
        let (mut steps, mut last) = (Vec::new(), &[][..]);
        for step in proof.steps.iter().filter(|own| !matches!(own.gives[..], [only] if inline.contains(&only))) {
            steps.push(self.inference(step, last)?);
            last = &step.gives;
        }
        if let Some(split) = &proof.split {
            steps.extend(self.split(split)?);
        }
        if steps.is_empty() && inline.is_empty() && !proof.shown.is_empty() {
            steps.push(Step::new(Reason::Since(Vec::new(), self.facts(&proof.shown), None)));
        }
        Ok(steps)
    }

    /// The same, or the word that the prover has checked it.
    pub(super) fn or_computed(&mut self, proof: &Option<Proof>) -> Result<Vec<Step>, Stop> {
        proof.as_ref().map_or(Ok(vec![Step::new(Reason::Computed)]), |own| self.proof(own, &[]))
    }

    /// The goals that one sum gives and nothing else needs, each with that sum.
    pub(super) fn direct<'p>(proof: &'p Proof) -> Vec<&'p Inference> {
        let later = |fact: &FactId| {
            proof.steps.iter().any(|own| own.from.contains(fact))
                || proof.split.iter().any(|own| own.clause.given.contains(fact) || own.cases.iter().any(|own| own.1.uses.contains(fact)))
        };
        let is_direct = |own: &&Inference| matches!((&own.ground, &own.gives[..]), (Ground::Sum, [only]) if proof.shown.contains(only) && !later(only));
        proof.steps.iter().filter(is_direct).collect_vec()
    }

    /// What a rule takes off a rank, if the reader sees that this is positive.
    pub(super) fn plain_amount(&mut self, rank: &[Form], rule: usize, proof: &Proof) -> Option<Form> {
        let (model, [rank]) = (self.author.model, rank) else { return None };
        let is_plain = proof.split.is_none() && proof.steps.len() <= 1 && proof.steps.iter().all(|own| own.from.len() <= 2 && !own.gives.is_empty());
        let stated = [model.exists.units(), model.rules[rule].legal.units()].concat();
        let is_stated = proof.steps.iter().flat_map(|own| &own.from).all(|own| stated.contains(own));
        (is_plain && is_stated).then(|| rank - &self.author.algebra.form_with(rank, &model.at(&model.rules[rule].target)))
    }
}
