//! Pairings of a board's cells.

use lastmove_rules::Grid;

use crate::shape::Turn;
use crate::{Pairing, Play};

/// Each cell's partner. A cell that has none is its own.
#[derive(Clone, PartialEq)]
pub(super) struct Partners(pub Vec<usize>);

/// A way to pair the rows, or the columns.
#[derive(Clone, Copy)]
enum Lines {
    Same,
    Reversed,
    /// Blocks of this many lines are exchanged two by two.
    Blocks(usize),
}

impl Lines {
    fn all(count: usize) -> Vec<Lines> {
        let mut blocks = vec![count / 2, 1, 2, 3];
        blocks.retain(|&block| block > 0 && count > 2 && count.is_multiple_of(2 * block));
        let reversed = (count > 1).then_some(Lines::Reversed);
        [Lines::Same]
            .into_iter()
            .chain(blocks.into_iter().map(Lines::Blocks))
            .chain(reversed)
            .collect()
    }

    fn partner(self, line: usize, count: usize) -> usize {
        match self {
            Lines::Same => line,
            Lines::Reversed => count - 1 - line,
            Lines::Blocks(block) => ((line / block) ^ 1) * block + line % block,
        }
    }
}

impl Partners {
    fn by(grid: &Grid, partner: impl Fn(usize, usize) -> (usize, usize)) -> Partners {
        let cell = |at: usize| partner(at / grid.columns, at % grid.columns);
        Partners((0..grid.cells.len()).map(cell).map(|(r, c)| r * grid.columns + c).collect())
    }

    /// The half turn and the reflections of the board.
    pub fn mirrors(grid: &Grid) -> impl Iterator<Item = Partners> {
        let size = (grid.rows, grid.columns);
        let turns = [3, 1, 2, 4, 7].into_iter().map(Turn).filter(move |t| t.is_involution(size));
        turns.map(move |turn| Partners::by(grid, |row, column| turn.cell((row, column), size)))
    }

    /// The mirrors, and then shifts and their combinations with reflections.
    pub fn regular(grid: &Grid) -> impl Iterator<Item = Partners> {
        let across = |columns| Lines::all(grid.rows).into_iter().map(move |rows| (rows, columns));
        let pairs = Lines::all(grid.columns).into_iter().flat_map(across);
        let shifts =
            pairs.filter(|pair| matches!(pair, (Lines::Blocks(_), _) | (_, Lines::Blocks(_))));
        Partners::mirrors(grid).chain(shifts.map(|(rows, columns)| {
            Partners::by(grid, |r, c| {
                (rows.partner(r, grid.rows), columns.partner(c, grid.columns))
            })
        }))
    }

    /// The strategy as data. Pairs for which `in_play` is false get no number.
    pub fn describe(
        &self,
        grid: &Grid,
        first_move: Option<Play>,
        in_play: impl Fn(usize) -> bool,
        checked: Option<(u64, bool)>,
    ) -> Pairing {
        let mut pairs = vec![0; self.0.len()];
        let numbered =
            self.0.iter().enumerate().filter(|&(a, &b)| a < b && (in_play(a) || in_play(b)));
        for (number, (cell, &partner)) in (1..).zip(numbered) {
            (pairs[cell], pairs[partner]) = (number, number);
        }
        let takes_wins = checked.is_some_and(|checked| checked.1);
        let opening = match first_move {
            Some(_) => "The first player wins by making the first move shown, and then",
            None => "The second player wins by",
        };
        let unless = if takes_wins { ", unless some move wins at once" } else { "" };
        let strategy = format!(
            "{opening} answering each move with the same change to the cells that have the same numbers{unless}."
        );
        let check = match checked {
            Some((count, _)) => format!(
                "Every line of play was checked: the opponent can be to move in {count} positions, and loses from each."
            ),
            None => "Each move that can arise was checked: it leaves the same move on the partner cells allowed and \
                     safe. So there is always an answer, and since play ends, the opponent runs out of safe moves."
                .to_owned(),
        };
        Pairing {
            first_move,
            rows: grid.rows,
            columns: grid.columns,
            pairs,
            takes_wins,
            positions_checked: checked.map(|checked| checked.0),
            argument: vec![strategy, check],
        }
    }
}
