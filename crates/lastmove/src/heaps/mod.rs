//! Games of heaps.

mod reduction;

use std::sync::Arc;
use std::time::Duration;

use lastmove_heaps as engine;
use lastmove_rules::{Budget, Heaps, Outcome};
use num_bigint::BigInt;

use self::reduction::Known;
pub(crate) use self::reduction::has_value;
use crate::certificate::Proof;
use crate::{Answer, Basis, Error, Game, Move, Position, Sequence, Solution, Status};

/// How many heaps are shown one by one, and how many of the losing ones among them.
const FIRST_HEAPS: u64 = 2047;
const FIRST_VALUES: usize = 48;
const FIRST_LOSING: usize = 24;

/// The most time for what the prover adds.
const PROVER_TIME: Duration = Duration::from_secs(3);

fn status(status: engine::Status) -> Status {
    match status {
        engine::Status::Proved => Status::Proved,
        engine::Status::Conjectured => Status::Conjectured,
        engine::Status::Unknown => Status::Unknown,
    }
}

pub(crate) fn basis(basis: engine::Basis) -> Basis {
    if basis == engine::Basis::Proved { Basis::Proved } else { Basis::Computed }
}

pub(crate) fn has_grundy_values(game: &Game) -> bool {
    !game.is_partizan() && !game.rules().misere
}

/// The outcome of a position with this Grundy value.
pub(crate) fn outcome_of(value: u64) -> Outcome {
    if value == 0 { Outcome::P } else { Outcome::N }
}

pub(crate) fn solve(game: &Game, budget: &Budget) -> Result<Solution, Error> {
    let Some(heaps) = game.rules().heaps() else { return Ok(Solution::default()) };
    // The prover gets a share of the time, if it may have something to add.
    let share = match budget.remaining().filter(|_| reduction::unsplitting(heaps).is_some()) {
        Some(time) => budget.clone().with_time(time.mul_f64(0.75)),
        None => budget.clone(),
    };
    let found = engine::solve(game.rules(), &share)?;
    let (grundy, proved) = (has_grundy_values(game), found.status == engine::Status::Proved);
    // The first heaps were computed a moment ago, and take no longer the second time.
    let moment =
        Budget::default().with_memory(budget.memory()).with_time(Duration::from_millis(200));
    let first = |max: u64| {
        let max = if proved { max } else { max.min(found.checked_up_to) };
        if !grundy {
            return Some((engine::outcomes(game.rules(), max, &moment).ok()?, Vec::new()));
        }
        let values =
            engine::grundy_values(game.rules(), max, &engine::Options::default(), &moment).ok()?;
        Some((values.iter().map(|&value| outcome_of(value)).collect(), values))
    };
    let few = first(FIRST_VALUES as u64 - 1).unwrap_or_default();
    let first_values = few.1;
    let outcomes: Vec<Outcome> = match &found.outcomes {
        Some(period) => (0..=FIRST_HEAPS).map(|n| outcome_at(period, &n.into())).collect(),
        None if grundy => first(FIRST_HEAPS).map_or(few.0, |more| more.0),
        None => few.0,
    };
    let occurs = |outcome: &Outcome| {
        outcomes.contains(outcome)
            || found
                .outcomes
                .as_ref()
                .is_some_and(|period| period.values.contains(&(*outcome as u32)))
    };
    let losing = outcomes.iter().enumerate().filter(|heap| *heap.1 == Outcome::P);
    let period = if grundy { &found.grundy } else { &found.outcomes };
    let mut solution = Solution {
        status: status(found.status),
        variables: game.names().to_vec(),
        losing: found.losing.clone(),
        regions: found.regions.iter().cloned().collect(),
        outcomes: Outcome::ALL.into_iter().filter(occurs).collect(),
        checked_up_to: (!proved).then_some(found.checked_up_to),
        argument: found.argument.clone(),
        first_losing: losing
            .take(FIRST_LOSING)
            .map(|(n, _)| Position::Heaps(vec![n.into()]))
            .collect(),
        sequence: Some(Sequence {
            period: period.as_ref().map(|period| period.period as u64),
            preperiod: period.as_ref().map(|period| period.preperiod as u64),
            saltus: period.as_ref().map(|period| period.saltus.into()),
            outcomes_status: status(found.outcomes_status),
            first_values,
            largest: found.largest.map(|(heap, value)| (heap, value.into())),
        }),
        stopped: found.stopped,
        ..Solution::default()
    };
    extend(game, heaps, &found, &mut solution, &budget.clone().with_time(PROVER_TIME));
    solution.strategy = crate::explain::plain_strategy(game, &solution);
    solution.proof = proved.then(|| Proof::Heaps(Arc::new(found), game.clone()));
    Ok(solution)
}

/// Adds what the prover can show: the outcomes of single heaps, and those of a family of starts.
fn extend(
    game: &Game,
    heaps: &Heaps,
    found: &engine::Solution,
    solution: &mut Solution,
    budget: &Budget,
) {
    let Some(sequence) = &mut solution.sequence else { return };
    if sequence.outcomes_status != Status::Proved
        && let Some(pile) = reduction::single_heap(game.rules(), heaps, budget)
        && pile.outcomes.iter().all(|outcome| pile.regions.contains_key(outcome))
    {
        sequence.outcomes_status = Status::Proved;
        solution.losing = pile.regions.get(&Outcome::P).cloned();
        (solution.regions, solution.outcomes) = (pile.regions, pile.outcomes);
        solution.first_losing = pile.first_losing.into_iter().map(Position::Heaps).collect();
        solution.argument.push("No move splits a heap, so one heap is a game of one pile. Its outcomes are proved as such, with automata.".into());
    }
    let Some(start) = heaps.start.as_ref().filter(|start| !start.binders.is_empty()) else {
        return;
    };
    let is_described = sequence.outcomes_status == Status::Proved
        && solution.outcomes.iter().all(|outcome| solution.regions.contains_key(outcome));
    let known = match &found.grundy {
        _ if is_described && start.target.len() == 1 => {
            Known::Outcomes(&heaps.name, &solution.regions)
        }
        Some(period) if solution.status == Status::Proved => Known::Values(period),
        _ => return,
    };
    solution.starts = reduction::starts(start, &known, budget).as_ref().map(crate::piles::starts);
    solution.start_losing =
        solution.starts.as_ref().and_then(|starts| starts.regions.get(&Outcome::P).cloned());
}

/// The outcome of a heap, by a period of outcomes.
pub(crate) fn outcome_at(period: &engine::Period, heap: &BigInt) -> Outcome {
    Outcome::ALL[usize::try_from(period.value(heap)).unwrap_or(0)]
}

pub(crate) fn ask(game: &Game, heaps: &[BigInt], budget: &Budget) -> Result<Answer, Error> {
    let found = engine::ask(game.rules(), heaps, budget)?;
    let play = |play: engine::WinningMove| {
        Move::new(game, play.mover, play.label, Position::Heaps(play.to))
    };
    Ok(Answer {
        winning_moves: found.winning_moves.into_iter().map(play).collect(),
        moves_complete: found.all_moves_listed,
        grundy: found.grundy,
        value: found.value,
        ..Answer::new(game, Position::Heaps(heaps.to_vec()), found.fates, basis(found.basis))
    })
}
