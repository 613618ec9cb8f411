//! A plan with the refutations of its obligations.

use std::collections::BTreeMap;

use lastmove_arithmetic::{Open, refute};
use lastmove_rules::{Budget, Cond, Expr, Fate, Meter, Outcome, Player, Stop};
use lastmove_terms::lists::{Invariant, Plan, Rules, Strategy};
use lastmove_terms::{Terms, Witness};
use lastmove_verify::lemmas::Refutation;
use lastmove_verify::lists::{self as format, ListProof};
use lastmove_verify::{Certificate, Claims};
use rustc_hash::FxHashMap;

use crate::pairings::Pairing;
use crate::{Found, Miss};

/// The most work on one obligation.
const WORK: u64 = 60_000_000;

/// A theorem about a game on lists, all of whose obligations are proved.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(crate) rules: Rules,
    pub(crate) plan: Plan,
    /// The pairing that each invariant is made from, if it is.
    pub(crate) pairings: Vec<Option<Pairing>>,
    /// What became of each obligation that was tried.
    known: FxHashMap<Cond, Option<Refutation>>,
    written: ListProof,
}

struct Writer<'a>(&'a Rules);

impl Writer<'_> {
    fn cond(&self, cond: &Cond) -> String {
        self.0.game.printer(&self.0.variables(None).0).cond(cond)
    }

    fn exprs(&self, answered: Option<usize>, all: &[Expr]) -> Vec<String> {
        let printer = self.0.game.printer(&self.0.variables(answered).0);
        all.iter().map(|own| printer.expr(own)).collect()
    }

    fn witness(&self, own: &Witness) -> format::Move {
        (own.rule, self.exprs(None, &own.values))
    }

    fn invariant(&self, own: &Invariant) -> format::Invariant {
        let mut written = format::Invariant::default();
        (written.is_second, written.holds) = (own.keeper == Player::Right, self.cond(&own.holds));
        written.answers = own
            .answers
            .iter()
            .map(|(rule, own)| (*rule, (own.rule, self.exprs(Some(*rule), &own.values))))
            .collect();
        written.escapes = own.escapes.iter().map(|own| self.witness(own)).collect();
        written.relation = self.0.game.printer(&self.0.related().0).cond(&own.relation);
        written
    }

    fn strategy(&self, strategy: &Strategy) -> format::Strategy {
        match strategy {
            Strategy::Open => format::Strategy::Open,
            Strategy::If(test, both) => format::Strategy::If(
                self.cond(test),
                both.each_ref().map(|own| self.strategy(own)).into(),
            ),
            Strategy::Keep(index) => format::Strategy::Keep(*index),
            Strategy::Move(own, next) => {
                format::Strategy::Move(self.witness(own), self.strategy(next).into())
            }
            Strategy::Every(all) => {
                format::Strategy::Every(all.iter().map(|own| self.strategy(own)).collect())
            }
            Strategy::Steal(own) => {
                let shadow =
                    own.shadow.as_ref().map(|own| (self.cond(&own.0), self.exprs(None, &own.1)));
                format::Strategy::Steal(
                    self.witness(&own.opening),
                    own.escapes.iter().map(|own| self.witness(own)).collect(),
                    shadow,
                )
            }
            Strategy::Search(point, fate) => format::Strategy::Search(
                point.iter().map(ToString::to_string).collect(),
                *fate == Fate::Win,
            ),
            Strategy::Outside(holds) => format::Strategy::Outside(self.cond(holds)),
        }
    }

    fn plan(&self, plan: &Plan) -> ListProof {
        let mut written = ListProof::default();
        (written.reach, written.rank, written.alternates) =
            (self.cond(&plan.reach), self.exprs(None, &plan.rank), plan.alternates);
        written.lost = plan.lost.iter().map(|own| self.cond(own)).collect();
        written.witnesses = plan.witnesses.iter().map(|own| self.witness(own)).collect();
        written.invariants = plan.invariants.iter().map(|own| self.invariant(own)).collect();
        written.start = self.strategy(&plan.start);
        written
    }
}

impl Proof {
    /// The start of a proof, which shows nothing yet.
    pub(crate) fn new(rules: &Rules) -> Proof {
        Proof {
            rules: rules.clone(),
            plan: Plan::default(),
            pairings: Vec::new(),
            known: FxHashMap::default(),
            written: ListProof::default(),
        }
    }

    /// The names of the start's variables.
    pub fn start_variables(&self) -> Vec<String> {
        self.rules
            .lists
            .start
            .iter()
            .flat_map(|own| &own.binders)
            .map(|own| own.name.clone())
            .collect()
    }

    fn texts(&self, names: &[String], claims: &BTreeMap<Outcome, Cond>) -> Claims {
        claims
            .iter()
            .map(|(outcome, own)| (outcome.letter(), self.rules.game.printer(names).cond(own)))
            .collect()
    }

    /// Proves a plan, which then takes the place of the old one.
    pub(crate) fn prove(&mut self, plan: Plan, budget: &Budget) -> Found<()> {
        let claims = [
            self.texts(&self.rules.lists.names, &plan.claims),
            self.texts(&self.start_variables(), &plan.start_claims),
        ];
        self.prove_as(plan, &claims, budget)
    }

    /// The same with the claims as they are written.
    fn prove_as(&mut self, plan: Plan, claims: &[Claims; 2], budget: &Budget) -> Found<()> {
        let (mut written, meter) = (Writer(&self.rules).plan(&plan), Meter::new(budget));
        let read = format::read(&self.rules, &written, claims.each_ref());
        for obligation in read.map_err(|_| Miss::Open)?.obligations(&self.rules)? {
            if !self.known.contains_key(&obligation.holds) {
                let mut terms = Terms::default();
                let denial = obligation.denial(&mut terms)?;
                let tree = meter.within(WORK, || refute(&denial, &mut terms, &meter));
                if let Err(Open::Stopped(stop @ (Stop::Time | Stop::Memory | Stop::Cancelled))) =
                    tree
                {
                    return Err(stop.into());
                }
                self.known.insert(
                    obligation.holds.clone(),
                    tree.ok().map(|own| own.written(&terms, &[])),
                );
            }
            written
                .refutations
                .insert(obligation.name, self.known[&obligation.holds].clone().ok_or(Miss::Open)?);
        }
        (self.plan, self.written) = (plan, written);
        Ok(())
    }

    /// Proves that each claim holds exactly where its outcome does: among the positions, or among the starts.
    pub fn claim(
        &mut self,
        regions: &BTreeMap<Outcome, Cond>,
        of_starts: bool,
        budget: &Budget,
    ) -> Found<()> {
        let mut plan = self.plan.clone();
        *(if of_starts { &mut plan.start_claims } else { &mut plan.claims }) = regions.clone();
        self.prove(plan, budget)
    }

    /// The certificate of one claim as it was typed, if it follows.
    pub fn certificate_of(
        &self,
        (outcome, text): (Outcome, &str),
        of_starts: bool,
        budget: &Budget,
    ) -> Found<Certificate> {
        let (mut proof, mut claims) = (self.clone(), <[Claims; 2]>::default());
        claims[usize::from(of_starts)].insert(outcome.letter(), text.to_owned());
        proof.prove_as(self.plan.clone(), &claims, budget).map(|()| proof.certificate())
    }

    /// The certificate, less the rules and the claims.
    pub fn certificate(&self) -> Certificate {
        Certificate::new("", lastmove_verify::Proof::Lists(self.written.clone()))
    }
}
