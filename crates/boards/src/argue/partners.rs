//! Pairings of a board's cells.

use lastmove_rules::Grid;
use lastmove_theorem::Step;
use lastmove_theorem::boards::{Lines, Naming, Reason};
use lastmove_verify::boards::Method;

use crate::ruleset::Isometry;
use crate::{Pairing, Play};

/// Each cell's partner. A cell that has none is its own.
#[derive(Clone, PartialEq)]
pub(super) struct Partners(pub Vec<usize>, pub Naming);

/// The ways to pair so many lines.
fn ways(count: usize) -> Vec<Lines> {
    let mut blocks = vec![count / 2, 1, 2, 3];
    blocks.retain(|&block| block > 0 && count > 2 && count.is_multiple_of(2 * block));
    let reversed = (count > 1).then_some(Lines::Reversed);
    [Lines::Same].into_iter().chain(blocks.into_iter().map(Lines::Blocks)).chain(reversed).collect()
}

fn partner(way: Lines, line: usize, count: usize) -> usize {
    match way {
        Lines::Same => line,
        Lines::Reversed => count - 1 - line,
        Lines::Blocks(block) => ((line / block) ^ 1) * block + line % block,
    }
}

/// The half turn and the reflections.
pub(super) const MIRRORS: [(Isometry, Naming); 5] = [
    (Isometry(3), Naming::Lines([Lines::Reversed; 2])),
    (Isometry(1), Naming::Lines([Lines::Same, Lines::Reversed])),
    (Isometry(2), Naming::Lines([Lines::Reversed, Lines::Same])),
    (Isometry(4), Naming::Diagonal(true)),
    (Isometry(7), Naming::Diagonal(false)),
];

impl Partners {
    fn by(
        grid: &Grid,
        naming: Naming,
        partner: impl Fn(usize, usize) -> (usize, usize),
    ) -> Partners {
        let cell = |at: usize| partner(at / grid.columns, at % grid.columns);
        Partners(
            (0..grid.cells.len()).map(cell).map(|(r, c)| r * grid.columns + c).collect(),
            naming,
        )
    }

    /// The half turn and the reflections of the board.
    pub fn mirrors(grid: &Grid) -> impl Iterator<Item = Partners> {
        let size = (grid.rows, grid.columns);
        let turns = MIRRORS.into_iter().filter(move |own| own.0.is_involution(size));
        turns.map(move |(turn, naming)| {
            Partners::by(grid, naming, |row, column| turn.cell((row, column), size))
        })
    }

    /// The mirrors, and then shifts and their combinations with reflections.
    pub fn regular(grid: &Grid) -> impl Iterator<Item = Partners> {
        let across = |columns| ways(grid.rows).into_iter().map(move |rows| [rows, columns]);
        let pairs = ways(grid.columns).into_iter().flat_map(across);
        let shifts =
            pairs.filter(|pair| matches!(pair, [Lines::Blocks(_), _] | [_, Lines::Blocks(_)]));
        Partners::mirrors(grid).chain(shifts.map(|own| {
            Partners::by(grid, Naming::Lines(own), |r, c| {
                (partner(own[0], r, grid.rows), partner(own[1], c, grid.columns))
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
        Pairing {
            first_move,
            columns: grid.columns,
            pairs,
            partners: self.0.clone(),
            takes_wins: checked.is_some_and(|checked| checked.1),
            positions_checked: checked.map(|checked| checked.0),
            naming: self.1,
            reasons: vec![checked.map_or(Reason::EveryPlacement, |own| Reason::EveryLine(own.0))],
        }
    }
}

impl Pairing {
    pub(crate) fn strategy(&self) -> Step {
        Step::new(Reason::Pairing {
            opens: self.first_move.is_some(),
            takes_wins: self.takes_wins,
            naming: self.naming,
        })
    }

    /// Why the strategy wins.
    pub(crate) fn argument(&self) -> Vec<Step> {
        self.reasons.iter().cloned().map(Step::new).collect()
    }

    pub(crate) fn method(&self) -> Method {
        Method::Pairing {
            first_move: self.first_move.as_ref().map(|play| play.to.to_string()),
            partners: self.partners.clone(),
            local: self.positions_checked.is_none(),
            takes_wins: self.takes_wins,
        }
    }
}
