//! Games of piles: a theorem where there is one, and computation where there is none.

use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use lastmove_prover::{self as prover, Theorem};
use lastmove_rules::{Budget, Fate, Outcome, Piles, Player, Standing, Stop};
use lastmove_tables::{self as tables, Cell, GrundyTable, Options};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::certificate::Proof;
use crate::error::refuse;
use crate::position::tuple;
use crate::{
    Answer, Automaton, Basis, Error, Game, Move, Observations, Position, Rank, Solution, Starts,
    Status,
};

/// A box of at most this many cells is computed before any proof is looked for.
const SMALL: u64 = 1 << 18;

/// The time that each method gets in the early rounds of a race, and that a proof gets at most.
const RATIONS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];
const PATIENCE: Duration = Duration::from_secs(30);

/// The work that a position's Grundy value is worth, when nobody asked for it.
const GRUNDY_WORK: u64 = 4_000_000;

/// What earlier questions found out.
#[derive(Default)]
pub(crate) struct Knowledge {
    theorem: Option<Arc<Theorem>>,
    /// The longest search for a theorem that failed.
    tried: Duration,
}

impl Game {
    fn known(&self) -> MutexGuard<'_, Knowledge> {
        self.knowledge.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The theorem, if one has been proved.
    pub(crate) fn theorem(&self) -> Option<Arc<Theorem>> {
        self.known().theorem.clone()
    }

