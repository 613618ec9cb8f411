//! Games on boards.

use lastmove_boards::{self as engine, Axis, BoardValue, Effort, Options, Reason};
use lastmove_rules::{Budget, Grid, Outcome};

use crate::error::refuse;
use crate::{
    Answer, Basis, Cut, Error, Game, Lengths, Move, Notation, Pairing, Pieces, Position,
    ShortBoard, Solution, Status,
};

fn play(game: &Game, play: &engine::Play) -> Move {
    Move::new(game, play.mover, play.label.clone(), Position::Board(play.to.to_string()))
}

fn written(form: &engine::Form) -> Option<String> {
    form.braces.clone().or_else(|| form.notation.clone())
}

fn add_pairing(game: &Game, answer: &mut Answer, pairing: &engine::Pairing) {
    answer.reason = pairing.argument.clone();
    // The strategy speaks of the first move that is shown.
    if let Some(first) = pairing.first_move.as_ref().map(|first| play(game, first)) {
        answer.winning_moves.retain(|other| other.to != first.to);
        answer.winning_moves.insert(0, first);
        answer.winning_moves.truncate(Answer::MOST_MOVES);
    }
    answer.pairing = Some(Pairing {
        first_move: pairing.first_move.as_ref().map(|first| play(game, first)),
        pairs: pairing.pairs.chunks(pairing.columns.max(1)).map(<[u32]>::to_vec).collect(),
    });
}

fn answer(game: &Game, board: &Grid, found: &engine::Answer) -> Answer {
    let basis =
        if found.basis() == engine::Basis::Proved { Basis::Proved } else { Basis::Computed };
    let mut answer = Answer {
        winning_moves: found.winning_moves.iter().map(|found| play(game, found)).collect(),
        moves_complete: found.moves_complete,
        stopped: found.stopped,
        ..Answer::new(game, Position::Board(board.to_string()), found.fates, basis)
    };
    match &found.value {
        Some(BoardValue::Grundy(value)) => answer.grundy = Some((*value).into()),
        Some(BoardValue::Form(form)) => {
            answer.value = form.braces.clone();
            answer.notation = Some(Notation {
                text: form.notation.clone(),
                mean: form.mean.clone(),
                temperature: form.temperature.clone(),
            });
        }
        None => {}
    }
    match &found.reason {
        Some(Reason::Pairing(pairing)) => add_pairing(game, &mut answer, pairing),
        Some(Reason::Cuts(cuts)) => {
            for cut in cuts {
                let pieces = |run: &engine::Run| Pieces {
                    width: run.width,
                    count: run.count,
                    value: written(&run.value),
                };
                answer.reason.extend(cut.argument.iter().cloned());
                answer.cuts.push(Cut {
                    player: game.players()[cut.player as usize].clone(),
                    between_columns: cut.axis == Axis::Columns,
                    pieces: cut.runs.iter().map(pieces).collect(),
                });
            }
        }
        None => {}
    }
    answer
}

pub(crate) fn ask(game: &Game, board: &Grid, budget: &Budget) -> Result<Answer, Error> {
    Ok(answer(game, board, &engine::ask(game.rules(), board, &Options::default(), budget)?))
}

pub(crate) fn solve(game: &Game, budget: &Budget) -> Result<Solution, Error> {
    let found = match engine::solve(game.rules(), budget).map_err(Error::from) {
        Err(Error::Stopped(stop)) => {
            return Ok(Solution { stopped: Some(stop), ..Solution::default() });
        }
        found => found?,
    };
    let mut start = answer(game, &found.position, &found.answer);
    if let Some(pairing) = &found.pairing {
        add_pairing(game, &mut start, pairing);
    }
    Ok(Solution {
        status: Status::Proved,
        outcomes: vec![start.outcome],
        strategy: start.reason.clone(),
        start: Some(start),
        ..Solution::default()
    })
}

pub(crate) fn solve_for(game: &Game, parameter: &str, budget: &Budget) -> Result<Solution, Error> {
    let found = engine::solve_for(game.rules(), parameter, budget)?;
    let short = |piece: &engine::Piece| ShortBoard {
        n: piece.width,
        outcome: piece.outcome,
        value: piece.value.as_ref().and_then(|value| match value {
            BoardValue::Grundy(value) => Some(value.to_string()),
            BoardValue::Form(form) => written(form),
        }),
    };
    let mut solution = Solution {
        status: if found.proved_from.is_some() { Status::Proved } else { Status::Unknown },
        variables: vec![found.parameter],
        regions: found.regions.into_iter().collect(),
        argument: found.argument,
        lengths: Some(Lengths {
            proved_from: found.proved_from,
            unsettled: found.unsettled,
            open: found.open,
            short_boards: found.pieces.iter().map(short).collect(),
        }),
        stopped: found.stopped,
        ..Solution::default()
    };
    solution.losing = solution.regions.get(&Outcome::P).cloned();
    solution.outcomes = solution.regions.keys().copied().collect();
    Ok(solution)
}

/// The parameter along which a board is tabulated: the chosen one, or the last that sets its size.
pub(crate) fn parameter(game: &Game, chosen: Option<&str>) -> Result<String, Error> {
    if let Some(name) = chosen {
        let known = game.parameters().iter().find(|known| known.0 == name);
        return game
            .set(name, known.map_or(1.into(), |known| known.1.clone()))
            .map(|_| name.to_owned());
    }
    let size = |game: &Game| game.rules().board().map(|board| (board.rows, board.columns));
    for (name, value) in game.parameters().iter().rev() {
        if [value + 1, value - 1]
            .into_iter()
            .any(|other| game.set(name, other).is_ok_and(|other| size(&other) != size(game)))
        {
            return Ok(name.clone());
        }
    }
    refuse(
        "no parameter sets the size of this board",
        "write the size with one, as in `param n = 8` and `board 2 x n`",
    )
}

/// The outcome of the start and, if it is wanted, its Grundy value.
pub(crate) fn settle_start(
    game: &Game,
    grundy: bool,
    budget: &Budget,
) -> Result<(Outcome, Option<u64>), Error> {
    let mut options = Options::default();
    (options.moves, options.value) =
        (Effort::Skip, if grundy { Effort::Full } else { Effort::Skip });
    let found =
        engine::ask(game.rules(), &Grid::parse(&game.start()?.to_string())?, &options, budget)?;
    match (&found.value, found.stopped) {
        (Some(BoardValue::Grundy(value)), _) => Ok((found.outcome(), Some(*value))),
        _ if !grundy => Ok((found.outcome(), None)),
        (None, Some(stop)) => Err(stop.into()),
        _ => refuse(
            "this game has no Grundy values",
            "they need impartial rules, normal play and no cycles",
        ),
    }
}
