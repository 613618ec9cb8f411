//! Proofs by linear arithmetic and a catalogue of lemmas.

mod format;
mod refutation;

use std::collections::BTreeMap;

use lastmove_rules::{Budget, Cond, Error, Game, Outcome};
use lastmove_terms::{Beyond, Formula, Plan, Terms, Witness};

pub use self::format::{Lemmas, Refutation, Step};
#[doc(hidden)]
pub use self::refutation::check_refutation;
use crate::{Certificate, Checked, Claims, Failure, reading, reject};

pub(crate) fn claims(
    texts: &Claims,
    read: impl Fn(&str) -> Result<Cond, Error>,
) -> Checked<BTreeMap<Outcome, Cond>> {
    let claim = |(&letter, text): (&char, &String)| match Outcome::ALL
        .into_iter()
        .find(|own| own.letter() == letter)
    {
        Some(outcome) => Ok((outcome, reading("a claim", read(text))?)),
        None => reject("a claim is for a letter that is no outcome"),
    };
    texts.iter().map(claim).collect()
}

pub(crate) fn check(
    game: &Game,
    certificate: &Certificate,
    proof: &Lemmas,
    budget: &Budget,
) -> Checked<()> {
    let Some(piles) = game.piles() else {
        return reject("the proof is about piles, but the rules are not");
    };
    let exprs = |texts: &[String]| -> Checked<Vec<_>> {
        texts
            .iter()
            .map(|text| reading("a term", game.parse_expr_over(&piles.names, text)))
            .collect()
    };
    let witness =
        |(rule, values): &(usize, Vec<String>)| Ok(Witness { rule: *rule, values: exprs(values)? });
    let plan = Plan {
        lost: proof
            .lost
            .iter()
            .map(|text| reading("a claim", game.parse_claim(text)))
            .collect::<Checked<_>>()?,
        witnesses: proof.witnesses.iter().map(witness).collect::<Checked<_>>()?,
        rank: exprs(&proof.rank)?,
        claims: claims(&certificate.claims, |text| game.parse_claim(text))?,
        start_claims: claims(&certificate.start_claims, |text| game.parse_start_claim(text))?,
    };
    let beyond =
        |Beyond(what)| Failure::Rejected(format!("a proof by lemmas cannot speak of {what}"));
    for obligation in plan.obligations(game).map_err(beyond)? {
        let mut terms = Terms::default();
        let denial = plan.denial(game, obligation, &mut terms).map_err(beyond)?;
        check_obligation(&obligation.to_string(), denial, &mut terms, &proof.refutations, budget)?;
    }
    Ok(())
}

/// Checks the refutation that has the name of an obligation.
pub(crate) fn check_obligation(
    name: &str,
    denial: Formula,
    terms: &mut Terms,
    refutations: &BTreeMap<String, Refutation>,
    budget: &Budget,
) -> Checked<()> {
    let Some(refutation) = refutations.get(name) else {
        return reject(format!("the obligation `{name}` has no proof"));
    };
    check_refutation(denial, terms, refutation, budget).map_err(|failure| match failure {
        Failure::Rejected(reason) => Failure::Rejected(format!("in `{name}`, {reason}")),
        other => other,
    })
}
