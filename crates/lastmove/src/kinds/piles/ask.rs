//! Who wins one position of piles.

use lastmove_prover::Proof;
use lastmove_rules::{Budget, Fate, Piles, Player, Standing};
use lastmove_tables::{self as tables, Cell, GrundyTable, Options};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{PileEngine, SMALL};
use crate::engine::Engine;
use crate::error::refuse;
use crate::guess::share;
use crate::kinds::tuple;
use crate::{Answer, Basis, Error, Game, Move, Position};
use lastmove_prover::LemmaProof;
use std::time::Duration;

/// The work that a position's Grundy value is worth, when nobody asked for it.
const GRUNDY_WORK: u64 = 4_000_000;

pub(super) fn ask(
    engine: &PileEngine,
    game: &Game,
    position: &[BigInt],
    budget: &Budget,
) -> Result<Answer, Error> {
    let piles = &engine.rules;
    let question = Question { game, piles, position };
    if position.iter().any(Signed::is_negative) {
        return refuse(
            format!("there is no position {}", tuple(position)),
            "a pile cannot be negative",
        );
    }
    let mut answer = match piles.standing(position, budget)? {
        Standing::Absent => {
            return refuse(
                format!("there is no position {}", tuple(position)),
                "a `where` statement of the rules excludes it",
            );
        }
        Standing::Ended(verdict) => {
            let mut answer = question.answer(
                Player::BOTH.map(|mover| verdict.fate(mover)),
                Vec::new(),
                Basis::Computed,
            );
            answer.reason.push("The game is over in this position.".into());
            answer
        }
        Standing::Open => question.settle(engine, budget)?,
    };
    answer.grundy = question.grundy(budget);
    Ok(answer)
}

struct Question<'a> {
    game: &'a Game,
    piles: &'a Piles,
    position: &'a [BigInt],
}