    /// Looks for a theorem for as long as `ration`, unless a search as long has failed before.
    pub(crate) fn prove(
        &self,
        ration: Duration,
        budget: &Budget,
    ) -> Result<Option<Arc<Theorem>>, Error> {
        if self.theorem().is_none() && self.known().tried < ration {
            match prover::prove(self.rules(), &budget.clone().with_time(ration))
                .map_err(Error::from)
            {
                Ok(Some(theorem)) => self.known().theorem = Some(Arc::new(theorem)),
                Ok(None) => self.known().tried = Duration::MAX,
                Err(Error::Stopped(_)) => {
                    budget.check()?;
                    self.known().tried = ration;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(self.theorem())
    }
}

/// The time that a last search for a theorem gets, out of `share` parts of what is left.
pub(crate) fn patience(budget: &Budget, share: u32) -> Duration {
    budget.remaining().map_or(PATIENCE, |left| left / share + Duration::from_millis(1))
}

/// Answers a question about a box with these `sides`, by computing or from a theorem.
///
/// Neither method's cost is known beforehand, so they take turns with growing rations. A small
/// question never waits for a failing proof, nor a huge one for a hopeless table.
pub(crate) fn race<T>(
    game: &Game,
    sides: &[BigInt],
    compute: impl Fn(&Budget) -> Result<T, Error>,
    deduce: impl Fn(&Theorem) -> Result<Option<T>, Error>,
    budget: &Budget,
) -> Result<T, Error> {
    let cells = sides
        .iter()
        .try_fold(1u64, |cells, side| cells.checked_mul(side.to_u64()?.checked_add(1)?));
    // Why computing cannot succeed, once that is known.
    let mut hopeless: Option<Error> = None;
    let try_computing = |ration: Duration, hopeless: &mut Option<Error>| {
        if hopeless.is_none() {
            match compute(&budget.clone().with_time(ration)) {
                Ok(found) => return Ok(Some(found)),
                Err(Error::Stopped(Stop::Time | Stop::Cancelled)) => budget.check()?,
                Err(error @ Error::Input(_)) => return Err(error),
                Err(error) => *hopeless = Some(error),
            }
        }
        Ok(None)
    };
    let is_small = game.theorem().is_none() && cells.is_some_and(|cells| cells <= SMALL);
    if is_small && let Some(found) = try_computing(RATIONS[1], &mut hopeless)? {
        return Ok(found);
    }
    for round in 0..=RATIONS.len() {
        let early = RATIONS.get(round).copied().filter(|_| hopeless.is_none());
        let ration =
            early.unwrap_or_else(|| patience(budget, if hopeless.is_some() { 1 } else { 2 }));
        // A fault of the rules may lie where this question never comes, so computing decides.
        match game.prove(ration, budget) {
            Ok(Some(theorem)) => match deduce(&theorem)? {
                Some(found) => return Ok(found),
                None => break,
            },
            Ok(None) if game.known().tried < Duration::MAX && early.is_some() => {}
            Err(error @ Error::Input(_)) if hopeless.is_some() => return Err(error),
            Ok(None) | Err(Error::Input(_)) => break,
            Err(error) => return Err(error),
        }
        if let Some(found) = try_computing(ration, &mut hopeless)? {
            return Ok(found);
        }
    }
    hopeless.map_or_else(|| compute(budget), Err)
}

fn status(status: prover::Status) -> Status {
    match status {
        prover::Status::Proved => Status::Proved,
        prover::Status::Conjectured => Status::Conjectured,
        prover::Status::Unknown => Status::Unknown,
    }
}

/// The side of a cube that was cut down to the bounds of the piles that have one.
pub(crate) fn side(max: &[u64]) -> Option<u64> {
    max.iter().max().copied()
}

pub(crate) fn starts(starts: &prover::Starts) -> Starts {
    Starts {
        status: status(starts.status),
        variables: starts.variables.clone(),
        regions: starts.regions.clone(),
        first_losing: starts.first_losing.clone(),
        checked_up_to: starts.checked_up_to.as_deref().and_then(side),
    }
}

pub(crate) fn solve(game: &Game, budget: &Budget) -> Result<Solution, Error> {
    let found = prover::solve(game.rules(), budget)?;
    let starts = found.starts.as_ref().map(starts);
    let mut solution = Solution {
        status: status(found.status),
        variables: game.names().to_vec(),
        losing: found.regions.get(&Outcome::P).cloned(),
        start_losing: starts.as_ref().and_then(|starts| starts.regions.get(&Outcome::P).cloned()),
        regions: found.regions.clone(),
        outcomes: found.outcomes.clone(),
        checked_up_to: found.observations.as_ref().and_then(|seen| side(&seen.checked_up_to)),
        first_losing: found.first_losing.iter().cloned().map(Position::Piles).collect(),
        starts,
        observations: found.observations.as_ref().map(|seen| Observations {
            positions: seen.positions,
            losing: seen.losing,
            slopes: seen.slopes.iter().map(|slope| slope.value).collect(),
        }),
        obstacle: found.obstacle.clone(),
        stopped: found.stopped,
        ..Solution::default()
    };
    if let Some(strategy) = &found.strategy {
        solution.strategy = strategy.sentences.clone();
        for (heading, sentences) in &strategy.argument {
            solution.argument.push(format!("{}:", heading.trim_end_matches(['.', ':'])));
            solution.argument.extend(sentences.iter().map(|sentence| format!("  {sentence}")));
        }
    }
    let Some(theorem) = &found.theorem else {
        if found.stopped.is_none() {
            game.known().tried = Duration::MAX;
        }
        return Ok(solution);
    };
    if solution.strategy.is_empty() {
        solution.strategy = crate::explain::plain_strategy(game, &solution);
    }
    let unhurried =
        Budget::default().with_memory(budget.memory()).with_time(Duration::from_millis(500));
    let losing =
        if game.is_partizan() { theorem.region(Outcome::P, &unhurried).ok() } else { None };
    let states = losing.as_ref().unwrap_or(theorem.positions(Player::Left, Fate::Loss)).states();
    solution.automaton = Some(Automaton { numeration: theorem.numeration().to_string(), states });
    for &winner in game.rules().movers() {
        solution.ranks.extend(theorem.rank(winner).map(|rank| Rank {
            player: game.is_partizan().then(|| game.players()[winner as usize].clone()),
            winning: rank.winning.clone(),
            losing: rank.losing.clone(),
            rounds: rank.rounds,
        }));
    }
    game.known().theorem = Some(Arc::new(theorem.clone()));
    solution.proof = Some(Proof::Piles(Arc::new(found)));
    Ok(solution)
}

pub(crate) fn ask(game: &Game, position: &[BigInt], budget: &Budget) -> Result<Answer, Error> {
    let piles = game.rules().expect_piles()?;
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
        Standing::Open => race(
            game,
            position,
            |budget| question.compute(budget),
            |theorem| question.deduce(theorem, budget),
            budget,
        )?,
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
    fn play(&self, mover: Player, rule: usize, values: Option<&[BigInt]>, to: &[BigInt]) -> Move {
        let rule = &self.piles.moves[rule];
        let label = values.map_or_else(
            || rule.label.clone().filter(|_| rule.order.is_none()),
            |values| Some(rule.label_for(values)),
        );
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
        Ok(self.answer(
            [left, right],
            self.game.rules().movers().iter().map(list).collect(),
            Basis::Computed,
        ))
    }

    fn deduce(&self, theorem: &Theorem, budget: &Budget) -> Result<Option<Answer>, Error> {
        let [Some(left), Some(right)] =
            Player::BOTH.map(|mover| theorem.fate(self.position, mover))
        else {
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
