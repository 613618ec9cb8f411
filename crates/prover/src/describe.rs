//! Formulas for sets that are already known as automata.
//!
//! The guesser proposes and the automata decide: a formula is kept only if it is the same set.

use std::time::Duration;

use lastmove_automata::{Automaton, Formula, Linear};
use lastmove_formulas::{Effort, Vocabulary};
use lastmove_rules::{Error, Game, Outcome};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::boxes::{Shape, cells, points};
use crate::guess::{Labelled, Witness};
use crate::lower::{split_square, track};
use crate::obstacle::{Attempt, optional};
use crate::scope::Scope;
use crate::solve::Regions;

/// Each effort, the cells of its box, and the length of formula that makes it unnecessary.
const LADDER: [(Effort, u64, usize); 3] =
    [(Effort::Quick, 1 << 10, 0), (Effort::Normal, 1 << 14, 40), (Effort::Thorough, 1 << 18, 90)];

/// With less time left than this, a long formula is not thoroughly shortened.
const POLISH_TIME: Duration = Duration::from_secs(5);

/// Puts words to subsets of one domain.
#[derive(Clone, Copy)]
pub(crate) struct Describer<'a> {
    pub(crate) game: &'a Game,
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) names: &'a [String],
    pub(crate) constants: &'a [u64],
    /// A side within which the sets show their pattern, as far as is known.
    pub(crate) side: u64,
    /// The greatest effort to make.
    pub(crate) effort: Effort,
}

fn words(member: &[BigUint]) -> Option<Vec<u64>> {
    member.iter().map(|n| n.to_u64().filter(|&n| n < 1 << 48)).collect()
}

impl Describer<'_> {
    /// A claim for each outcome that occurs and has one, and for `P` in any case.
    ///
    /// A limit ends the work quietly: the theorem stands without its formulas.
    pub(crate) fn regions(&self, sets: &[(Outcome, Automaton)], losing: Option<String>) -> Regions {
        let mut regions = Regions::new();
        let present: Vec<_> =
            sets.iter().filter(|(o, set)| *o == Outcome::P || !set.is_empty()).collect();
        // With two outcomes, the second is what is left.
        let sought = if present.len() == 2 { &present[..1] } else { &present[..] };
        for (outcome, set) in sought {
            let mut best = losing.clone().filter(|_| *outcome == Outcome::P);
            let effort = if *outcome == Outcome::P { self.effort } else { Effort::Normal };
            let _stopped = Describer { effort, ..*self }.shorten(set, &mut best);
            regions.extend(best.map(|text| (*outcome, text)));
        }
        complete(&mut regions, &present.iter().map(|set| set.0).collect::<Vec<_>>());
        regions
    }

    /// Replaces `best` with shorter formulas for `set`.
    pub(crate) fn shorten(&self, set: &Automaton, best: &mut Option<String>) -> Result<(), Error> {
        if set.is_empty() || *set == self.scope.domain {
            *best = Some((!set.is_empty()).to_string());
            return Ok(());
        }
        let (limits, budget) = (self.scope.limits, self.scope.budget);
        let vocabulary = match self.scope.numeration().coefficients() {
            (base, 0) => Vocabulary::Digits { base },
            (a, 1) => Vocabulary::Quadratic { radicand: split_square(a * a + 4).1 },
            _ => Vocabulary::Linear,
        };
        let (exists, contains) = (self.scope.domain.tester(), set.tester());
        let member = |point: &[u64]| {
            if contains(point) { Some(true) } else { exists(point).then_some(false) }
        };
        let shape = Shape::new(&self.scope.bounds);
        let mut witnesses: Vec<Witness> = Vec::new();
        for (effort, most, enough) in LADDER {
            let hurried = effort == Effort::Thorough
                && best.is_some()
                && budget.remaining().is_some_and(|time| time < POLISH_TIME);
            if hurried || best.as_ref().is_some_and(|text| text.len() <= enough) {
                break;
            }
            let max = shape.max(shape.side_within(most).min(most / 4).max(self.side));
            let Some(members) = optional(self.members(set, &max, &contains), budget)? else {
                break;
            };
            let labelled = Labelled {
                names: self.names,
                constants: self.constants,
                max: &max,
                member: &member,
                members,
            };
            for _ in 0..if effort == Effort::Thorough { 2 } else { 4 } {
                let Some(guess) = labelled.guess(&witnesses, vocabulary, effort, budget)? else {
                    break;
                };
                let Ok(claim) = self.game.parse_claim_over(self.names, &guess.text) else { break };
                if best.as_ref().is_some_and(|text| text.len() <= guess.text.len()) {
                    break;
                }
                let wrong = limits.within(most << 10, || -> Attempt<_> {
                    Ok(self.scope.claim(&claim)?.differs(set, limits)?.members(24, limits)?)
                });
                let Some(wrong) = optional(wrong, budget)? else { break };
                if wrong.is_empty() {
                    *best = Some(guess.text);
                    break;
                }
                let known = witnesses.len();
                let points = wrong.iter().filter_map(|point| words(point));
                witnesses.extend(points.map(|point| (point.clone(), contains(&point))));
                if witnesses.len() == known
                    || (!guess.convincing && effort != Effort::Quick && known > 24)
                {
                    break;
                }
            }
            if effort == self.effort {
                break;
            }
        }
        Ok(())
    }

    /// The members in a box, or the shortest of them, in lexicographic order.
    fn members(
        &self,
        set: &Automaton,
        max: &[u64],
        contains: &dyn Fn(&[u64]) -> bool,
    ) -> Attempt<Vec<Vec<u64>>> {
        if cells(max) <= 1 << 16 {
            return Ok(points(max).filter(|point| contains(point)).collect());
        }
        let inside = max.iter().enumerate().map(|(pile, &max)| {
            Formula::natural(Linear::number(max) - Linear::variable(track(pile)))
        });
        let inside =
            set.and(&self.scope.compiler.compile(&Formula::all(inside))?, self.scope.limits)?;
        let mut members: Vec<_> =
            inside.members(20_000, self.scope.limits)?.iter().filter_map(|m| words(m)).collect();
        members.sort();
        Ok(members)
    }
}

/// If one of the outcomes that occur has no claim, gives it the denial of all the others.
pub(crate) fn complete(regions: &mut Regions, present: &[Outcome]) {
    let missing: Vec<_> = present.iter().filter(|outcome| !regions.contains_key(outcome)).collect();
    if let [&only] = missing[..] {
        let others = regions.values().filter(|text| *text != "false");
        let denials: Vec<String> = others.map(|text| format!("not ({text})")).collect();
        regions.insert(
            only,
            if denials.is_empty() { "true".to_owned() } else { denials.join(" and ") },
        );
    }
}