impl Question<'_> {
    fn settle(&self, engine: &PileEngine, budget: &Budget) -> Result<Answer, Error> {
        let usual = |budget: &Budget| {
            let deduce = |theorem: &Proof| self.deduce(theorem, budget);
            engine.compute_or_deduce(
                self.game,
                self.position,
                |budget| self.compute(budget),
                deduce,
                budget,
            )
        };
        let bits: u64 = self.position.iter().map(BigInt::bits).sum();
        if bits <= u64::from(SMALL.ilog2()) || engine.theorem().is_some() {
            return usual(budget);
        }
        if !engine.known().has_solved {
            // Automata, or few moves, often settle it at once.
            match usual(&share(
                budget,
                Duration::from_secs(if bits < 32 { 15 } else { 3 }),
                1.0 / 3.0,
            )) {
                Err(Error::Stopped(_) | Error::Unsettled(_)) => {}
                result => return result,
            }
            let theorem = super::solve::solve(
                engine,
                self.game,
                &share(budget, Duration::from_secs(60), 0.6),
            );
            if let Ok(theorem) = theorem.as_ref().map(|own| own.certificate.clone()) {
                crate::gate::admit_proof(self.game, theorem, budget)
                    .inspect_err(|_| engine.forget())?;
            }
        }
        let lemmas = engine.known().lemmas.clone();
        lemmas.map_or_else(|| usual(budget), |proof| self.by_lemmas(&proof, budget))
    }

    fn by_lemmas(&self, proof: &LemmaProof, budget: &Budget) -> Result<Answer, Error> {
        let (fates, mut lists, mut stopped) =
            (proof.fates(self.position, budget)?, Vec::new(), None);
        for &mover in
            self.game.rules().movers().iter().filter(|&&own| fates[own as usize] == Fate::Win)
        {
            match proof.winning_moves(
                self.piles,
                self.position,
                mover,
                &share(budget, Duration::from_secs(5), 1.0),
            ) {
                Ok(moves) => lists.push(
                    moves
                        .iter()
                        .map(|own| self.play(mover, own.rule, own.values.as_deref(), &own.to))
                        .collect(),
                ),
                Err(lastmove_rules::Error::Stopped(stop)) => stopped = Some(stop),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Answer {
            moves_complete: !fates.contains(&Fate::Win),
            stopped,
            ..self.answer(fates, lists, Basis::Proved)
        })
    }

    fn play(&self, mover: Player, rule: usize, values: Option<&[BigInt]>, to: &[BigInt]) -> Move {
        let rule = &self.piles.moves[rule];
        let label =
            values.map_or_else(|| rule.label.clone(), |values| Some(rule.label_for(values)));
        Move::new(self.game, Some(mover), label, Position::Piles(to.to_vec()))
    }

    /// The answer with each mover's moves. Where two movers win, each is sure of half the list.
    fn answer(&self, fates: [Fate; 2], mut lists: Vec<Vec<Move>>, basis: Basis) -> Answer {
        let mut answer =
            Answer::new(self.game, Position::Piles(self.position.to_vec()), fates, basis);
        answer.moves_complete = lists.iter().map(Vec::len).sum::<usize>() < Answer::MOST_MOVES;
        if let [first, second] = &mut lists[..] {
            first.truncate(Answer::MOST_MOVES - second.len().min(Answer::MOST_MOVES / 2));
        }
        for play in lists.into_iter().flatten() {
            let is_new = answer
                .winning_moves
                .iter()
                .all(|known| known.to != play.to || known.player != play.player);
            if is_new && answer.winning_moves.len() < Answer::MOST_MOVES {
                answer.winning_moves.push(play);
            }
        }
        answer
    }

    fn compute(&self, budget: &Budget) -> Result<Answer, Error> {
        let found = tables::ask(self.game.rules(), self.position, budget)?;
        let [Cell::Settled(left), Cell::Settled(right)] = found.cells else {
            return Err(Error::Unsettled("no theorem was found, and too many positions can be reached from this one to work it out".into()));
        };
        let list = |&mover: &Player| {
            let moves = found.winning_moves[mover as usize].iter();
            moves
                .map(|found| self.play(mover, found.rule, Some(&found.values), &found.target))
                .collect()
        };
        let lists = self.game.rules().movers().iter().map(list).collect();
        let mut answer = self.answer([left, right], lists, Basis::Computed);
        answer.moves_complete &= found.moves_complete;
        Ok(answer)
    }

    fn deduce(&self, theorem: &Proof, budget: &Budget) -> Result<Option<Answer>, Error> {
        let Some([left, right]) = theorem.both_fates(self.position, budget)? else {
            return Ok(None);
        };
        let mut lists = Vec::new();
        for &mover in self
            .game
            .rules()
            .movers()
            .iter()
            .filter(|&&mover| [left, right][mover as usize] == Fate::Win)
        {
            let Some(moves) =
                theorem.winning_moves(self.position, mover, Answer::MOST_MOVES, budget)?
            else {
                return Ok(None);
            };
            lists.push(
                moves
                    .iter()
                    .map(|found| self.play(mover, found.rule, found.values.as_deref(), &found.to))
                    .collect(),
            );
        }
        Ok(Some(self.answer([left, right], lists, Basis::Proved)))
    }

    /// The Grundy value, if the game has them and this one is cheap.
    fn grundy(&self, budget: &Budget) -> Option<BigInt> {
        let position: Vec<u64> =
            self.position.iter().map(ToPrimitive::to_u64).collect::<Option<_>>()?;
        position
            .iter()
            .try_fold(1u64, |cells, side| cells.checked_mul(side.checked_add(1)?))
            .filter(|&cells| cells <= SMALL)?;
        let options = Options::default().with_work(GRUNDY_WORK);
        GrundyTable::compute(self.game.rules(), &position, &options, budget)
            .ok()?
            .value(&position)
            .map(BigInt::from)
    }
}
