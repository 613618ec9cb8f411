//! Theorems and claims about piles, from the prover.

use std::sync::Arc;
use std::time::Duration;

use lastmove_prover::Consequence;
use lastmove_prover::{self as prover, Finding};
use lastmove_rules::{Budget, Outcome, Stop};
use lastmove_theorem::Theorem;

use super::PileEngine;
use crate::guess::share;
use crate::{Check, Claim, Counterexample, Error, Game, Position, Verdict};

/// The most time for a strategy and a written proof, and how far past the limit they may go.
const WRITING: Duration = Duration::from_secs(20);
const LATE: Duration = Duration::from_millis(300);

pub(super) fn solve(engine: &PileEngine, game: &Game, budget: &Budget) -> Result<Theorem, Error> {
    let mut solution = prover::solve(game.rules(), budget)?;
    // The checker needs time too, and a theorem that came late still gets its proof written.
    solution.explain(game.rules(), &share(&budget.clone().with_grace(LATE), WRITING, 0.7));
    let prover::Solution { theorem, proof, lemmas, .. } = solution;
    let mut known = engine.known();
    (known.lemmas, known.has_solved) =
        (lemmas.map(Arc::new), matches!(theorem.stopped, None | Some(Stop::Steps)));
    match proof {
        Some(proof) => known.theorem = Some(Arc::new(proof)),
        None if matches!(theorem.stopped, None | Some(Stop::Steps)) => known.tried = Duration::MAX,
        None => {}
    }
    Ok(theorem)
}

pub(super) fn check(game: &Game, claim: &Claim, budget: &Budget) -> Result<Check, Error> {
    let (rules, &Claim { outcome, about_start, .. }) = (game.rules(), claim);
    let variables =
        if about_start { prover::start_variables(rules)? } else { game.names().to_vec() };
    let condition = &rules.parse_claim_over(&variables, &claim.text)?;
    let check = Check::new(Verdict::Proved, outcome, &variables);
    let asked = prover::Claim { condition, outcome, about_start };
    let mut found = prover::check(rules, &asked, &share(budget, 3 * FIRST_TRY, 1.0 / 3.0))?;
    if matches!(found.finding, Finding::Conjectured(_))
        && prover::suits_lemmas(condition, variables.len())
    {
        match by_lemmas(game, &asked, check.clone(), &share(budget, PATIENCE, 0.6)) {
            Ok(Some(check)) => return Ok(check),
            Err(error @ Error::Input(_)) => return Err(error),
            _ => {}
        }
    }
    if found.stopped.is_some() || matches!(&found.finding, Finding::Refuted(wrong) if !wrong.least)
    {
        found = prover::check(rules, &asked, budget)?;
    }
    Ok(match found.finding {
        Finding::Proved => {
            Check { certificate: found.proof.and_then(|proof| proof.certificate()), ..check }
        }
        Finding::Conjectured(max) => Check {
            status: Verdict::Conjectured,
            checked_up_to: max.into_iter().max(),
            stopped: found.stopped,
            ..check
        },
        Finding::Refuted(wrong) => check.refuted(Counterexample {
            position: Position::Piles(wrong.position),
            outcome: Some(wrong.outcome),
            start: wrong.start,
            least: wrong.least,
            quantified_up_to: wrong.quantified_up_to,
        }),
    })
}

/// The time for which a claim is first left to automata and tables, and the most for lemmas.
const FIRST_TRY: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(100);

/// Proves a claim as it stands, or else holds it against the theorem that lemmas prove.
fn by_lemmas(
    game: &Game,
    claim: &prover::Claim<'_>,
    check: Check,
    budget: &Budget,
) -> Result<Option<Check>, Error> {
    let (rules, &prover::Claim { condition, outcome, about_start }) = (game.rules(), claim);
    let lost = match outcome {
        _ if about_start || game.is_partizan() => None,
        Outcome::P => Some(condition.clone()),
        Outcome::N => Some(!condition.clone()),
        _ => None,
    };
    let direct = lost.and_then(|lost| {
        prover::by_lemmas(rules, &[lost], &share(budget, PATIENCE, 0.6)).ok().flatten()
    });
    let solved = || prover::solve(rules, budget).map(|own| own.lemmas);
    let Some(mut proof) = direct.map_or_else(solved, |own| Ok(Some(own)))? else { return Ok(None) };
    let mut values = match proof.claim(rules, (outcome, about_start), condition, budget)? {
        Consequence::Follows => {
            return Ok(Some(Check { certificate: proof.certificate(rules), ..check }));
        }
        Consequence::Open => return Ok(None),
        Consequence::Fails(values) => values,
    };
    values.resize(check.variables.len(), 0.into());
    let position = match game.start_statement().filter(|_| about_start) {
        Some(start) => start.member(&values, budget)?,
        None => Some(values.clone()),
    };
    let Some(position) = position else { return Ok(None) };
    crate::gate::admit_proof(game, proof.certificate(rules), budget)?;
    let truth = rules.convention().outcome(proof.fates(&position, budget)?);
    let is_wrong = condition.holds(&values, budget).ok() == Some(truth != outcome);
    let (position, start) = (Position::Piles(position), about_start.then_some(values));
    Ok(is_wrong.then(|| {
        check.refuted(Counterexample {
            position,
            outcome: Some(truth),
            start,
            least: false,
            quantified_up_to: None,
        })
    }))
}
