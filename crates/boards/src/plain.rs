//! The reference interpreter, as this crate uses it.

use std::ops::ControlFlow;

use lastmove_rules::{BoardStep, Budget, Diagnostic, Error, Grid, Player, Standing, Verdict};

use crate::Play;
use crate::meter::Halt;
use crate::shape::Shape;

/// The steps that the interpreter takes for one move on this board.
pub(crate) fn cost(grid: &Grid) -> usize {
    4 + grid.cells.len() / 8
}

/// How the game has ended in a position, if it has. A position that does not exist is an error.
pub(crate) fn verdict(
    shape: &Shape,
    grid: &Grid,
    budget: &Budget,
) -> Result<Option<Verdict>, Error> {
    match shape.board.standing(grid, budget)? {
        Standing::Open => Ok(None),
        Standing::Ended(verdict) => Ok(Some(verdict)),
        Standing::Absent => {
            Err(Diagnostic::new("this position does not exist: `where` rules it out").into())
        }
    }
}

/// Visits the moves of `mover` in a position that has not ended.
pub(crate) fn each_play(
    shape: &Shape,
    grid: &Grid,
    mover: Player,
    budget: &Budget,
    mut visit: impl FnMut(BoardStep<'_>) -> Result<ControlFlow<()>, Halt>,
) -> Result<(), Halt> {
    let mut result = Ok(());
    shape.board.each_move(grid, mover, budget, &mut |step| {
        visit(step).unwrap_or_else(|halt| {
            result = Err(halt);
            ControlFlow::Break(())
        })
    })?;
    result
}

/// A move by the rule with this index, as data.
pub(crate) fn play(shape: &Shape, mover: Player, rule: usize, to: Grid) -> Play {
    let label = shape.board.moves[rule].label.clone();
    Play { mover: shape.partizan.then_some(mover), label, to }
}
