//! Answers from a theorem, for positions that are too large to search.

use std::sync::{Arc, PoisonError};

use itertools::Itertools;
use lastmove_rules::{Budget, Fate, Item, Lists, Player, Standing};
use lastmove_strategies::Proof;
use num_bigint::BigInt;

use super::ListEngine;
use super::prove::PATIENCE;
use crate::engine::Question;
use crate::guess::share;
use crate::{Answer, Basis, Error, Game, Move, Position, gate};

/// The most starts from which play may have come that are tried.
const MOST_POINTS: usize = 200;

/// A checked proof about a game, or about the one in which some of its parameters vary.
#[derive(Clone)]
pub(super) struct Oracle {
    proof: Arc<Proof>,
    rules: Lists,
    varied: Vec<String>,
}

/// Values that a variable of the start may have, where play has come to a position.
fn sizes(position: &[Item]) -> Vec<Item> {
    let of = |part: &Item| {
        [
            Some(part.elements().len().into()),
            part.numbers().max().cloned(),
            Some(part.numbers().sum()),
        ]
    };
    let all: Vec<BigInt> = position.iter().flat_map(of).flatten().unique().collect();
    let near = [0, 1, -1, 2].into_iter().cartesian_product(&all).map(|(by, own)| own + by);
    near.chain(all.iter().flat_map(|own| [own / 2, own.magnitude().sqrt().into()]))
        .unique()
        .map(Item::Number)
        .collect()
}

impl ListEngine {
    fn find_oracle(&self, game: &Game, budget: &Budget) -> Result<Option<Oracle>, Error> {
        let names = game.parameters().iter().map(|own| own.0.clone()).collect_vec();
        let varied = (1..=names.len().min(2))
            .rev()
            .flat_map(|count| names.iter().cloned().combinations(count))
            .filter(|_| self.rules.start.is_some());
        let lifted = varied.filter_map(|own| game.rules().lift(&own).ok()).take(2).map(Game::of);
        for own in lifted.chain([game.clone()]) {
            let Some(engine) = own.engine().lists() else { continue };
            if engine.kept_proof().is_none() {
                let mut theorem = if own.has_family() {
                    engine.of_starts(&own, budget).unwrap_or_default()
                } else {
                    Default::default()
                };
                if !theorem.has_proof()
                    && own.rules().lifted == game.rules().lifted
                    && engine
                        .guess_positions(&own, &mut theorem, &share(budget, PATIENCE, 0.7))
                        .is_ok()
                {
                    engine.prove_positions(&own, &mut theorem, budget)?;
                }
            }
            if let Some(proof) = engine.kept_proof() {
                return gate::admit_proof(&own, Some(proof.certificate()), budget).map(|()| {
                    Some(Oracle {
                        proof,
                        rules: engine.rules.clone(),
                        varied: own.rules().lifted.clone(),
                    })
                });
            }
        }
        Ok(None)
    }

    /// Whether there is a proof, if one has been looked for.
    pub(super) fn has_oracle(&self) -> Option<bool> {
        self.oracle.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(Option::is_some)
    }

    /// The answer that a theorem gives, for a position that has not ended.
    pub(super) fn by_theorem(
        &self,
        game: &Game,
        (position, question): (&[Item], Question<'_>),
        [finding, budget]: [&Budget; 2],
    ) -> Result<Option<Answer>, Error> {
        let kept = || self.oracle.lock().unwrap_or_else(PoisonError::into_inner);
        if self.has_oracle().is_none()
            && (self.kept_proof().is_some()
                || finding.remaining().is_none_or(|own| own > PATIENCE / 40))
        {
            let found = self.find_oracle(game, finding)?;
            *kept() = Some(found);
        }
        let Some(Oracle { proof, rules, varied }) = kept().clone().flatten() else {
            return Ok(None);
        };
        let value = |name: &String| {
            game.parameters()
                .iter()
                .find(|own| own.0 == *name)
                .map(|own| Item::Number(own.1.clone()))
        };
        let given = varied.iter().filter_map(value).collect_vec();
        let whole = [position, &given].concat();
        if rules.standing(&whole, budget)? != Standing::Open {
            return Ok(None);
        }
        let others = (given.len()..rules.start_shapes.len())
            .map(|_| sizes(position))
            .multi_cartesian_product();
        let points = others
            .take(MOST_POINTS)
            .map(|own| [&given[..], &own].concat())
            .filter(|_| !proof.settles_positions())
            .collect_vec();
        let verdict = |mover: Player| {
            let mut points = points
                .iter()
                .map(|own| Some(&own[..]))
                .chain([None])
                .take_while(|_| budget.check().is_ok());
            Some((mover, points.find_map(|point| proof.verdict((&whole, mover), point, budget))?))
        };
        let Some(verdicts) =
            movers(game, question).into_iter().map(verdict).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let fates = [verdicts[0].1.0, verdicts[verdicts.len() - 1].1.0];
        let mut answer = Answer::new(game, question.position.clone(), fates, Basis::Proved);
        for (mover, (_, found)) in verdicts {
            answer.winning_moves.extend(found.map(|(label, to)| {
                Move::new(game, Some(mover), label, Position::Lists(to[..position.len()].to_vec()))
            }));
        }
        answer.moves_complete = !fates.contains(&Fate::Win);
        Ok(Some(answer))
    }
}

/// The players whose fates a question is about.
pub(super) fn movers(game: &Game, question: Question<'_>) -> Vec<Player> {
    match question.starter {
        None if game.is_partizan() || game.rules().endless.is_some() => Player::BOTH.to_vec(),
        starter => vec![starter.unwrap_or(Player::Left)],
    }
}
