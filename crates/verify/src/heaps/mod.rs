//! Periods of heap games: the moves are a code, the values obey it, and the claims are the values.

mod code;
mod mex;
mod saltus;

use lastmove_rules::{Budget, Game, Outcome, Player};

use crate::logic::{Formula, Linear, Space};
use crate::scope::Scope;
use crate::{Checked, Claims, Outcomes, Period, beyond, reject};

const NO_HEAPS: &str = "the proof is about heaps, but the rules are not";

fn check_lengths(preperiod: u32, period: u32, length: usize) -> Checked<()> {
    if period == 0 || u64::from(preperiod) + u64::from(period) != length as u64 {
        return reject("the values must fill the preperiod and one period, which cannot be empty");
    }
    Ok(())
}

/// The term at `n` of a sequence in which the last `period` of `terms` repeat.
fn term<T: Copy>(terms: &[T], period: usize, n: usize) -> T {
    let start = terms.len() - period;
    terms[if n < start { n } else { start + (n - start) % period }]
}

/// The condition that such a sequence is true at variable 0.
fn places(space: &Space<'_>, terms: impl Iterator<Item = bool>, period: usize) -> Checked<Formula> {
    let (terms, n): (Vec<bool>, _) = (terms.collect(), Linear::variable(0));
    let start = terms.len() - period;
    let mut cases = Vec::new();
    for place in (0..start).filter(|&place| terms[place]) {
        space.budget.fits(1024 * cases.len() as u128)?;
        space.spend(200)?;
        cases.push(Formula::zero(n.minus(&Linear::number(place))));
    }
    let Ok(modulus) = u32::try_from(period) else { return beyond("a very long period") };
    let residues = (0..modulus).filter(|&r| terms[start + r as usize]).collect();
    let past = n.minus(&Linear::number(start));
    cases.push(Formula::all([
        Formula::at_least_zero(past.clone()),
        Formula::residue(past, modulus, residues),
    ]));
    Ok(Formula::any(cases))
}

pub fn check_values(game: &Game, claims: &Claims, period: &Period, budget: &Budget) -> Checked<()> {
    let Some(heaps) = game.heaps() else { return reject(NO_HEAPS) };
    if game.partizan || game.misere {
        return reject("only impartial games in normal play have Grundy values");
    }
    check_lengths(period.preperiod, period.period, period.values.len())?;
    let space = Space::new([2, 0], budget)?;
    let scope = Scope::new(game, &space, std::slice::from_ref(&heaps.name))?;
    code::check(&scope, heaps, Player::Left, &period.code)?;
    let rises = period.saltus > 0;
    if rises { saltus::check(period, &scope) } else { mex::check(period, &space) }?;

    // With a saltus, no value after those that are listed is 0.
    let zeros = || period.values.iter().map(|&value| value == 0).chain(rises.then_some(false));
    let cycle = if rises { 1 } else { period.period as usize };
    let (all, lost) = (scope.everything()?, || space.solutions(&places(&space, zeros(), cycle)?));
    scope.check_claims(claims, &all, |outcome| match outcome {
        Outcome::P => lost(),
        Outcome::N => space.minus(&all, &lost()?),
        _ => Ok(space.constant(false)),
    })
}

/// Where no move splits a heap, the outcome of a heap follows from those of its options.
pub fn check_outcomes(
    game: &Game,
    claims: &Claims,
    proof: &Outcomes,
    budget: &Budget,
) -> Checked<()> {
    let Some(heaps) = game.heaps() else { return reject(NO_HEAPS) };
    let (letters, period) = (proof.letters.as_bytes(), proof.period as usize);
    check_lengths(proof.preperiod, proof.period, letters.len())?;
    if !letters.iter().all(|letter| b"PNLR".contains(letter)) {
        return reject("the outcome of a heap is one of P, N, L and R");
    }
    let space = Space::new([2, 0], budget)?;
    let scope = Scope::new(game, &space, std::slice::from_ref(&heaps.name))?;
    let wins = |mover: Player, n| [b'N', b"LR"[mover as usize]].contains(&term(letters, period, n));
    for (mover, code) in Player::BOTH.into_iter().zip(&proof.codes) {
        code::check(&scope, heaps, mover, code)?;
        if code.most_heaps() > 1 {
            return reject("outcomes alone prove nothing where a move splits a heap");
        }
        let horizon = code.horizon(proof.preperiod, proof.period)?;
        let takes = code.takes(horizon, &space)?;
        for n in 0..horizon {
            let possible = &takes[..takes.partition_point(|take| take.0 <= n)];
            space.spend(1 + possible.len())?;
            let allowed = |&&(t, digit): &&(usize, u8)| n > 0 && digit >> u8::from(t < n) & 1 == 1;
            let mut options = possible.iter().filter(allowed).map(|take| n - take.0).peekable();
            let is_stuck = options.peek().is_none();
            let can_win = options.any(|option| !wins(mover.other(), option));
            if wins(mover, n) != (can_win || (is_stuck && game.misere)) {
                return reject(format!(
                    "the outcome of a heap of {n} does not follow from its options"
                ));
            }
        }
    }
    scope.check_claims(claims, &scope.everything()?, |outcome| {
        let has_it = proof.letters.chars().map(|letter| letter == outcome.letter());
        space.solutions(&places(&space, has_it, period)?)
    })
}
